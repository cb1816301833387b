// What the page shows of a stream, as plain data.
import { createDecoder } from "deltafold";
import { pushPiece } from "deltafold/captures";
import { emptyView, reduceItem } from "deltafold/ui";

export const sizeOf = ({ pieces }) => pieces.reduce((size, { bytes }) => size + bytes.length, 0);

/** The pieces within the first `length` bytes. A cut can fall inside a frame, but not inside a logged event. */
function* piecesWithin({ pieces }, length) {
  let left = length;
  for (const piece of pieces) {
    if (piece.bytes.length <= left) yield piece;
    else if (piece.event === undefined) yield { bytes: piece.bytes.subarray(0, left) };
    left -= piece.bytes.length;
    if (left <= 0) return;
  }
}

/** Decodes the first `length` bytes of a stream. Unless it is left `open`, its body ends there. */
export function inspect(stream, { wire, length = Number.POSITIVE_INFINITY, open = false }) {
  const decoder = createDecoder({ wire, response: stream.response });
  const items = [...piecesWithin(stream, length)].flatMap((piece) => pushPiece(decoder, piece));
  if (!open) for (const item of decoder.end()) items.push(item);
  const completion = decoder.completion();
  decoder.cancel();
  return { items, completion, view: items.reduce(reduceItem, emptyView), engine: decoder.engine };
}

export function summarize({ status, wire, model, usage, final }, { response }) {
  const tokens = usage && `${usage.inputTokens} tokens in, ${usage.outputTokens} out`;
  return [status, response && `HTTP ${response.status}`, wire, model, final?.finishReason, tokens].filter(Boolean);
}
