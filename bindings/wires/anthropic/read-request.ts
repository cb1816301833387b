import { list, object, string } from "../../codec/fields.js";
import { type BodyReader, names } from "../../codec/request/body-reader.js";
import {
  addGroup,
  mediaPart,
  nativePart,
  type ReadPart,
  type ReadTool,
  type RequestReader,
  readContent,
  textPart,
} from "../../codec/request/request-reader.js";
import { EFFORTS } from "../../codec/request/settings.js";
import { type ClientCall, resultOf, TurnList } from "../../codec/request/turn-list.js";
import type { ModelRequest } from "../../model/request.js";
import { compact, type JsonObject } from "../../util/json.js";
import { plainJson } from "../../util/text.js";

const BODY = names(
  "model stream max_tokens system messages tools tool_choice thinking output_config output_format temperature top_p top_k stop_sequences",
);
const MESSAGE = names("role content");
const TEXT = names("type text cache_control");
const MEDIA = names("type source title cache_control");
const CALL = names("type id name input cache_control");
const RESULT = names("type tool_use_id content is_error toolset_name cache_control");
const TOOL = names("type name description input_schema strict cache_control");
const THINKING = names("type budget_tokens display");
const OUTPUT = names("effort format");

/** The words of a document that is text, or of a search result. */
function wordsOf(block: JsonObject): string {
  const { title, source, content } = plainJson(block);
  const inner = object(source).data ?? object(source).content ?? content;
  const texts = typeof inner === "string" ? [inner] : list(inner).map((each) => string(object(each).text));
  return [string(title), string(source), ...texts].filter(Boolean).join("\n");
}

function readMedia(block: JsonObject, reader: BodyReader): ReadPart {
  const fields = reader.within(block.source, "source", (source) => {
    const type = reader.oneOf(source.type, "type", ["base64", "url", "file", "text", "content"]);
    if (type === "text" || type === "content") return undefined;
    return {
      mediaType:
        reader.string(source.media_type, "media_type") ?? (block.type === "image" ? "image/*" : "application/pdf"),
      data: reader.text(source.data, "data"),
      url: reader.text(source.url, "url"),
      fileId: reader.string(source.file_id, "file_id"),
    };
  });
  if (!fields) return nativePart(block, reader, wordsOf(block));
  return mediaPart(
    { ...fields, name: reader.string(block.title, "title"), members: reader.rest(block, MEDIA) },
    block,
    reader,
  );
}

function readPart(block: JsonObject, reader: BodyReader): ReadPart {
  switch (reader.name(block.type, "type")) {
    case "text":
      return textPart(reader.requiredText(block.text, "text"), block, TEXT, reader);
    case "image":
    case "document":
      return readMedia(block, reader);
    case "search_result":
      return nativePart(block, reader, wordsOf(block));
    case "tool_reference":
      return nativePart(block, reader, `The tool ${reader.name(block.tool_name, "tool_name")} is available.`);
    case "container_upload":
      reader.pin(undefined, "Send the file's bytes instead.");
      return nativePart(block, reader);
    default:
      return nativePart(block, reader);
  }
}

function readResult(block: JsonObject, reader: BodyReader, turns: TurnList): void {
  const result = resultOf(readContent(block.content, "content", reader, readPart));
  if (reader.boolean(block.is_error, "is_error")) result.isError = true;
  if (block.cache_control) result.cache = reader.cacheMark(block);
  reader.dropRest(block, RESULT);
  turns.result(reader.name(block.tool_use_id, "tool_use_id"), undefined, result);
}

function readOutput(block: JsonObject, reader: BodyReader, turns: TurnList): void {
  const type = reader.name(block.type, "type");
  if (type === "text") {
    const text = reader.requiredText(block.text, "text");
    const additionalParams = reader.rest(block, TEXT);
    turns.output(additionalParams ? { type, text, additionalParams } : { type, text });
  } else if (type === "tool_use") {
    const call: ClientCall = {
      provider: { callId: reader.name(block.id, "id") },
      function: turns.fromValue(reader.name(block.name, "name"), reader.subtree(block.input, "input") ?? {}),
    };
    const additionalParams = reader.rest(block, CALL);
    if (additionalParams) call.additionalParams = additionalParams;
    turns.call(call);
  } else if (type === "thinking") {
    const text = reader.text(block.thinking, "thinking") ?? "";
    const signature = reader.string(block.signature, "signature");
    turns.output({
      type: "reasoning",
      content: [signature ? { type: "text", text, signature } : { type: "text", text }],
    });
  } else if (type === "redacted_thinking") {
    turns.output({ type: "reasoning", content: [{ type: "redacted", data: reader.name(block.data, "data") }] });
  } else {
    const { cache_control: _, ...value } = plainJson(block);
    if (type === "compaction" && typeof value.content !== "string")
      reader.pin(undefined, "Send the whole conversation instead.");
    turns.item(type, value);
  }
  turns.mark(reader.cacheMark(block));
}

