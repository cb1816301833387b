import type { Completion } from "../model/completion.js";
import type { DecodeOptions } from "../model/options.js";
import type { ClientWire } from "../model/request.js";

/** Where an answer goes. A `ServerResponse` of `node:http` is one. */
export interface AnswerSink {
  writeHead(status: number, headers: Record<string, string>): unknown;
  flushHeaders(): unknown;
  write(bytes: Uint8Array): unknown;
  end(bytes: Uint8Array): unknown;
  /** Breaks the connection. An answer that passes as it came has no other way to say that its upstream broke. */
  destroy(): unknown;
  /** No keep-alive is written while this is set. */
  readonly writableNeedDrain?: boolean;
}

/** Synchronous. Dispose of it if the client hangs up. Once it has finished, further calls do nothing. */
export interface Responder extends Disposable {
  readonly finished: boolean;
  push(chunk: Uint8Array): void;
  /** The upstream's body has ended. */
  end(): void;
  /** The upstream's connection broke. */
  fail(reason: unknown): void;
}

/** All that answering needs to know of a request. It holds none of the request's bytes. */
export interface AnswerPlan {
  readonly wire: ClientWire;
  readonly stream: boolean;
  readonly usageChunk: boolean;
  /** Whether the request stayed on its wire, so that its answer can pass as it comes. */
  readonly passed: boolean;
  readonly decode: DecodeOptions;
  readonly onCompletion: (completion: Completion) => void;
}
