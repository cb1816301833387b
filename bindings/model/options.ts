import type { JsonObject } from "../util/json.js";
import { StreamFault } from "./stream-error.js";
import type { Wire } from "./wire.js";

export type EngineName = "wasm" | "ts";

export function checkEngineName(engine: EngineName | undefined): void {
  if (engine !== undefined && engine !== "wasm" && engine !== "ts") {
    throw new TypeError(`engine must be "wasm" or "ts", got ${JSON.stringify(engine)}`);
  }
}

export interface Limits {
  /** The size of one frame, or of one whole response. Default 32 MiB. */
  frameBytes: number;
  /** All that the message holds. Default 64 MiB. It does not apply under `content: false`. */
  contentBytes: number;
  /** Blocks, calls, unknown items and recoverable errors together. Default 100,000. */
  parts: number;
  /** The nesting of any JSON value that is handed on. Default 512. */
  depth: number;
  /**
   * The JSON values or lines in one frame, and the values in all the arguments and metadata that the message holds.
   * Default 1,000,000.
   */
  values: number;
}

export interface ReasoningTags {
  /** The tag's name. Default `"think"`. */
  tag?: string;
  /**
   * Where reasoning starts.
   * - `"leading"`, the default: at an opening tag that begins the answer. A tag that the answer quotes stays text.
   * - `"implied"`: at once, for templates that put the opening tag in the prompt. A leading opening tag is skipped. It
   *   does not apply once the server has sent reasoning in a field of its own.
   * - `"anywhere"`: at every opening tag. A closing tag that was never opened stays text.
   */
  start?: "leading" | "implied" | "anywhere";
}

/** These are read once, when the decoder is made. */
export interface DecodeOptions {
  /** Detected from the first frames when absent. */
  wire?: Wire;
  /** Default: Wasm where it can start. `"wasm"` throws where it cannot. */
  engine?: EngineName;
  /** The host's label, such as a target's `provider`. Reasoning goes back only to that host. Default: the wire. */
  provider?: string;
  /** Which of several choices to follow. Default 0. */
  choice?: number;
  /**
   * By default, on Chat and Ollama, a `<think>` block that begins the answer is reasoning. `false` leaves it in the
   * text, and `true` is short for `reasoningTags: { start: "anywhere" }`.
   */
  thinkTags?: boolean;
  /** Move inline reasoning out of the text, given its tag and where it starts. It outranks `thinkTags`. */
  reasoningTags?: ReasoningTags;
  /**
   * Default `true`. `false` drops the values of unmodelled output items, such as hosted tools' and media, from the
   * completion, so that they cannot be sent back.
   */
  keepUnknown?: boolean;
  /**
   * Default `true`. `false` only meters: `choice` stays empty, calls are not checked, and there are deltas but no whole
   * `tool-call` or `reasoning` items.
   */
  content?: boolean;
  /** The status and headers, for HTTP errors and the request id, when the source is not itself a `Response`. */
  response?: Pick<Response, "status" | "headers">;
  /** Past one of these the stream fails, and keeps what came before. */
  limits?: Partial<Limits>;
}

/** A whole response that is already parsed, such as a vendor SDK's result. Every wire's has one of these members. */
type ParsedResponse =
  { [Name in "choices" | "output" | "content" | "candidates" | "steps" | "message" | "done"]?: unknown } | JsonObject;

/**
 * A body, a vendor SDK's stream of parsed events, or a whole response. Cancelling or failing closes it at once. A
 * generator is closed with `return`, which waits for its pending read, so pass your signal to whatever it waits on.
 */
export type Source =
  | Response
  | ReadableStream<Uint8Array>
  | Uint8Array
  | string
  | AsyncIterable<Uint8Array | string>
  | AsyncIterable<object>
  | ParsedResponse;

/** These fit a heap of 512 MB, although one character beyond Latin-1 doubles the size of its whole string. */
const DEFAULT_LIMITS: Limits = {
  frameBytes: 33_554_432,
  contentBytes: 67_108_864,
  parts: 100_000,
  depth: 512,
  values: 1_000_000,
};

export function resolveLimits(given: Partial<Limits> | undefined): Limits {
  if (!given) return DEFAULT_LIMITS;
  const limits = { ...DEFAULT_LIMITS };
  for (const name of Object.keys(limits) as (keyof Limits)[]) {
    const value = given[name] ?? limits[name];
    if (!(value >= 1)) throw new RangeError(`limits.${name} must be at least 1, got ${value}`);
    limits[name] = Math.floor(value);
  }
  return limits;
}

export function limitFault(limits: Limits, name: keyof Limits): StreamFault {
  return new StreamFault("limit", `The stream exceeds limits.${name} (${limits[name]})`);
}
