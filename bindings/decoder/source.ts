import type { Source } from "../model/options.js";
import { type Chunks, ignore, type Read, ReaderChunks } from "./chunks.js";
import { openIterable } from "./sdk-sources.js";

function singleChunk(value: unknown): Chunks {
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
    if ("getReader" in source) return new ReaderChunks((source as ReadableStream).getReader());
    if (Symbol.asyncIterator in source) return openIterable(source, openChunks);
    // A parsed response is a plain object, or an instance of an SDK's class. A Blob or a promise has another tag.
    const isRecord = Object.prototype.toString.call(source) === "[object Object]";
    if (isRecord && Object.keys(source).length > 0) return singleChunk(source);
  }
  const hint = (source as unknown) instanceof Promise ? ", not a promise: await it first" : "";
  throw new TypeError(
    `The source must be a Response, a ReadableStream, bytes, a string, an async iterable or a parsed response${hint}`,
  );
}
