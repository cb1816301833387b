import { expect, vi } from "vitest";
import { createDecoder } from "../../bindings/index.js";
import { cutEvery, utf8 } from "./bodies.js";
import { numberMinted } from "./minted.js";

export const ENGINES = ["wasm", "ts"];

export function decodeChunks(chunks, options) {
  const decoder = createDecoder(options);
  const items = [...chunks.flatMap((chunk) => decoder.push(chunk)), ...decoder.end()];
  return { items, completion: decoder.completion() };
}

/** Decodes a body on both engines, whole and cut, checks that every run agrees, and returns the result. */
export function decode(body, options = {}) {
  const bytes = typeof body === "string" ? utf8(body) : body;
  const reference = numberMinted(decodeChunks([bytes], { ...options, engine: "ts" }));
  for (const engine of ENGINES) {
    for (const size of [bytes.length || 1, 97, bytes.length < 20_000 ? 1 : 4099]) {
      expect(numberMinted(decodeChunks(cutEvery(bytes, size), { ...options, engine }))).toStrictEqual(reference);
    }
  }
  return reference;
}

/** How many of the chunks, each one frame, the Wasm engine took without `JSON.parse`. */
export function countFastFrames(chunks, options = {}) {
  const decoder = createDecoder({ ...options, engine: "wasm" });
  const parse = vi.spyOn(JSON, "parse");
  const fast = chunks.filter((chunk) => {
    parse.mockClear();
    return decoder.push(chunk).length > 0 && parse.mock.calls.length === 0;
  });
  parse.mockRestore();
  decoder.cancel();
  return fast.length;
}
