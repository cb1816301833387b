import type { DecodeOptions } from "../model/options.js";
import { WIRE_NAMES } from "./registry.js";

export interface DecoderOptions extends DecodeOptions {
  /** Default `true`. `false` builds the message only and returns no items, which is faster. */
  events?: boolean;
}

/**
 * Checks the caller's options, and reads each once. A getter is the caller's code and may use another decoder, so it
 * must not run later, while the shared Wasm instance is in the middle of a chunk.
 */
export function readOptions(given: DecoderOptions): DecoderOptions {
  const { wire, engine, provider, choice, thinkTags, reasoningTags, keepUnknown, content, response, limits, events } =
    given;
  if (wire !== undefined && !WIRE_NAMES.includes(wire)) {
    throw new TypeError(`wire must be one of ${WIRE_NAMES.join(", ")}, got ${JSON.stringify(wire)}`);
  }
  if (choice !== undefined && !(Number.isInteger(choice) && choice >= 0)) {
    throw new RangeError(`choice must be a whole number from 0, got ${choice}`);
  }
  return {
    wire,
    engine,
    provider,
    choice,
    thinkTags,
    reasoningTags,
    keepUnknown,
    content,
    response,
    limits,
    events,
  };
}
