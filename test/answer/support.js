import { wayBack } from "../../bindings/answer/way-back.js";
import { concat } from "../support/bodies.js";
import { decodeChunks } from "../support/decode.js";

export const OK = { status: 200, headers: {} };
export const textOf = (bytes) => Buffer.from(bytes).toString();

/** The plan for a client on `wire`, whose upstream speaks `from`. */
export function planOf(wire, { from = wire, engine, ...more } = {}) {
  const form = { wire, model: "client-model", stream: true, usageChunk: true };
  const request = { usedCallIds: new Set(), aliases: new Map(), passed: from === wire, sealsAs: undefined };
  return { ...form, ...request, decode: { wire: from, engine }, ...more };
}

/** A sink that keeps a copy of all that it is given. */
export class Recorder {
  chunks = [];
  ended = false;
  destroyed = false;

  get bytes() {
    return concat(this.chunks);
  }

  get text() {
    return textOf(this.bytes);
  }

  writeHead(status, headers) {
    if (this.status) throw new Error("The head was written twice");
    Object.assign(this, { status, headers });
  }

  write(bytes) {
    if (this.ended) throw new Error("Bytes were written after the end");
    this.chunks.push(new Uint8Array(bytes));
  }

  end(bytes) {
    this.write(bytes);
    this.ended = true;
  }

  destroy() {
    this.destroyed = true;
  }
}

/** A responder with a recorder for its client. */
export function open(plan, { head = OK, ...options } = {}) {
  const { createResponder, completion } = wayBack(plan);
  const sink = new Recorder();
  return { sink, completion, responder: createResponder(head, sink, options) };
}

/** Pushes a whole body, overwriting each chunk afterwards. `seen` is what a client decodes of the answer. */
export async function answer(plan, chunks, { afterChunk, ...options } = {}) {
  const { sink, responder, completion } = open(plan, options);
  for (const chunk of chunks) {
    const copy = new Uint8Array(chunk);
    responder.push(copy);
    copy.fill(0);
    afterChunk?.(sink);
  }
  responder.end();
  const { status, headers, bytes, text } = sink;
  const response = { status, headers: new Headers(headers) };
  const seen = decodeChunks([bytes], { wire: plan.wire, response, thinkTags: false }).completion;
  return { sink, status, headers, bytes, text, seen, completion: await completion };
}
