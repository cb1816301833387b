import type { JsonObject } from "../util/json.js";
import type { ToolCall } from "./tool-call.js";

export type ReasoningContent =
  | { type: "text"; text: string; signature?: string }
  | { type: "summary"; text: string }
  | { type: "encrypted"; data: string }
  | { type: "redacted"; data: string };

export interface Reasoning {
  /** Present only if the provider issued one. */
  id?: string;
  content: ReasoningContent[];
  additionalParams?: JsonObject;
}

export type AssistantContent =
  | { type: "text"; text: string; additionalParams?: JsonObject }
  | ({ type: "reasoning" } & Reasoning)
  | ({ type: "tool-call" } & ToolCall);

export function readableText({ content }: Reasoning): string {
  return content.map((piece) => ("text" in piece ? piece.text : "")).join("");
}

/** Whether it has a signature or opaque data, which only its issuer can check. */
export function isSigned({ content }: { content: readonly object[] }): boolean {
  return content.some((piece) => "data" in piece || "signature" in piece);
}
