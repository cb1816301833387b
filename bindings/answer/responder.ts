import type { Issuer } from "../envelope/seal.js";
import type { Completion } from "../model/completion.js";
import type { DecodeOptions } from "../model/options.js";
import type { ClientWire } from "../model/request.js";
import type { ClientView } from "./client-view.js";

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

export interface RespondOptions extends Pick<DecodeOptions, "thinkTags" | "reasoningTags" | "keepUnknown" | "limits"> {
  /** The longest that a client's stream may stay silent. Default 15,000. `Infinity` writes no keep-alives. */
  keepAliveMs?: number;
}

/** All that answering needs to know of a request. It holds none of the request's bytes. */
export interface AnswerPlan extends Omit<ClientView, "sealer"> {
  readonly wire: ClientWire;
  readonly stream: boolean;
  readonly usageChunk: boolean;
  /** Whether the request stayed on its wire, so that its answer can pass as it comes. */
  readonly passed: boolean;
  /** The issuer to name in envelopes, if the client gets any. */
  readonly sealsAs: Issuer | undefined;
  readonly decode: Pick<DecodeOptions, "wire" | "provider" | "engine">;
}

/** Where one answer and its completion go. */
export interface Destination {
  readonly wire: ClientWire;
  readonly sink: AnswerSink;
  readonly report: (completion: Completion) => void;
}
