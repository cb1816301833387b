// What the command and the inspector share. It is built beside the entries, but the package does not export it.
import type { Decoder } from "../decoder/decoder.js";
import type { StreamItem } from "../model/items.js";
import type { Piece } from "./body-splitter.js";
import { type CapturedStream, CaptureReader, collectingSink } from "./capture-reader.js";

export type { CaptureSink, Piece, StreamHead } from "./body-splitter.js";
export { CaptureError } from "./capture-error.js";
export { CaptureReader } from "./capture-reader.js";
export { describeError } from "./describe-error.js";

/** Every stream of a whole capture, in order. */
export function readCapture(bytes: Uint8Array): CapturedStream[] {
  const streams: CapturedStream[] = [];
  const reader = new CaptureReader(collectingSink(streams));
  reader.push(bytes);
  reader.end();
  return streams;
}

export function pushPiece(decoder: Decoder, { bytes, event }: Piece): StreamItem[] {
  return event === undefined ? decoder.push(bytes) : decoder.pushEvent(event);
}
