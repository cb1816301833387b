import { type Chunks, drainOrCancel, ReaderChunks } from "../decoder/chunks.js";
import type { AnswerSink, Responder } from "./responder.js";

/** nginx's status for a client that left. Nobody receives it, but a gateway may log it. */
const CLIENT_LEFT = 499;

/** Makes a `Response` of what a responder writes, and gives that responder the upstream's body as the client reads. */
class ResponseSink implements AnswerSink {
  private head: ResponseInit = { status: CLIENT_LEFT };
  /** Present once a streamed response has been handed over. */
  private controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  private resume: (() => void) | undefined;
  private failure: unknown;
  private clientLeft = false;
  private readonly responder: Responder;
  private readonly chunks: Chunks | undefined;

  constructor(
    upstream: Response,
    open: (sink: AnswerSink) => Responder,
    private readonly resolve: (response: Response) => void,
  ) {
    this.chunks = upstream.body ? new ReaderChunks(upstream.body.getReader()) : undefined;
    try {
      this.responder = open(this);
    } catch (error) {
      this.chunks?.cancel(error);
      throw error;
    }
  }

  get writableNeedDrain(): boolean {
    return (this.controller?.desiredSize ?? 0) < 0;
  }

  writeHead(status: number, headers: Record<string, string>): void {
    this.head = { status, headers };
  }

  flushHeaders(): void {
    const source: UnderlyingDefaultSource<Uint8Array> = {
      start: (controller) => {
        this.controller = controller;
      },
      pull: () => this.resume?.(),
      cancel: (reason) => this.hangUp(reason),
    };
    this.resolve(new Response(new ReadableStream(source, { highWaterMark: 0 }), this.head));
  }

  write(bytes: Uint8Array): void {
    if (!this.controller) this.flushHeaders();
    this.controller?.enqueue(bytes);
  }

  end(bytes: Uint8Array<ArrayBuffer>): void {
    const { controller } = this;
    if (this.clientLeft) return;
    if (!controller) {
      this.resolve(new Response(bytes, this.head));
      // A refusal whose body has stalled is answered while a read is pending.
      if (this.head.status !== 200) this.chunks?.cancel();
      return;
    }
    if (bytes.length > 0) controller.enqueue(bytes);
    controller.close();
  }

  destroy(): void {
    this.controller?.error(this.failure);
  }

  async pump(signal: AbortSignal | undefined): Promise<void> {
    const { responder, chunks } = this;
    const abort = (): void => {
      if (responder.finished) return;
      this.hangUp(signal?.reason);
      if (this.controller) this.controller.error(signal?.reason);
      else this.resolve(new Response(null, { status: CLIENT_LEFT }));
    };
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    try {
      while (!responder.finished) {
        if (this.writableNeedDrain)
          await new Promise<void>((resume) => {
            this.resume = resume;
          });
        const read = await chunks?.next();
        if (!read || read.done) return responder.end();
        responder.push(read.value as Uint8Array);
      }
      if (chunks) drainOrCancel(chunks);
    } catch (error) {
      this.failure = error;
      responder.fail(error);
      chunks?.cancel(error);
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  }

  private hangUp(reason: unknown): void {
    this.clientLeft = true;
    this.responder[Symbol.dispose]();
    this.chunks?.cancel(reason);
    this.resume?.();
  }
}

export function respondWith(
  upstream: Response,
  open: (sink: AnswerSink) => Responder,
  signal: AbortSignal | undefined,
): Promise<Response> {
  return new Promise((resolve, reject) => {
    new ResponseSink(upstream, open, resolve).pump(signal).catch(reject);
  });
}
