import { expect } from "vitest";
import { CaptureReader, pushPiece, readCapture } from "../../bindings/captures/index.js";
import { createDecoder } from "../../bindings/index.js";
import { cutEvery } from "../support/bodies.js";
import { joined } from "../support/captures.js";
import { decodeChunks } from "../support/decode.js";
import { numberMinted } from "../support/minted.js";

/** What the decoder makes of one body. */
export const direct = (body, options) => numberMinted(decodeChunks([body], options).completion);

export function completionOf({ response, pieces }) {
  const decoder = createDecoder({ response });
  for (const piece of pieces) pushPiece(decoder, piece);
  decoder.end();
  return numberMinted(decoder.completion());
}

/** The completion of each stream in a capture, after checking that it is the same when the bytes come one by one. */
export function completionsOf(...pieces) {
  const bytes = joined(...pieces);
  const streams = [];
  const reader = new CaptureReader({
    begin: (head) => streams.push({ ...head, pieces: [] }),
    write: (piece) => streams.at(-1).pieces.push(piece),
  });
  for (const chunk of cutEvery(bytes, bytes.length < 50_000 ? 1 : 4099)) reader.push(chunk);
  reader.end();
  const completions = readCapture(bytes).map(completionOf);
  expect(streams.map(completionOf)).toStrictEqual(completions);
  return completions;
}

export const outline = ({ status, choice, errors }) => [
  status,
  ...choice.map((part) => part.text ?? part.type),
  ...errors.map((error) => error.code),
];
