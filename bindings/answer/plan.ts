import type { ChatForm } from "../codec/answer/answer.js";
import type { Asked } from "../codec/answer/own-answers.js";
import type { Issuer } from "../envelope/seal.js";
import type { DecodeOptions } from "../model/options.js";
import type { ClientWire } from "../model/request.js";

/** Where an answer goes. A `ServerResponse` of `node:http` is one. */
export interface AnswerSink {
  writeHead(status: number, headers: Record<string, string>): unknown;
  write(bytes: Uint8Array): unknown;
  end(bytes: Uint8Array): unknown;
  /** Breaks the connection, to a client that has stopped reading or after a write has thrown. */
  destroy(): unknown;
  /** No keep-alive is written while this is set. */
  readonly writableNeedDrain?: boolean;
}

/** Synchronous. Dispose of it if the client hangs up. Once it has finished, further calls do nothing. */
export interface Responder extends Disposable {
  readonly finished: boolean;
  /**
   * Takes the upstream's next chunk. The sink may be given a view of it, so do not reuse its buffer. What the sink
   * throws comes out of here or of `end`, and ends the answer.
   */
  push(chunk: Uint8Array): void;
  /** The upstream's body has ended. */
  end(): void;
  /** The upstream's connection broke. */
  fail(reason: unknown): void;
}

export interface RespondOptions extends Pick<DecodeOptions, "thinkTags" | "reasoningTags" | "keepUnknown" | "limits"> {
  /** The longest that a client's stream may stay silent. Default 15,000. `Infinity` writes no keep-alives. */
  keepAliveMs?: number;
  /** How long the upstream is still read after the client has left, so that `completion` has its usage. Default 0. */
  drainMs?: number;
}

/** The form in which a client wants its answer, whichever upstream gives it. */
export interface AnswerForm extends ChatForm {
  readonly wire: ClientWire;
  readonly model: string | undefined;
  readonly stream: boolean;
  /** Whether its stream is one JSON array, as Gemini's is without `alt=sse`. */
  readonly jsonArray?: boolean | undefined;
}

/** All that answering needs to know of a request. It holds none of the request's bytes. */
export interface AnswerPlan extends AnswerForm, Asked {
  /** Whether the upstream has the client's wire, so that its own frames can be sent on. */
  readonly passed: boolean;
  /** The issuer to name in envelopes, if the client gets any. */
  readonly sealsAs: Issuer | undefined;
  readonly decode: Pick<DecodeOptions, "wire" | "provider" | "engine">;
  /** The request's token limit, if the host calls an answer finished although that limit cut it. */
  readonly outputLimit?: number | undefined;
  /** The upstream's key, which is blanked from its errors. */
  readonly secret?: string | undefined;
}
