import { type Chunks, drainOrCancel, type Read, ReaderChunks } from "../decoder/chunks.js";
import type { AnswerSink, Responder } from "./responder.js";

/** nginx's status for a client that left. Nobody receives it, but a gateway may log it. */
const CLIENT_LEFT = 499;

/** Makes a `Response` of what a responder writes, and gives that responder the upstream's body as the client reads. */
class ResponseSink implements AnswerSink {
  private head: ResponseInit = {};
  /** Present once a streamed response has been handed over. */
  private controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  private isReading = false;
  /** Whether the latest chunk gave the client anything. If not, the next is read without being asked for. */
  private wrote = false;
  private clientLeft = false;
  private failure: unknown;
  private readonly responder: Responder;
  private readonly chunks: Chunks;

  constructor(
    upstream: Response,
    open: (sink: AnswerSink) => Responder,
    private readonly signal: AbortSignal | undefined,
    private readonly resolve: (response: Response) => void,
    private readonly reject: (error: unknown) => void,
  ) {
    if (typeof upstream?.status !== "number") throw new TypeError("respond takes the upstream's Response, awaited");
    this.chunks = new ReaderChunks((upstream.body ?? new Blob().stream()).getReader());
    try {
      this.responder = open(this);
    } catch (error) {
      this.chunks.cancel(error);
      throw error;
    }
    if (signal?.aborted) this.onAbort();
    else signal?.addEventListener("abort", this.onAbort);
    if (!this.controller) this.read();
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
      pull: () => this.read(),
      cancel: (reason) => this.hangUp(reason),
    };
    this.resolve(new Response(new ReadableStream(source, { highWaterMark: 0 }), this.head));
  }

  write(bytes: Uint8Array): void {
    if (!this.controller) this.flushHeaders();
    this.wrote = true;
    this.controller?.enqueue(bytes);
  }

  end(bytes: Uint8Array<ArrayBuffer>): void {
    const { controller } = this;
    if (this.clientLeft) return;
    this.signal?.removeEventListener("abort", this.onAbort);
    // A refusal whose body has stalled is answered while a read is pending.
    if (this.isReading) this.chunks.cancel();
    if (!controller) {
      this.resolve(new Response(bytes, this.head));
      return;
    }
    if (bytes.length > 0) controller.enqueue(bytes);
    controller.close();
  }

  destroy(): void {
    this.signal?.removeEventListener("abort", this.onAbort);
    this.controller?.error(this.failure);
  }

  private read(): void {
    if (this.isReading || this.responder.finished) return;
    this.isReading = true;
    this.chunks.next().then(this.onRead, this.onFailure);
  }

  private readonly onRead = ({ done, value }: Read): void => {
    const { responder } = this;
    this.isReading = this.wrote = false;
    try {
      if (done) responder.end();
      else responder.push(value as Uint8Array);
    } catch (error) {
      this.breakOff(error);
    }
    if (responder.finished && !done) drainOrCancel(this.chunks);
    else if (!this.wrote) this.read();
  };

  private readonly onFailure = (failure: unknown): void => {
    this.isReading = false;
    this.failure = failure;
    try {
      this.responder.fail(failure);
    } catch (error) {
      this.breakOff(error);
    }
  };

  /** The responder threw, as it does for a chunk that is not bytes, or for an answer too long to be one string. */
  private breakOff(error: unknown): void {
    this.hangUp(error);
    this.controller?.error(error);
    this.reject(error);
  }

  private readonly onAbort = (): void => {
    const reason: unknown = this.signal?.reason;
    this.hangUp(reason);
    if (this.controller) this.controller.error(reason);
    else this.resolve(new Response(null, { status: CLIENT_LEFT }));
  };

  private hangUp(reason: unknown): void {
    this.clientLeft = true;
    this.signal?.removeEventListener("abort", this.onAbort);
    this.responder[Symbol.dispose]();
    this.chunks.cancel(reason);
  }
}

export function respondWith(
  upstream: Response,
  open: (sink: AnswerSink) => Responder,
  signal: AbortSignal | undefined,
): Promise<Response> {
  return new Promise((resolve, reject) => new ResponseSink(upstream, open, signal, resolve, reject));
}
