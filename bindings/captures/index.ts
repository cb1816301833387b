// What the command and the inspector share. It is built beside the entries, but the package does not export it.
import { type CapturedStream, CaptureReader, collectingSink } from "./capture-reader.js";
import { KeyMask } from "./keys/key-mask.js";

export type { CaptureSink, Piece, StreamHead } from "./body-splitter.js";
export { CaptureError } from "./capture-error.js";
export { CaptureReader, collectingSink } from "./capture-reader.js";
export { describeError } from "./describe-error.js";
export { keysInJson, keysInText } from "./keys/find.js";
export { KeyMask } from "./keys/key-mask.js";
export { MaskedDecoder } from "./keys/masked-decoder.js";
export { isRequest } from "./request-body.js";

/** Every stream of a whole capture, in order. */
export function readCapture(bytes: Uint8Array, keys = new KeyMask()): CapturedStream[] {
  const streams: CapturedStream[] = [];
  const reader = new CaptureReader(collectingSink(streams), keys);
  reader.push(bytes);
  reader.end();
  return streams;
}
