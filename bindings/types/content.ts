import type { JsonObject } from "./json.js";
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
