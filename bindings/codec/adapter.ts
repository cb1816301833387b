import type { Message } from "../accumulator/message.js";
import type { DeltaPaths } from "../engines/engine.js";
import type { JsonObject } from "../util/json.js";

/** Translates one stream's frames into calls on its message. It never accumulates content. */
export interface WireAdapter {
  /**
   * `source` is the frame's text, exact in all but its long strings, or `""` for an event that came already parsed.
   *
   * Returning paths is a promise about the fast path: this frame changed nothing in the adapter that repeating it
   * would change again, anything it appended came from one of `fragment`, and beyond `reads` it depended on no
   * string or number, except for whether a string is empty. Returning nothing drops every shape learned so far.
   */
  read(frame: JsonObject, source: string): DeltaPaths | undefined;
  /**
   * Takes the values that may ride on any frame and of which the last wins, such as usage. Returns whether there
   * were any. It runs before `read`, and of a run of matched frames it sees only the last.
   */
  readTrailing?(frame: JsonObject): boolean;
  /** The `[DONE]` sentinel. */
  done?(): void;
  /** The body ended; `torn` if inside a frame. Unless this completes the message, it is truncated. */
  end?(torn: boolean): void;
  /** The stream is being cut short: hands over whatever was being held for its end. */
  flush?(): void;
}

export interface WireDefinition {
  /** Whether a stream that starts with this frame speaks this wire. */
  recognizes(frame: JsonObject): boolean;
  /** Response headers that hold the request id, besides `x-request-id`. */
  requestIdHeaders?: readonly string[];
  create(message: Message, choice: number): WireAdapter;
}

/** `type` and `object` are read on every wire, because either can mark a frame as an error. */
export function deltaPaths(fragment: string[], reads: string[]): DeltaPaths {
  return { fragment, reads: ["type", "object", ...reads] };
}

/** For a frame that did nothing, such as a ping. The shapes learned so far stay. */
export const INERT: DeltaPaths = { fragment: [], reads: [] };
