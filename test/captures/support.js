import { expect } from "vitest";
import { CaptureReader, KeyMask, MaskedDecoder, readCapture } from "../../bindings/captures/index.js";
import { createDecoder } from "../../bindings/index.js";
import { cutEvery } from "../support/bodies.js";
import { joined } from "../support/captures.js";
import { decodeChunks } from "../support/decode.js";
import { numberMinted } from "../support/minted.js";

/** What the decoder makes of one body. */
export const direct = (body, options) => numberMinted(decodeChunks([body], options).completion);

export const completionOf = (stream) => maskedCompletionOf(stream, new KeyMask());

function maskedCompletionOf({ response, pieces }, keys) {
  const decoder = new MaskedDecoder(createDecoder({ response }), keys);
  for (const piece of pieces) decoder.push(piece);
  decoder.end();
  return numberMinted(decoder.completion());
}

/** The completion of each stream in a capture, after checking that it is the same when the bytes come one by one. */
export function completionsOf(...pieces) {
  const bytes = joined(...pieces);
  const streams = [];
  const keys = new KeyMask();
  const reader = new CaptureReader(
    {
      begin: (head) => streams.push({ ...head, pieces: [] }),
      write: (piece) => streams.at(-1).pieces.push(piece),
    },
    keys,
  );
  for (const chunk of cutEvery(bytes, bytes.length < 50_000 ? 1 : 4099)) reader.push(chunk);
  reader.end();
  const completions = readCapture(bytes, keys).map((stream) => maskedCompletionOf(stream, keys));
  expect(streams.map((stream) => maskedCompletionOf(stream, keys))).toStrictEqual(completions);
  return completions;
}

export const outline = ({ status, choice, errors }) => [
  status,
  ...choice.map((part) => part.text ?? part.type),
  ...errors.map((error) => error.code),
];
