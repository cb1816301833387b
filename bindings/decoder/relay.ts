import type { FrameTemplate, TemplateSink } from "../engines/fast-path.js";
import type { Usage } from "../model/final.js";
import type { StreamItem } from "../model/items.js";
import type { Wire } from "../model/wire.js";
import type { JsonObject } from "../util/json.js";

/** What the stream has said of the message so far. A string is `""` until it is known. */
export interface MessageHead {
  readonly wire: Wire | undefined;
  readonly model: string;
  readonly messageId: string;
  readonly responseId: string;
  readonly usage: Usage | undefined;
}

/** What the stream has said so far of a call that is not yet delivered. An id is `""` until it is known. */
export interface CallHead {
  readonly callId: string;
  /** The wire's other id for the call: its item id if there is a `callId`. */
  readonly toolId: string;
  readonly params: JsonObject | undefined;
}

/** A frame that the decoder has read, after its items. */
export interface SeenFrame {
  readonly frame: JsonObject;
  /** Text with the frame's structure and its numbers. */
  readonly source: string;
  /** A `garbled` frame had invalid UTF-8. */
  readonly kind: "event" | "response" | "garbled";
}

export interface FrameWatcher {
  /** Whether it has the bytes of what is being read. If not, no frame is pruned, or matched without being seen. */
  readonly hasBytes: boolean;
  readonly seen: SeenFrame[];
}

/** Takes a decoder's items as they happen, to write them as another wire. */
export interface Relay extends TemplateSink {
  /** `call` comes with each `tool-call-delta`. A `final` item or a fatal error is the last. */
  write(item: StreamItem, message: MessageHead, call: CallHead | undefined): void;
  /**
   * Asked right after `write` took this delta. If writing more deltas of the same part would only add frames of one
   * form, this returns that form, and the Wasm engine writes them itself until the next `write`.
   */
  templateFor(delta: StreamItem): FrameTemplate | undefined;
  /** Present while the relay wants to see the frames too. */
  readonly watcher?: FrameWatcher | undefined;
}
