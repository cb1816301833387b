import { Carry } from "../engines/framing/carry.js";
import { fromBase64, toBase64 } from "../util/base64.js";

/** Pieces join as bytes, since each has its own padding. If any is not base64, they stay apart, as they were sent. */
export function joinBase64(pieces: string[]): string[] {
  if (pieces.length === 1) return pieces;
  const joined = new Carry();
  for (const piece of pieces) {
    const bytes = fromBase64(piece);
    if (!bytes) return pieces;
    joined.append(bytes);
  }
  return [toBase64(joined.bytes)];
}
