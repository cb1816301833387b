import { pick, string } from "../../codec/fields.js";
import { type BodyReader, names } from "../../codec/request/body-reader.js";
import type { MessageList } from "../../codec/request/message-list.js";
import { type InputPart, NO_PARTS, type Piece, textPart } from "../../codec/request/neutral.js";
import { readContent, readMedia, readNative, readText } from "../../codec/request/reader.js";
import { type JsonObject, type JsonValue, without } from "../../util/json.js";
import type { Text } from "../../util/text.js";

const ROLES = ["system", "developer", "user", "assistant"] as const;
const TEXT = names("type text annotations logprobs cache_control prompt_cache_breakpoint");
const MEDIA = names("type image_url file_id file_data file_url filename cache_control prompt_cache_breakpoint");
const CALL = names("type id call_id name namespace arguments input status");
const REASONING = names("type id summary content encrypted_content status");
export const SEND_ALL = "Set store: false and send the whole conversation.";

function readPart(part: JsonObject, reader: BodyReader): InputPart {
  const type = reader.name(part.type, "type");
  if (type === "input_text" || type === "output_text" || type === "text") return readText(part, TEXT, reader);
  if (type !== "input_image" && type !== "input_file") return readNative(part, reader);
  const data = reader.text(part.file_data, "file_data");
  const isBare = data !== undefined && !reader.ranges.startsWith(data, "data:");
  const members = reader.rest(part, MEDIA);
  if (members?.detail === "auto") delete members.detail;
  const fields = {
    mediaType: type === "input_image" ? "image/*" : undefined,
    name: reader.string(part.filename, "filename"),
    data: isBare ? data : undefined,
    url: isBare
      ? undefined
      : (data ?? reader.text(part.image_url, "image_url") ?? reader.text(part.file_url, "file_url")),
    fileId: reader.string(part.file_id, "file_id"),
  };
  return readMedia(fields, members, part, reader);
}

function readAnswer(item: JsonObject, reader: BodyReader, messages: MessageList): void {
  const label = pick(
    { itemId: reader.string(item.id, "id") ?? "", phase: reader.label(item.phase, "phase", 64) },
    "itemId",
    "phase",
  );
  const add = (text: Text, params?: JsonObject, source?: JsonValue): void => {
    const part = textPart(text);
    part.params = params ? { ...params, ...label } : label;
    messages.add("assistant", part, source);
  };
  const readOutput = (part: JsonObject): void => {
    const annotations = pick(part, "annotations");
    if (part.type === "refusal") add(reader.requiredText(part.refusal, "refusal"), { refusal: true }, part);
    else if (part.text != null)
      add(reader.requiredText(part.text, "text"), annotations && reader.ranges.plainJson(annotations), part);
    else
      reader.losses.add("dropped", "item", `${reader.path()} is not text, and has no place in an assistant's message`);
  };
  if (reader.isText(item.content)) add(item.content);
  else reader.each(item.content, "content", readOutput, "a string or an array");
}

function readReasoning(item: JsonObject, reader: BodyReader, messages: MessageList): void {
  const content: Piece[] = [];
  reader.each(item.summary, "summary", ({ text }) =>
    content.push({ type: "summary", text: reader.requiredText(text, "text") }),
  );
  reader.each(item.content, "content", ({ text }) =>
    content.push({ type: "text", text: reader.requiredText(text, "text") }),
  );
  const data = reader.string(item.encrypted_content, "encrypted_content");
  if (data) content.push({ type: "encrypted", data });
  const id = reader.string(item.id, "id") || undefined;
  messages.add("assistant", { type: "reasoning", id, content, params: reader.rest(item, REASONING) }, item);
}

function readCall(item: JsonObject, reader: BodyReader, messages: MessageList): void {
  const call = messages.call(reader.string(item.call_id, "call_id"), reader.calledName(item.name), item);
  call.itemId = reader.string(item.id, "id") || undefined;
  call.namespace = item.namespace ? reader.toolName(item.namespace, "namespace") : undefined;
  call.params = reader.rest(item, CALL);
  if (item.type === "function_call") {
    messages.setText(call, reader.text(item.arguments, "arguments") ?? "");
  } else {
    call.form = "custom";
    messages.setValue(call, reader.freeText(item.input));
  }
}

function readResult(item: JsonObject, reader: BodyReader, messages: MessageList): void {
  const id = reader.string(item.call_id, "call_id") || undefined;
  const name = reader.string(item.name, "name") || undefined;
  const call = id ? messages.answer(id) : messages.answerByName(name);
  const result = messages.result(call, readContent(item.output, "output", reader, readPart), item);
  result.id = id;
  result.name = name;
}

/** An item of a built-in tool, or of a kind that is not known. */
function readOther(type: string, given: JsonObject, reader: BodyReader, messages: MessageList): void {
  const item = reader.ranges.plainJson(given);
  const id = string(item.call_id) || undefined;
  if (type === "item_reference") reader.pinTurns(undefined, SEND_ALL);
  if (type === "compaction") reader.pin(undefined, SEND_ALL);
  const call = type.endsWith("_output") ? messages.answer(id) : undefined;
  if (call) {
    Object.assign(messages.result(call, "", given), { id, content: without(item, "type", "call_id") });
  } else if (
    item.role !== undefined ||
    /_response$|_trigger$|_reference$/.test(type) ||
    (type.endsWith("_output") && id)
  ) {
    const role = item.role === "developer" ? item.role : "user";
    messages.add(role, { type: "native", native: reader.origin(item), fallback: NO_PARTS }, given);
  } else {
    messages.item(type, item, given, id);
  }
}

export function readItem(item: JsonObject, reader: BodyReader, messages: MessageList): void {
  const type = reader.string(item.type, "type") || (item.role == null && item.id ? "item_reference" : "message");
  messages.begin(item);
  if (type === "message") {
    const role = reader.role(item.role, ROLES);
    if (role === "assistant") readAnswer(item, reader, messages);
    else messages.say(role, readContent(item.content, "content", reader, readPart));
    messages.end(role);
  } else if (type === "function_call" || type === "custom_tool_call") {
    readCall(item, reader, messages);
  } else if (type === "function_call_output" || type === "custom_tool_call_output") {
    readResult(item, reader, messages);
  } else if (type === "reasoning") {
    readReasoning(item, reader, messages);
  } else {
    readOther(type, item, reader, messages);
  }
}
