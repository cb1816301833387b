import type { JsonObject } from "../util/json.js";
import type { Reasoning } from "./content.js";
import type { StreamFinal } from "./final.js";
import type { StreamError } from "./stream-error.js";
import type { ToolCall } from "./tool-call.js";
import type { UnknownPayload } from "./unknown-payload.js";

/**
 * What a decoder emits. `internalCallId` and a reasoning item's `id` tie the items of one part together. They are
 * unique in the process, and never enter the message.
 */
export type StreamedAssistantContent =
  /**
   * A delta. A refusal has `additionalParams.refusal`. `starts` opens a further passage, such as a second Responses
   * message.
   */
  | { type: "text"; text: string; additionalParams?: JsonObject; starts?: true }
  /** A call that is known to be whole. */
  | { type: "tool-call"; toolCall: ToolCall; internalCallId: string }
  | {
      type: "tool-call-delta";
      internalCallId: string;
      /** For display only. A `name` is the whole name so far, and a `delta` is a fragment of the arguments. */
      content: { type: "name"; name: string } | { type: "delta"; delta: string };
    }
  /** The whole part. It replaces all that was shown under `id`, and comes again if a signature is late. */
  | { type: "reasoning"; id: string; reasoning: Reasoning }
  | { type: "reasoning-delta"; id: string; providerId?: string; reasoning: string }
  /** The last item of a complete stream. */
  | { type: "final"; final: StreamFinal }
  /** Output that deltafold does not model. `payload.value` is the provider's JSON. */
  | { type: "unknown"; payload: UnknownPayload };

export type StreamItem = StreamedAssistantContent | { type: "error"; error: StreamError };