function readMessage(message: JsonObject, reader: BodyReader, turns: TurnList): void {
  const { role, content } = message;
  if (role !== "user" && role !== "assistant" && role !== "system")
    reader.fail(role, "role", '"user", "assistant" or "system"');
  reader.dropRest(message, MESSAGE);
  if (role === "assistant") {
    if (typeof content === "string") turns.output({ type: "text", text: content });
    else reader.each(content, "content", (block) => readOutput(block, reader, turns), "a string or an array");
  } else if (typeof content === "string") {
    turns.say(role, content);
  } else {
    let parts: ReadPart[] | undefined;
    const readBlock = (block: JsonObject): void => {
      if (block.type === "tool_result") readResult(block, reader, turns);
      else if (parts) parts.push(readPart(block, reader));
      else parts = [readPart(block, reader)];
    };
    reader.each(content, "content", readBlock, "a string or an array");
    if (parts) turns.say(role, parts);
  }
}

function readTool(tool: JsonObject, reader: BodyReader): ReadTool {
  const cache = reader.cacheMark(tool);
  if ((reader.string(tool.type, "type") ?? "custom") !== "custom") {
    const { cache_control: _, ...value } = plainJson(tool);
    return { type: "hosted", wire: "anthropic", value, cache };
  }
  return {
    type: "function",
    name: reader.name(tool.name, "name"),
    description: reader.text(tool.description, "description"),
    parameters: reader.subtree(tool.input_schema, "input_schema"),
    strict: reader.boolean(tool.strict, "strict"),
    cache,
    native: reader.native(tool, TOOL),
  };
}

function readChoice(choice: JsonObject, reader: BodyReader): Pick<ModelRequest, "toolChoice" | "parallelCalls"> {
  const type = reader.oneOf(choice.type, "type", ["auto", "none", "any", "tool"]);
  const isSerial = reader.boolean(choice.disable_parallel_tool_use, "disable_parallel_tool_use");
  const toolChoice = type === "tool" ? { name: reader.name(choice.name, "name") } : type === "any" ? "required" : type;
  return { toolChoice, parallelCalls: isSerial ? false : undefined };
}

function readReasoning(body: JsonObject, members: JsonObject, reader: BodyReader): ModelRequest["reasoning"] {
  const effort = reader.oneOf(object(body.output_config).effort, "output_config.effort", EFFORTS);
  if (body.thinking == null) {
    // An effort alone does not turn Claude's thinking on.
    if (effort) members.thinking = null;
    return effort && { effort };
  }
  return reader.within(body.thinking, "thinking", (thinking) => {
    const type = reader.name(thinking.type, "type");
    if (type === "disabled") {
      if (effort) members.output_config = { ...object(members.output_config), effort };
      return { effort: "none" };
    }
    if (reader.rest(thinking, THINKING) || (type !== "enabled" && type !== "adaptive"))
      members.thinking = plainJson(thinking);
    const summary = thinking.display !== "omitted";
    return compact({ effort, budgetTokens: reader.integer(thinking.budget_tokens, "budget_tokens"), summary });
  });
}

export const readAnthropic: RequestReader = (body, reader) => {
  const turns = new TurnList(reader);
  if (body.system != null) turns.say("system", readContent(body.system, "system", reader, readPart));
  reader.each(body.messages ?? reader.fail(undefined, "messages", "an array"), "messages", (message) =>
    readMessage(message, reader, turns),
  );
  const tools: ReadTool[] = [];
  reader.each(body.tools, "tools", (tool) => tools.push(readTool(tool, reader)));

  const members = reader.rest(body, BODY) ?? {};
  if (members.container) reader.pin("container", "Leave it out.");
  if (object(members.thread).type === "continue") reader.pin("thread", "Send the whole conversation instead.");
  const config = reader.object(body.output_config, "output_config") ?? {};
  addGroup(members, "output_config", reader.rest(config, OUTPUT));
  const format =
    reader.object(config.format, "output_config.format") ?? reader.object(body.output_format, "output_format");
  const settings = {
    model: reader.string(body.model, "model"),
    stream: reader.boolean(body.stream, "stream"),
    tools,
    ...(body.tool_choice != null &&
      reader.within(body.tool_choice, "tool_choice", (choice) => readChoice(choice, reader))),
    maxOutputTokens: reader.integer(body.max_tokens, "max_tokens"),
    temperature: reader.number(body.temperature, "temperature"),
    topP: reader.number(body.top_p, "top_p"),
    topK: reader.integer(body.top_k, "top_k"),
    stop: reader.strings(body.stop_sequences, "stop_sequences"),
    reasoning: readReasoning(body, members, reader),
    output:
      format &&
      compact({
        type: "json" as const,
        schema: reader.json(format.schema, "output_config.format.schema"),
        strict: true,
      }),
  };
  return { turns, settings, members };
};
