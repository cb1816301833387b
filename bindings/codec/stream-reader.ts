import type { DeltaPaths, PrunableFrames } from "../engines/fast-path.js";
import type { JsonObject, JsonValue } from "../util/json.js";
import type { MessageSink } from "./message-sink.js";

/** Translates one stream's frames into calls on its sink. It never accumulates content. */
export interface StreamReader {
  /**
   * Returning paths is a promise about the fast path: this frame changed nothing in the reader that repeating it
   * would change again, anything it appended came from one of `fragment`, and beyond the other paths it depended on
   * no string or number, except for whether a string is empty. Returning nothing drops every shape learned so far.
   */
  read(frame: JsonObject): DeltaPaths | undefined;
  /** Whether a second generation begins at this frame. If so, the stream fails and nothing of the frame is read. */
  restarts?(frame: JsonObject): boolean;
  /**
   * Takes the values that may come with any frame and of which the last counts, such as usage. Returns whether there
   * were any. It runs before `read`, and of a run of matched frames it sees only the last.
   */
  readTotals?(frame: JsonObject): boolean;
  /** Set once, by all signs, nothing more is due than the wire's empty last `event`, or the `close` of a wire with none. */
  readonly awaits?: "event" | "close" | undefined;
  /** The `[DONE]` sentinel. */
  done?(): void;
  /** The body ended; `torn` if inside a frame. Unless this ends the message, it is truncated. */
  end?(torn: boolean): void;
  /** The stream is being cut short: hands over whatever was being held for its end. */
  flush?(): void;
}

export interface ReaderContext {
  /** Which of several choices to follow. */
  readonly choice: number;
  /** Whether the frames stand for a whole response. */
  readonly readsWhole: boolean;
  /** The JSON text of arguments that the current frame holds as a value, with big integers exact. A string is itself. */
  argumentText(value: JsonValue | undefined): string;
}

/** What a wire's `read-stream.ts` exports. */
export interface StreamFormat {
  /** Whether a stream that starts with this frame speaks this wire. */
  recognizes(frame: JsonObject): boolean;
  /** Whether its servers leave a model's leading `<think>` block in the text. */
  readonly inlinesReasoning?: boolean;
  readonly prunable?: PrunableFrames;
  createReader(sink: MessageSink, context: ReaderContext): StreamReader;
}

/** Stands for the `[DONE]` sentinel among frames. */
export const DONE: JsonObject = {};

/**
 * What a wire's `read-response.ts` exports. It turns a whole response into the frames that would have streamed it,
 * and returns nothing for any other object.
 */
export type ResponseReader = (body: JsonObject) => JsonObject[] | undefined;

/** `type`, `object` and `base_resp` are pinned on every wire, because each can mark a frame as an error. */
export function deltaPaths(fragment: string[], pinned: string[], totals?: string[]): DeltaPaths {
  return { fragment, pinned: ["type", "object", "base_resp", ...pinned], totals };
}

/** For a frame that did nothing, such as a ping. The shapes learned so far stay. */
export const NO_DELTA: DeltaPaths = { fragment: [], pinned: [] };
