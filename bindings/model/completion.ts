import type { JsonValue } from "../util/json.js";
import type { AssistantContent } from "./content.js";
import type { StreamFinal, Usage } from "./final.js";
import type { StreamError } from "./stream-error.js";
import type { Wire } from "./wire.js";

/** Plain JSON with no key set to `undefined`. Users store it, so its form is versioned. */
export interface Completion {
  version: 1;
  status: "streaming" | "complete" | "truncated" | "failed" | "cancelled";
  wire?: Wire;
  provider?: string;
  model?: string;
  /** The assistant message, in arrival order. */
  choice: AssistantContent[];
  /** Whole unmodelled output items, each before `choice[position]`. `keepUnknown: false` leaves `value` out. */
  unknown: { position: number; kind: string; value?: JsonValue }[];
  /** The latest reported, also on a cut stream. */
  usage?: Usage;
  /** Present exactly when `status` is `"complete"`. */
  final?: StreamFinal;
  errors: StreamError[];
}

/** A stream did not complete. `completion` holds all that arrived. */
export class IncompleteStreamError extends Error {
  override readonly name = "IncompleteStreamError";

  constructor(readonly completion: Completion) {
    const cause = completion.errors.findLast((error) => error.fatal);
    super(cause?.message ?? `The stream was ${completion.status}`, cause && { cause });
  }
}
