import type { JsonObject } from "../util/json.js";
import type { ToolCall } from "./tool-call.js";

/** A piece of reasoning. Only its issuer can check a `signature` or read `data`. */
export type ReasoningContent =
  | { type: "text"; text: string; signature?: string }
  | { type: "summary"; text: string }
  | { type: "encrypted"; data: string }
  | { type: "redacted"; data: string };

export interface Reasoning {
  /** Present only if the provider issued one. */
  id?: string;
  content: ReasoningContent[];
  /**
   * What the wire said besides: `format`, `index` and `field` on Chat, `format` and `signature` on Responses, and
   * `toolPlan` on Cohere.
   */
  additionalParams?: JsonObject;
}

/**
 * A part of a message. The `additionalParams` of a text hold what its wire said besides, as the wire sent it:
 * - Chat: `refusal`, `annotations`, `citations`, `search_results` and `extra_content`.
 * - Responses: `itemId`, `phase`, `annotations` and `refusal`.
 * - Gemini: `signature`, `groundingMetadata`, `citationMetadata` and `urlContextMetadata`.
 * - Interactions: `annotations`, whose offsets count bytes. Those of Chat and Responses gain `offsetUnit:
 *   "code-points"` where they could be taken for these.
 * - Anthropic, Bedrock and Cohere: `citations`.
 */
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
