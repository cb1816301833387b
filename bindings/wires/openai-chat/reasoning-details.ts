import type { Reasoning, ReasoningContent } from "../../model/content.js";
import type { JsonObject } from "../../util/json.js";

function fieldsOf(piece: ReasoningContent): JsonObject {
  if ("data" in piece) return { type: "reasoning.encrypted", data: piece.data };
  if (piece.type === "summary") return { type: "reasoning.summary", summary: piece.text };
  return { type: "reasoning.text", text: piece.text, ...(piece.signature && { signature: piece.signature }) };
}

/** A reasoning part as entries of `reasoning_details` again. */
export function reasoningDetails({ id, content, additionalParams }: Reasoning): JsonObject[] {
  return content.map((piece) => ({ ...fieldsOf(piece), ...(id && { id }), ...additionalParams }));
}
