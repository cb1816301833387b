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

/** Takes a decoder's items as they happen, to write them as another wire. */
export interface Relay extends TemplateSink {
  /** `call` comes with each `tool-call-delta`. A `final` item or a fatal error is the last. */
  write(item: StreamItem, message: MessageHead, call: CallHead | undefined): void;
  /**
   * Asked right after `write` took this delta. If writing more deltas of the same part would only add frames of one
   * form, this returns that form, and the Wasm engine writes them itself until the next `write`.
   */
  templateFor(delta: StreamItem): FrameTemplate | undefined;
}
