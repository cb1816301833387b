import {
  type CallPart,
  type Message,
  type Part,
  type ReasoningPart,
  readableText,
} from "../../codec/request/neutral.js";
import { functionCall, marked, oneOrAll, type Spelling, spellAll, verbatim } from "../../codec/request/writer.js";
import type { Reasoning } from "../../model/content.js";
import { isObject } from "../../util/json.js";
import { carry } from "../../util/text.js";
import { reasoningDetails } from "./reasoning-details.js";
import type { AssistantMessage } from "./schema.js";

function toolCall(call: CallPart): object {
  const { id, name, form, value, params, signature } = call;
  if (form === "custom") return { id, type: "custom", custom: { name, input: value } };
  const extra = params?.extra_content ?? (signature && { google: { thought_signature: signature } });
  return isObject(extra) ? { ...functionCall(call), extra_content: extra } : functionCall(call);
}

function details({ id, content, params }: ReasoningPart): object | object[] {
  return oneOrAll(reasoningDetails(verbatim<Reasoning>({ id, content, additionalParams: params })));
}

/** Mistral's reasoning is a part of `content`, and a signature goes back in the part that it signs. */
function thinkingParts({ content }: ReasoningPart): object[] {
  return content.flatMap((piece) => {
    if (piece.type !== "text") return [];
    const { text, signature } = piece;
    return { type: "thinking", thinking: text ? [{ type: "text", text }] : [], ...(signature && { signature }) };
  });
}

function contentPart(part: Part): object | object[] {
  if (part.type === "reasoning") return oneOrAll(thinkingParts(part));
  if (part.type !== "text") return part.type === "item" ? verbatim(part.value) : [];
  return part.params?.refusal
    ? { type: "refusal", refusal: part.text }
    : marked({ type: "text", text: part.text }, part.cache);
}

function addReasoning(message: AssistantMessage, part: ReasoningPart, spelling: Spelling): void {
  const field = part.field as keyof AssistantMessage;
  if (field === "reasoning_details") {
    message.reasoning_details = verbatim(spellAll([part], details, spelling, verbatim(message.reasoning_details)));
  } else if (field === "reasoning_opaque") {
    for (const piece of part.content) if ("data" in piece) message.reasoning_opaque = piece.data;
  } else {
    Object.assign(message, { [field]: `${message[field] ?? ""}${readableText(part)}` });
  }
}

export function assistantMessage({ parts, isPrefix }: Message, spelling: Spelling): AssistantMessage {
  const message: AssistantMessage = { role: "assistant", content: "" };
  const calls: CallPart[] = [];
  // What a client had in a list of parts stays in one, as thinking must.
  const listed: Part[] = [];
  let text = "";
  for (const part of parts) {
    if (part.type === "call") calls.push(part);
    else if (part.type === "reasoning" && part.field === "think")
      text = `<think>${readableText(part)}</think>\n\n${text}`;
    else if (part.type === "reasoning" && part.field !== "content") addReasoning(message, part, spelling);
    else if (part.type !== "text" || (part.source && spelling.keepsSources)) listed.push(part);
    else {
      const { refusal, extra_content: extra } = part.params ?? {};
      if (refusal === true) message.refusal = `${message.refusal ?? ""}${carry(part.text)}`;
      else text += carry(part.text);
      if (isObject(extra)) message.extra_content = extra;
    }
  }
  if (listed.length === 0) message.content = text || (calls.length > 0 ? null : "");
  else
    message.content = verbatim([...spellAll(listed, contentPart, spelling), ...(text ? [{ type: "text", text }] : [])]);
  if (calls[0]?.form === "legacy") Object.assign(message, { function_call: functionCall(calls[0]).function });
  else if (calls.length > 0) message.tool_calls = verbatim(spellAll(calls, toolCall, spelling));
  return isPrefix ? Object.assign(message, { prefix: true }) : message;
}
