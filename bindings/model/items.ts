import type { JsonObject } from "../util/json.js";
import type { Reasoning } from "./content.js";
import type { StreamFinal } from "./final.js";
import type { StreamError } from "./stream-error.js";
import type { ToolCall } from "./tool-call.js";
import type { UnknownPayload } from "./unknown-payload.js";

export type StreamedAssistantContent =
  /** `starts` marks the first text of a further passage, such as a second Responses message. */
  | { type: "text"; text: string; additionalParams?: JsonObject; starts?: true }
  | { type: "tool-call"; toolCall: ToolCall; internalCallId: string }
  | {
      type: "tool-call-delta";
      internalCallId: string;
      content: { type: "name"; name: string } | { type: "delta"; delta: string };
    }
  /** An upsert: it replaces all that was shown under `id`. */
  | { type: "reasoning"; id: string; reasoning: Reasoning }
  | { type: "reasoning-delta"; id: string; providerId?: string; reasoning: string }
  | { type: "final"; final: StreamFinal }
  | { type: "unknown"; payload: UnknownPayload };

export type StreamItem = StreamedAssistantContent | { type: "error"; error: StreamError };
