import { list, object, string } from "../../codec/fields.js";
import { type BodyReader, names } from "../../codec/request/body-reader.js";
import type { MessageList } from "../../codec/request/message-list.js";
import { type InputPart, type Message, type Piece, textPart } from "../../codec/request/neutral.js";
import { readContent, readMedia, readNative, readText, unmarked } from "../../codec/request/reader.js";
import { isObject, type JsonObject } from "../../util/json.js";

const MESSAGE = names("role content clear_at output_config");
const TEXT = names("type text cache_control");
const MEDIA = names("type source title cache_control");
const CALL = names("type id name input cache_control");
const RESULT = names("type tool_use_id content is_error status toolset_name cache_control");

/** The words of a document that is text, or of a search result, and then its images. */
function readWords(block: JsonObject, reader: BodyReader): InputPart {
  const { title, source, content, context } = reader.ranges.plainJson(block);
  const inner = object(source).data ?? object(source).content ?? content;
  const texts = typeof inner === "string" ? [inner] : list(inner).map((each) => string(object(each).text));
  const words = [string(title), string(source), string(context), ...texts].filter(Boolean).join("\n");
  const images = list(inner).flatMap((each) => (isObject(each) && each.type === "image" ? readPart(each, reader) : []));
  return readNative(block, reader, words ? [textPart(words), ...images] : images);
}

function readDocument(block: JsonObject, reader: BodyReader): InputPart {
  const type = reader.within(block.source, "source", (source) =>
    reader.word(source.type ?? "base64", "type", ["base64", "url", "file", "text", "content"]),
  );
  if (!type || type === "text" || type === "content") return readWords(block, reader);
  const name = reader.string(block.title, "title");
  const fields = reader.within(block.source, "source", (source) => ({
    mediaType:
      reader.string(source.media_type, "media_type") ?? (block.type === "image" ? "image/*" : "application/pdf"),
    name,
    data: reader.text(source.data, "data"),
    url: reader.text(source.url, "url"),
    fileId: reader.string(source.file_id, "file_id"),
  }));
  return readMedia(fields, reader.rest(block, MEDIA), block, reader);
}

export function readPart(block: JsonObject, reader: BodyReader): InputPart {
  switch (reader.name(block.type, "type")) {
    case "text":
      return readText(block, TEXT, reader);
    case "image":
    case "document":
      return readDocument(block, reader);
    case "search_result":
      return readWords(block, reader);
    case "tool_reference":
      return readNative(block, reader, [
        textPart(`The tool ${reader.name(block.tool_name, "tool_name")} is available.`),
      ]);
    case "container_upload":
      reader.pin(undefined, "Send the file's bytes instead.");
      return readNative(block, reader);
    default:
      return readNative(block, reader);
  }
}

function readResult(block: JsonObject, reader: BodyReader, messages: MessageList): void {
  const id = reader.string(block.tool_use_id, "tool_use_id");
  const call = id ? messages.answer(id) : messages.answerByName(undefined);
  const result = messages.result(call, readContent(block.content, "content", reader, readPart), block);
  result.id = id;
  result.isError = reader.boolean(block.is_error, "is_error") === true || block.status === "failed";
  result.cache = reader.cacheMark(block);
  // A result that is still running leaves its call open, for a later one to answer again.
  if (block.status === "running") reader.holdsState = true;
  reader.dropRest(block, RESULT);
}

function readThinking(block: JsonObject, reader: BodyReader): Piece {
  if (block.type !== "thinking") return { type: "redacted", data: reader.name(block.data, "data") };
  const text = reader.text(block.thinking, "thinking") ?? "";
  const signature = reader.string(block.signature, "signature");
  return signature ? { type: "text", text, signature } : { type: "text", text };
}

function readOutput(block: JsonObject, reader: BodyReader, messages: MessageList): void {
  const type = reader.name(block.type, "type");
  if (type === "text") {
    const part = textPart(reader.requiredText(block.text, "text"), reader.cacheMark(block));
    part.params = reader.rest(block, TEXT);
    messages.add("assistant", part, block);
  } else if (type === "tool_use") {
    const call = messages.call(reader.string(block.id, "id"), reader.calledName(block.name), block);
    messages.setValue(call, reader.subtree(block.input, "input") ?? {});
    call.params = reader.rest(block, CALL);
    call.cache = reader.cacheMark(block);
  } else if (type === "thinking" || type === "redacted_thinking") {
    messages.add("assistant", { type: "reasoning", content: [readThinking(block, reader)] }, block);
  } else {
    if (type === "compaction" && typeof block.content !== "string")
      reader.pin(undefined, "Send the whole conversation instead.");
    messages.item(type, unmarked(block, reader), block);
  }
}

export function readMessage(message: JsonObject, reader: BodyReader, messages: MessageList): Message {
  const { content, output_config: config } = message;
  const role = reader.role(message.role, ["user", "assistant", "system"]);
  const readBlock = (block: JsonObject): void => {
    if (role === "assistant") readOutput(block, reader, messages);
    else if (block.type === "tool_result") readResult(block, reader, messages);
    else messages.add(role, readPart(block, reader), block);
  };
  reader.dropRest(message, MESSAGE);
  messages.begin(message);
  if (reader.isText(content)) messages.say(role, content);
  else reader.each(content, "content", readBlock, "a string or an array");
  // A message may do nothing but change the effort from there on.
  if (config != null && !(content as string | undefined)?.length)
    messages.add(role, readNative({ output_config: config }, reader));
  else if (config != null) reader.losses.add("dropped", "metadata", `${reader.path("output_config")} is not sent`);
  return messages.end(role);
}
