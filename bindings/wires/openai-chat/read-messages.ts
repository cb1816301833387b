import { list, object, pick, string } from "../../codec/fields.js";
import { type BodyReader, names } from "../../codec/request/body-reader.js";
import { typeOfExtension } from "../../codec/request/media-types.js";
import {
  type MediaFields,
  mediaPart,
  nativePart,
  type ReadPart,
  readContent,
  textPart,
} from "../../codec/request/request-reader.js";
import { type ClientCall, resultOf, type TurnList } from "../../codec/request/turn-list.js";
import type { ReasoningContent } from "../../model/content.js";
import { compact, isObject, type JsonObject, type JsonValue } from "../../util/json.js";
import { head, plainJson, type Text } from "../../util/text.js";

const SPOKEN = names("role content");
const RESULT = names("role content tool_call_id name");
const ASSISTANT = names(
  "role content refusal tool_calls function_call reasoning reasoning_content reasoning_details reasoning_text reasoning_opaque extra_content prefix",
);
const TEXT = names("type text cache_control prompt_cache_breakpoint");

/** `{"url": …}`, or on some hosts the URL alone. */
function urlIn(value: JsonValue | undefined, name: string, reader: BodyReader): Text {
  return typeof value === "string" ? value : reader.within(value, name, ({ url }) => reader.requiredText(url, "url"));
}

/** Some hosts take bare base64 where OpenAI wants a data URL, or a URL where it wants base64. */
function dataOrUrl(value: Text | undefined): MediaFields {
  return value !== undefined && head(value, 12).includes(":") ? { url: value } : { data: value };
}

function mediaFields(type: string, part: JsonObject, reader: BodyReader): MediaFields | undefined {
  const inner = part[type];
  switch (type) {
    case "image_url":
      return {
        url: urlIn(inner, type, reader),
        mediaType: "image/*",
        members: pick(plainJson({ detail: object(inner).detail ?? null }), "detail"),
      };
    case "video_url":
      return { url: urlIn(inner, type, reader), mediaType: "video/*" };
    case "document_url":
      return {
        url: urlIn(inner, type, reader),
        mediaType: "application/pdf",
        name: reader.string(part.document_name, "document_name"),
      };
    case "input_audio":
      if (typeof inner === "string") return { ...dataOrUrl(inner), mediaType: "audio/*" };
      return reader.within(inner, type, ({ data, format }) => ({
        ...dataOrUrl(reader.text(data, "data")),
        mediaType: typeOfExtension(reader.string(format, "format") ?? "") ?? "audio/*",
      }));
    case "file":
      return reader.within(inner ?? part, type, (file) => ({
        ...dataOrUrl(reader.text(file.file_data, "file_data")),
        fileId: reader.string(file.file_id, "file_id"),
        name: reader.string(file.filename, "filename"),
      }));
    default:
      return undefined;
  }
}

function readPart(part: JsonObject, reader: BodyReader): ReadPart {
  const type = reader.name(part.type, "type");
  if (type === "text") return textPart(reader.requiredText(part.text, "text"), part, TEXT, reader);
  const fields = mediaFields(type, part, reader);
  return fields ? mediaPart(fields, part, reader) : nativePart(part, reader);
}

function readDetail(given: JsonObject, turns: TurnList): void {
  const detail = plainJson(given);
  const [id, data, summary, signature] = [detail.id, detail.data, detail.summary, detail.signature].map(string);
  let piece: ReasoningContent = compact({ type: "text", text: string(detail.text), signature: signature || undefined });
  if (data) piece = { type: "encrypted", data };
  else if (summary) piece = { type: "summary", text: summary };
  turns.output(
    compact({
      type: "reasoning",
      id: id || undefined,
      content: [piece],
      additionalParams: pick(detail, "format", "index"),
    }),
  );
}

