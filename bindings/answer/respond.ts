import { type Chunks, drainOrCancel, type Read } from "../decoder/chunks.js";
import type { AnswerForm, AnswerSink } from "./plan.js";
import { Reply } from "./reply.js";
import type { AnswerResponder } from "./responder.js";

/** nginx's status for a client that left. Nobody receives it, but a gateway may log it. */
export const CLIENT_LEFT = 499;
/** A body that has no reader by now may have been dropped. The upstream is read ahead, so that its answer can end. */
const READ_AHEAD_AFTER_MS = 100;
const READ_AHEAD_BYTES = 2 ** 20;

type Reader = Pick<AnswerResponder, "push" | "end" | "fail" | "awaitsEnd">;

/** Makes a `Response` of what its reply writes, and gives a responder the upstream's body as the client reads. */
export class ResponseSink implements AnswerSink {
  readonly response: Promise<Response>;
  readonly reply: Reply;
  private resolve!: (response: Response) => void;
  private reject!: (error: unknown) => void;
  head: ResponseInit = {};
  /** Present once a streamed response has been handed over. */
  private controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  /** The upstream that is being read. */
  private source: { chunks: Chunks; responder: Reader; isReading: boolean } | undefined;
  /** Whether the client has been given something since it last asked. If not, the next chunk is read unasked. */
  private wrote = false;
  private aheadBytes = 0;
  private isOver = false;
  private leavingReason: unknown;
  private readerTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    form: AnswerForm,
    keepAliveMs: number | undefined,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.response = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
    this.reply = new Reply(form, this, keepAliveMs);
    try {
      if (signal?.aborted) this.onAbort();
      else signal?.addEventListener("abort", this.onAbort);
    } catch (error) {
      this.reply[Symbol.dispose]();
      throw error;
    }
  }

  get writableNeedDrain(): boolean {
    return (this.controller?.desiredSize ?? 0) < 0;
  }

  /** Reads an upstream's body into the responder that `open` makes, until `onFinish`. The one before must have finished. */
  readFrom(chunks: Chunks, open: (reply: Reply, onFinish: () => void) => Reader): void {
    let isFinished = false;
    const stopReading = (): void => {
      isFinished = true;
      const hasEnded = this.source?.chunks === chunks && !this.source.isReading && !this.reply.closed;
      this.source = undefined;
      if (hasEnded) drainOrCancel(chunks);
      else chunks.cancel(this.leavingReason);
    };
    try {
      const responder = open(this.reply, stopReading);
      if (!isFinished) this.source = { chunks, responder, isReading: false };
      this.read();
    } catch (error) {
      this.breakOff(error);
      stopReading();
    }
  }

  writeHead(status: number, headers: Record<string, string>): void {
    this.head = { status, headers };
  }

  write(bytes: Uint8Array): void {
    if (!this.controller) this.handOver();
    this.wrote = true;
    if (this.aheadBytes > 0) this.aheadBytes -= bytes.length;
    this.controller?.enqueue(bytes);
  }

  end(bytes: Uint8Array<ArrayBuffer>): void {
    const { controller } = this;
    this.stopWatching();
    if (!controller) {
      this.resolve(new Response(bytes, this.head));
      return;
    }
    if (bytes.length > 0) controller.enqueue(bytes);
    controller.close();
  }

  destroy(): void {
    this.breakOff(new Error("The answer was not read"));
  }

  private handOver(): void {
    const source: UnderlyingDefaultSource<Uint8Array> = {
      start: (controller) => {
        this.controller = controller;
      },
      pull: () => {
        this.wrote = false;
        this.aheadBytes = 0;
        this.read();
      },
      cancel: (reason) => this.hangUp(reason),
    };
    const body = new ReadableStream(source, { highWaterMark: 0 });
    this.resolve(new Response(body, this.head));
    this.readerTimer = setTimeout(() => {
      if (body.locked) return;
      this.aheadBytes = READ_AHEAD_BYTES;
      this.read();
    }, READ_AHEAD_AFTER_MS);
  }

  private read(): void {
    const { source } = this;
    if (!source || source.isReading) return;
    source.isReading = true;
    source.chunks.next().then(
      ({ done, value }: Read) => this.take(source, done ? "end" : "push", value),
      (failure) => this.take(source, "fail", failure),
    );
  }

  private take(source: NonNullable<ResponseSink["source"]>, method: "push" | "end" | "fail", value: unknown): void {
    if (source !== this.source) return;
    // A body that has ended needs no draining.
    source.isReading = method !== "push";
    try {
      source.responder[method](value as Uint8Array);
    } catch (error) {
      this.breakOff(error);
    }
    if (!this.wrote || this.aheadBytes > 0 || this.isOver || source.responder.awaitsEnd) this.read();
  }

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
    this.leavingReason = reason;
    this.stopWatching();
    this.reply[Symbol.dispose]();
    // A responder that drains has not finished yet.
    this.read();
  }

  private stopWatching(): void {
    this.isOver = true;
    clearTimeout(this.readerTimer);
    this.signal?.removeEventListener("abort", this.onAbort);
  }
}
