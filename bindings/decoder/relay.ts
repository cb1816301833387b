import type { EchoSink, EchoTemplate } from "../engines/engine.js";
import type { StreamItem } from "../model/items.js";

/** Takes a decoder's items as they happen, to write them as another wire. */
export interface Relay extends EchoSink {
  write(item: StreamItem): void;
  /**
   * Asked right after `write` took this delta. If writing more deltas of the same part would only add frames of one
   * form, this returns that form, and the Wasm engine writes them itself until the next `write`.
   */
  templateFor(delta: StreamItem): EchoTemplate | undefined;
}
