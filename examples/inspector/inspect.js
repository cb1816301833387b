// What the page shows of a stream, as plain data.
import { createDecoder } from "deltafold";
import { MaskedDecoder } from "deltafold/captures";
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
  const masked = new MaskedDecoder(decoder, stream.keys);
  const pushed = [...piecesWithin(stream, length)].flatMap((piece) => masked.push(piece));
  const items = pushed.concat(open ? masked.release() : masked.end());
  const completion = masked.completion();
  decoder.cancel();
  const view = items.reduce(reduceItem, emptyView);
  return { items, completion, view, engine: decoder.engine, hasMaskedDelta: masked.hasMaskedDelta };
}

export function summarize({ status, wire, model, usage, final }, { response }) {
  const tokens = usage && `${usage.inputTokens} tokens in, ${usage.outputTokens} out`;
  return [status, response && `HTTP ${response.status}`, wire, model, final?.finishReason, tokens].filter(Boolean);
}
