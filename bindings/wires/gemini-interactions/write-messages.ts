import { exactType, isImage } from "../../codec/request/media.js";
import type { Part, ReasoningPart, ResultPart } from "../../codec/request/neutral.js";
import { callOf, type MessageWriter, verbatim } from "../../codec/request/writer.js";
import { compact, isObject } from "../../util/json.js";
import type { InteractionsRequestStep } from "./schema.js";

/** Kinds of item that are a step's content, and not steps. */
const MEDIA = ["image", "audio", "video", "document"];

function contentOf(part: Part): unknown {
  if (part.type === "text") return compact({ type: "text", text: part.text, annotations: part.params?.annotations });
  if (part.type !== "media") return part.type === "native" && part.native.members;
  const type = isImage(part) ? "image" : part.kind === "audio" || part.kind === "video" ? part.kind : "document";
  return compact({ type, mime_type: exactType(part), [part.form === "data" ? "data" : "uri"]: part.value });
}

function thoughtSteps({ content }: ReasoningPart): object[] {
  return content.flatMap((piece) => {
    if (piece.type !== "text") return [];
    const { text, signature } = piece;
    return compact({ type: "thought", signature, summary: text ? [{ type: "text", text }] : undefined });
  });
}

function resultStep(part: ResultPart): object {
  const result = part.parts?.map(contentOf) ?? (isObject(part.content) ? part.content : part.text);
  return compact({
    type: "function_result",
    call_id: part.id,
    name: callOf(part)?.name,
    result,
    is_error: part.isError || undefined,
  });
}

function stepsOf(part: Part): unknown {
  switch (part.type) {
    case "reasoning":
      return thoughtSteps(part);
    case "call":
      return compact({
        type: "function_call",
        id: part.id,
        name: part.name,
        arguments: part.value,
        signature: part.signature,
      });
    case "item":
      return MEDIA.includes(part.kind) ? { type: "model_output", content: [part.value] } : part.value;
    case "result":
      return resultStep(part);
    default:
      return part.type === "text" && part.text ? { type: "model_output", content: [contentOf(part)] } : [];
  }
}

export const writeInteractionsMessage: MessageWriter<InteractionsRequestStep> = ({ role, parts }, steps) => {
  if (role === "assistant" || role === "tool") for (const step of parts.flatMap(stepsOf)) steps.push(verbatim(step));
  else steps.push({ type: "user_input", content: verbatim(parts.map(contentOf)) });
};
