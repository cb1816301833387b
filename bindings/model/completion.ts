import type { JsonValue } from "../util/json.js";
import type { AssistantContent } from "./content.js";
import type { StreamFinal, Usage } from "./final.js";
import type { StreamError } from "./stream-error.js";
import type { Wire } from "./wire.js";

/** One answer of a model, as plain JSON with no key set to `undefined`. Users store it, so its form is versioned. */
export interface Completion {
  version: 1;
  /** `truncated`: the body ended without the wire's end signal. `failed`: any other fatal error ended it. */
  status: "streaming" | "complete" | "truncated" | "failed" | "cancelled";
  wire?: Wire;
  /** The label of the host that answered. With `wire` and `model`, it says who may be sent its signatures. */
  provider?: string;
  model?: string;
  /** The message's parts, in arrival order. It outranks the items, since a provider can restate or retract those. */
  choice: AssistantContent[];
  /** Whole unmodelled output items, each before `choice[position]`. `keepUnknown: false` leaves `value` out. */
  unknown: { position: number; kind: string; value?: JsonValue }[];
  /** The latest reported, also on a cut stream. */
  usage?: Usage;
  /** Present exactly when `status` is `"complete"`. */
  final?: StreamFinal;
  /** The error of every error item. A complete stream can have some that are not fatal. */
  errors: StreamError[];
}

/** A stream did not complete. `completion` holds all that arrived, and `cause` is the fatal error, if there was one. */
export class IncompleteStreamError extends Error {
  override readonly name = "IncompleteStreamError";

  constructor(readonly completion: Completion) {
    const cause = completion.errors.findLast((error) => error.fatal);
    super(cause?.message ?? `The stream was ${completion.status}`, cause && { cause });
  }
}
