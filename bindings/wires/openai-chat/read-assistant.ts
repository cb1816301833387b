import { list, object, pick, string } from "../../codec/fields.js";
import { type BodyReader, names } from "../../codec/request/body-reader.js";
import type { MessageList } from "../../codec/request/message-list.js";
import { type CallPart, type Piece, type ReasoningPart, textPart } from "../../codec/request/neutral.js";
import { compact, isObject, type JsonObject, type JsonValue } from "../../util/json.js";
import type { Text } from "../../util/text.js";

const ASSISTANT = names(
  "role content refusal tool_calls function_call reasoning reasoning_content reasoning_details reasoning_text reasoning_opaque extra_content prefix",
);
const PLAIN_FIELDS = ["reasoning_content", "reasoning", "reasoning_text"];

function readDetail(detail: JsonObject): ReasoningPart {
  const [id, data, summary, signature] = [detail.id, detail.data, detail.summary, detail.signature].map(string);
  let piece: Piece = compact({ type: "text", text: string(detail.text), signature: signature || undefined });
  if (data) piece = { type: "encrypted", data };
  else if (summary) piece = { type: "summary", text: summary };
  const params = pick(detail, "format", "index");
  return { type: "reasoning", id: id || undefined, content: [piece], params, field: "reasoning_details" };
}

/** The same words in several fields count once. */
function readReasoning(message: JsonObject, reader: BodyReader, messages: MessageList): void {
  const { reasoning_details: details } = message;
  let isSaid = list(details).some((detail) => object(detail).text || object(detail).summary);
  for (const field of PLAIN_FIELDS) {
    const text = message[field];
    if (!reader.isText(text)) continue;
    messages.add("assistant", { type: "reasoning", content: [{ type: "text", text }], field, isCopy: isSaid || !text });
    isSaid ||= text !== "";
  }
  if (details) {
    reader.each(details, "reasoning_details", (detail) =>
      messages.add("assistant", readDetail(reader.ranges.plainJson(detail)), detail),
    );
  }
  const data = reader.string(message.reasoning_opaque, "reasoning_opaque");
  if (data)
    messages.add("assistant", { type: "reasoning", content: [{ type: "encrypted", data }], field: "reasoning_opaque" });
}

function addText(text: Text, params: JsonObject, messages: MessageList, source?: JsonValue): void {
  const part = textPart(text);
  part.params = params;
  messages.add("assistant", part, source);
}

function readOutput(part: JsonObject, reader: BodyReader, messages: MessageList): void {
  const type = reader.name(part.type, "type");
  if (type === "text") {
    messages.add("assistant", textPart(reader.requiredText(part.text, "text"), reader.cacheMark(part)), part);
  } else if (type === "refusal") {
    addText(reader.requiredText(part.refusal, "refusal"), { refusal: true }, messages, part);
  } else if (type === "thinking") {
    const { thinking, signature } = reader.ranges.plainJson(part);
    const pieces = list(thinking).map((piece) => string(object(piece).text));
    const piece: Piece = compact({
      type: "text",
      text: string(thinking) || pieces.join(""),
      signature: string(signature) || undefined,
    });
    messages.add("assistant", { type: "reasoning", content: [piece], field: "content" }, part);
  } else {
    messages.item(type, reader.ranges.plainJson(part), part);
  }
}

function readArguments(
  call: CallPart,
  { arguments: given }: JsonObject,
  reader: BodyReader,
  messages: MessageList,
): void {
  if (isObject(given)) messages.setValue(call, reader.ranges.plainJson(given));
  else messages.setText(call, reader.text(given, "arguments") ?? "");
}

function readCall(given: JsonObject, reader: BodyReader, messages: MessageList): void {
  const id = reader.string(given.id, "id");
  const form = given.type === "custom" ? "custom" : "function";
  reader.within(given[form], form, (called) => {
    const call = messages.call(id, reader.calledName(called.name), given);
    call.form = form;
    if (form === "custom") messages.setValue(call, reader.freeText(called.input));
    else readArguments(call, called, reader, messages);
    if (given.extra_content) call.params = { extra_content: reader.ranges.plainJson(given.extra_content) };
  });
}

export function readAssistant(message: JsonObject, reader: BodyReader, messages: MessageList): void {
  const { content, extra_content: extra } = message;
  readReasoning(message, reader, messages);
  if (!reader.isText(content))
    reader.each(content, "content", (part) => readOutput(part, reader, messages), "a string or an array");
  else if (content) messages.say("assistant", content);
  const refusal = reader.text(message.refusal, "refusal");
  if (refusal) addText(refusal, { refusal: true }, messages);
  if (extra) addText("", { extra_content: reader.ranges.plainJson(extra) }, messages);
  reader.each(message.tool_calls, "tool_calls", (call) => readCall(call, reader, messages));
  if (message.function_call != null) {
    reader.within(message.function_call, "function_call", (called) => {
      const call = messages.call(undefined, reader.calledName(called.name));
      call.form = "legacy";
      readArguments(call, called, reader, messages);
    });
  }
  const read = messages.end("assistant");
  if (message.prefix === true) read.isPrefix = true;
  reader.dropRest(message, ASSISTANT);
}