/** The same words in several fields count once. */
function readReasoning(message: JsonObject, reader: BodyReader, turns: TurnList): void {
  const { reasoning_details: details } = message;
  const isDetailed = list(details).some((detail) => object(detail).text || object(detail).summary);
  const text = string(message.reasoning_content) || string(message.reasoning) || string(message.reasoning_text);
  if (text && !isDetailed) turns.output({ type: "reasoning", content: [{ type: "text", text }] });
  if (details) reader.each(details, "reasoning_details", (detail) => readDetail(detail, turns));
  const data = reader.string(message.reasoning_opaque, "reasoning_opaque");
  if (data)
    turns.output({
      type: "reasoning",
      content: [{ type: "encrypted", data }],
      additionalParams: { field: "reasoning_opaque" },
    });
}

function readOutput(part: JsonObject, reader: BodyReader, turns: TurnList): void {
  const type = reader.name(part.type, "type");
  if (type === "text") {
    turns.output({ type, text: reader.requiredText(part.text, "text") });
  } else if (type === "refusal") {
    turns.output({
      type: "text",
      text: reader.requiredText(part.refusal, "refusal"),
      additionalParams: { refusal: true },
    });
  } else if (type === "thinking") {
    const { thinking, signature } = plainJson(part);
    const text =
      string(thinking) ||
      list(thinking)
        .map((piece) => string(object(piece).text))
        .join("");
    const content = [compact({ type: "text" as const, text, signature: string(signature) || undefined })];
    turns.output({ type: "reasoning", content, additionalParams: { field: "content" } });
  } else {
    turns.item(type, plainJson(part));
  }
  turns.mark(reader.cacheMark(part));
}

function readFunction(
  { name, arguments: given }: JsonObject,
  reader: BodyReader,
  turns: TurnList,
): ClientCall["function"] {
  if (isObject(given)) return turns.fromValue(reader.name(name, "name"), given);
  return turns.fromText(reader.name(name, "name"), reader.text(given, "arguments") ?? "");
}

function readCall(given: JsonObject, reader: BodyReader, turns: TurnList): void {
  const callId = reader.string(given.id, "id");
  const isCustom = given.type === "custom";
  const called = isCustom
    ? reader.within(given.custom, "custom", ({ name, input }) =>
        turns.fromFreeText(reader.name(name, "name"), reader.freeText(input)),
      )
    : reader.within(given.function, "function", (called) => readFunction(called, reader, turns));
  const call: ClientCall = callId ? { provider: { callId }, function: called } : { function: called };
  if (isCustom) call.additionalParams = { custom: true };
  else if (given.extra_content) call.additionalParams = { extra_content: plainJson(given.extra_content) };
  turns.call(call);
}

function readAssistant(message: JsonObject, reader: BodyReader, turns: TurnList): void {
  const { content, extra_content: extra } = message;
  readReasoning(message, reader, turns);
  if (typeof content !== "string")
    reader.each(content, "content", (part) => readOutput(part, reader, turns), "a string or an array");
  else if (content) turns.output({ type: "text", text: content });
  const refusal = reader.text(message.refusal, "refusal");
  if (refusal) turns.output({ type: "text", text: refusal, additionalParams: { refusal: true } });
  if (extra) turns.output({ type: "text", text: "", additionalParams: { extra_content: plainJson(extra) } });
  reader.each(message.tool_calls, "tool_calls", (call) => readCall(call, reader, turns));
  if (message.function_call != null) {
    turns.call({
      function: reader.within(message.function_call, "function_call", (called) => readFunction(called, reader, turns)),
    });
  }
  reader.dropRest(message, ASSISTANT);
}

export function readMessage(message: JsonObject, reader: BodyReader, turns: TurnList): void {
  const { role } = message;
  if (role === "assistant") {
    readAssistant(message, reader, turns);
  } else if (role === "tool" || role === "function") {
    const result = resultOf(readContent(message.content, "content", reader, readPart));
    turns.result(reader.string(message.tool_call_id, "tool_call_id"), reader.string(message.name, "name"), result);
    reader.dropRest(message, RESULT);
  } else if (role === "user" || role === "system" || role === "developer") {
    turns.say(role === "user" ? role : "system", readContent(message.content, "content", reader, readPart));
    reader.dropRest(message, SPOKEN);
  } else {
    reader.fail(role, "role", '"system", "developer", "user", "assistant" or "tool"');
  }
}
