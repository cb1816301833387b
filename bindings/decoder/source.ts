import type { Source } from "../model/options.js";
import { type Chunks, ignore, type Read, ReaderChunks } from "./chunks.js";
import { openIterable } from "./sdk-sources.js";

function singleChunk(value: Uint8Array | string): Chunks {
  const reads: Read[] = [{ value }];
  return { next: async () => reads.pop() ?? { done: true }, cancel: ignore, finish: ignore };
}

// Sources are recognized by their members, since a polyfill's or another realm's fails `instanceof`.
export function isResponse(source: Source): source is Response {
  return typeof source === "object" && source !== null && "body" in source && "status" in source;
}

export function openChunks(source: Source): Chunks {
  if (typeof source === "string" || ArrayBuffer.isView(source)) return singleChunk(source);
  if (isResponse(source)) {
    if (source.bodyUsed) throw new TypeError("The response's body has already been read");
    return openChunks(source.body ?? "");
  }
  if (typeof source === "object" && source !== null) {
    if ("getReader" in source) return new ReaderChunks(source.getReader());
    if (Symbol.asyncIterator in source) return openIterable(source, openChunks);
  }
  const hint = (source as unknown) instanceof Promise ? ", not a promise: await it first" : "";
  throw new TypeError(`The source must be a Response, a ReadableStream, bytes, a string or an async iterable${hint}`);
}
