import { pick, string } from "../../codec/fields.js";
import { type BodyReader, names } from "../../codec/request/body-reader.js";
import type { ReasoningPart } from "../../codec/request/parts.js";
import { mediaPart, nativePart, type ReadPart, readContent, textPart } from "../../codec/request/request-reader.js";
import { type ClientCall, resultOf, type TurnList } from "../../codec/request/turn-list.js";
import { compact, type JsonObject } from "../../util/json.js";
import { head, plainJson, type Text } from "../../util/text.js";

const TEXT = names("type text annotations logprobs cache_control prompt_cache_breakpoint");
const MEDIA = names("type image_url file_id file_data file_url filename cache_control prompt_cache_breakpoint");
const CALL = names("type id call_id name arguments input status");
const REASONING = names("type id summary content encrypted_content status");
export const SEND_ALL = "Set store: false and send the whole conversation.";

function readPart(part: JsonObject, reader: BodyReader): ReadPart {
  const type = reader.name(part.type, "type");
  if (type === "input_text" || type === "output_text" || type === "text")
    return textPart(reader.requiredText(part.text, "text"), part, TEXT, reader);
  if (type !== "input_image" && type !== "input_file") return nativePart(part, reader);
  const data = reader.text(part.file_data, "file_data");
  const isBare = data !== undefined && head(data, 5) !== "data:";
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
    members,
  };
  return mediaPart(fields, part, reader);
}

function readAnswer(item: JsonObject, reader: BodyReader, turns: TurnList): void {
  const label = pick(
    { itemId: reader.string(item.id, "id") ?? "", phase: reader.string(item.phase, "phase") ?? "" },
    "itemId",
    "phase",
  );
  const add = (text: Text, params?: JsonObject): void =>
    turns.output(
      label || params ? { type: "text", text, additionalParams: { ...params, ...label } } : { type: "text", text },
    );
  const readOutput = (part: JsonObject): void => {
    if (part.type === "refusal") add(reader.requiredText(part.refusal, "refusal"), { refusal: true });
    else if (part.text != null)
      add(
        reader.requiredText(part.text, "text"),
        pick({ annotations: plainJson(part.annotations ?? null) }, "annotations"),
      );
    else reader.report("dropped", "item", `${reader.path()} is not text, and has no place in an assistant's message`);
  };
  if (typeof item.content === "string") add(item.content);
  else reader.each(item.content, "content", readOutput, "a string or an array");
}

function readReasoning(item: JsonObject, reader: BodyReader, turns: TurnList): void {
  const content: ReasoningPart["content"] = [];
  reader.each(item.summary, "summary", ({ text }) =>
    content.push({ type: "summary", text: reader.requiredText(text, "text") }),
  );
  reader.each(item.content, "content", ({ text }) =>
    content.push({ type: "text", text: reader.requiredText(text, "text") }),
  );
  const data = reader.string(item.encrypted_content, "encrypted_content");
  if (data) content.push({ type: "encrypted", data });
  turns.output(
    compact({
      type: "reasoning",
      id: reader.string(item.id, "id") || undefined,
      content,
      additionalParams: reader.rest(item, REASONING),
    }),
  );
}

function readCall(item: JsonObject, isCustom: boolean, reader: BodyReader, turns: TurnList): void {
  const name = reader.name(item.name, "name");
  const callId = reader.name(item.call_id, "call_id");
  const itemId = reader.string(item.id, "id");
  const call: ClientCall = {
    provider: itemId ? { callId, itemId } : { callId },
    function: isCustom
      ? turns.fromFreeText(name, reader.freeText(item.input))
      : turns.fromText(name, reader.text(item.arguments, "arguments") ?? ""),
  };
  const params = reader.rest(item, CALL);
  if (params || isCustom) call.additionalParams = isCustom ? { ...params, custom: true } : params;
  turns.call(call);
}

/** An item of a built-in tool, or of a kind that is not known. */
function readOther(type: string, given: JsonObject, reader: BodyReader, turns: TurnList): void {
  const item = plainJson(given);
  const callId = string(item.call_id) || undefined;
  const { type: _, call_id: __, ...members } = item;
  if (type === "item_reference" || type === "compaction") reader.pin(undefined, SEND_ALL);
  if (type.endsWith("_output") && turns.answer(callId, undefined, { content: members })) return;
  const isInput =
    item.role !== undefined || /_response$|_trigger$|_reference$/.test(type) || (type.endsWith("_output") && callId);
  if (!isInput) turns.item(type, item, callId);
  else turns.say(item.role === "developer" ? "system" : "user", [{ type: "native", native: reader.origin(item) }]);
}

export function readItem(item: JsonObject, reader: BodyReader, turns: TurnList): void {
  const { role } = item;
  const type = reader.string(item.type, "type") ?? (role == null && item.id ? "item_reference" : "message");
  if (type === "message") {
    if (role === "assistant") readAnswer(item, reader, turns);
    else if (role !== "user" && role !== "system" && role !== "developer")
      reader.fail(role, "role", '"system", "developer", "user" or "assistant"');
    else turns.say(role === "user" ? role : "system", readContent(item.content, "content", reader, readPart));
  } else if (type === "function_call" || type === "custom_tool_call") {
    readCall(item, type === "custom_tool_call", reader, turns);
  } else if (type === "function_call_output" || type === "custom_tool_call_output") {
    const callId = reader.name(item.call_id, "call_id");
    const result = resultOf(readContent(item.output, "output", reader, readPart));
    // Where the server holds earlier turns, a result may answer a call that is not here.
    if (!reader.pinned) turns.result(callId, undefined, result);
    else if (!turns.answer(callId, undefined, result)) turns.say("user", [nativePart(item, reader)]);
  } else if (type === "reasoning") {
    readReasoning(item, reader, turns);
  } else {
    readOther(type, item, reader, turns);
  }
}
