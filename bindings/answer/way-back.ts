import { ReaderChunks } from "../decoder/chunks.js";
import type { Completion } from "../model/completion.js";
import { messageOf } from "../model/stream-error.js";
import { type NodeUpstreamHead, toUpstreamHead, type UpstreamHead } from "./headers.js";
import type { AnswerPlan, AnswerSink, Responder, RespondOptions } from "./plan.js";
import { Reply } from "./reply.js";
import { ResponseSink } from "./respond.js";
import { AnswerResponder } from "./responder.js";

/** How one upstream's answer reaches the client. Its functions need no `this`. */
export interface WayBack {
  /**
   * Gives the client's answer: for a stream, at the first content or when the first keep-alive is due. `signal` tells
   * of a client that hangs up before it has a body to cancel, and the status is then 499.
   */
  respond(upstream: Response, options?: RespondOptions & { signal?: AbortSignal }): Promise<Response>;
  /** The same without web streams: it writes the client's answer to `sink` as the upstream's chunks are pushed. */
  createResponder(upstream: UpstreamHead | NodeUpstreamHead, sink: AnswerSink, options?: RespondOptions): Responder;
  /**
   * The upstream's message. It resolves, and never rejects, once the first answer has ended, either side has hung up,
   * or `respond` has rejected.
   */
  readonly completion: Promise<Completion>;
}

/** It stands apart from the request's translation so that its closures share no scope with the bytes of a request. */
export function wayBack(plan: AnswerPlan): WayBack {
  let settle!: (completion: Completion) => void;
  const completion = new Promise<Completion>((resolve) => {
    settle = resolve;
  });
  const giveUp = (error: unknown): never => {
    const message = `The answer could not be read: ${messageOf(error)}`;
    settle({
      version: 1,
      status: "failed",
      choice: [],
      unknown: [],
      errors: [{ fatal: true, code: "transport", message }],
    });
    throw error;
  };
  const open = (upstream: UpstreamHead | NodeUpstreamHead, reply: Reply, options: RespondOptions, report = settle) =>
    new AnswerResponder(plan, toUpstreamHead(upstream), { reply, failsOver: false, report }, options);
  return {
    completion,
    async respond(upstream, options = {}) {
      let chunks: ReaderChunks | undefined;
      try {
        if (typeof upstream?.status !== "number") throw new TypeError("respond takes the upstream's Response, awaited");
        chunks = new ReaderChunks((upstream.body ?? new Blob().stream()).getReader());
        const sink = new ResponseSink(plan, options.keepAliveMs, options.signal);
        sink.readFrom(chunks, (reply, stopReading) =>
          open(upstream, reply, options, (result) => {
            settle(result);
            stopReading();
          }),
        );
        return await sink.response;
      } catch (error) {
        chunks?.cancel(error);
        return giveUp(error);
      }
    },
    createResponder(upstream, sink, options = {}) {
      let reply: Reply | undefined;
      try {
        reply = new Reply(plan, sink, options.keepAliveMs);
        return open(upstream, reply, options);
      } catch (error) {
        reply?.[Symbol.dispose]();
        return giveUp(error);
      }
    },
  };
}
