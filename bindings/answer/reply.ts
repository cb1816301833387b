import type { ClientError } from "../codec/answer/client-error.js";
import { OutputBuffer } from "../codec/answer/output-buffer.js";
import type { StreamWriter } from "../codec/answer/stream-writer.js";
import { decodeUtf8, encodeUtf8 } from "../util/utf8.js";
import { CLIENTS } from "../wires/clients.js";
import { errorAnswer } from "./error-response.js";
import { IdleTimer } from "./idle-timer.js";
import type { AnswerForm, AnswerSink } from "./plan.js";

const KEEP_ALIVE_MS = 15_000;
/** A client that takes nothing for this long has left. Clients give a silent server as long. */
const STALL_MS = 300_000;
/** Bytes that are written sooner reach the client in one read with those before them. */
const LAST_CHUNK_DELAY_MS = 50;
const NO_BYTES = new Uint8Array(0);
const SSE_EVENT = /(?:event:[^\n]*\n)?data:([^\n]*)\n\r?\n/g;

/** The upstream's answer that is being read for a reply. Disposing of it says that the client has left. */
export interface Attempt extends Disposable {
  /** The client has had nothing for a keep-alive's period. */
  idle(): void;
}

/**
 * The client's side of an exchange: its status, its keep-alives and its end. The keep-alive clock starts when it is
 * made. Any number of attempts may fail on it, one after another, as long as none has written content.
 */
export class Reply implements Disposable {
  /** Set once it has ended, or its client has left. */
  closed = false;
  attempt: Attempt | undefined;
  /** What the client was told, if it was a failure. */
  failure: ClientError | undefined;
  /** The upstream's headers that go out with status 200. */
  headers: Record<string, string> = {};
  readonly output = new OutputBuffer();
  readonly writer: StreamWriter;
  private headSent = false;
  private arrayOpened = false;
  private readonly timer: IdleTimer;
  private lastChunkTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly form: AnswerForm,
    private readonly sink: AnswerSink,
    private readonly keepAliveMs = KEEP_ALIVE_MS,
  ) {
    if (!(keepAliveMs > 0)) throw new RangeError(`keepAliveMs must be more than 0, got ${keepAliveMs}`);
    this.writer = new CLIENTS[form.wire].StreamWriter(this.output, form);
    this.timer = new IdleTimer(Math.min(keepAliveMs, STALL_MS), (idleMs) => this.fromTimer(() => this.idle(idleMs)));
  }

  /** Whether the client has yet to take what it was sent, so that the upstream may not be being read. */
  get isBehind(): boolean {
    return this.sink.writableNeedDrain === true;
  }

  /** Sends whole events of a stream: by default, those that the writer has written. */
  write(bytes = this.output.take()): void {
    if (bytes.length === 0 || this.closed) return;
    if (!this.headSent) this.sendStreamHead();
    this.timer.reset();
    this.sink.write(this.form.jsonArray ? this.asElements(bytes) : bytes);
  }

  /** Sends what the writer has written, and ends the stream. */
  end(): void {
    this.write();
    if (this.close()) this.sink.end(this.form.jsonArray ? encodeUtf8("]") : NO_BYTES);
  }

  /** Answers with one JSON text. */
  send(bytes: Uint8Array, status = 200, headers = this.headers): void {
    if (!this.close()) return;
    this.sink.writeHead(status, {
      ...headers,
      "content-type": "application/json",
      "content-length": `${bytes.length}`,
    });
    this.sink.end(bytes);
  }

  /** Ends with an HTTP error if nothing has been sent, and otherwise with the wire's failure event. */
  fail(error: ClientError): void {
    this.failure = error;
    const { wire, jsonArray } = this.form;
    const { status, headers, json } = errorAnswer(error, wire);
    this.write();
    if (!this.headSent) {
      this.send(encodeUtf8(json), status, headers);
      return;
    }
    this.writer.fail(error);
    if (jsonArray || !CLIENTS[wire].error.repeatsBare) {
      this.end();
      return;
    }
    this.write();
    if (!this.close()) return;
    this.lastChunkTimer = setTimeout(() => this.fromTimer(() => this.sink.end(encodeUtf8(json))), LAST_CHUNK_DELAY_MS);
  }

  /** The client has left. */
  [Symbol.dispose](): void {
    const { attempt } = this;
    this.attempt = undefined;
    this.close();
    clearTimeout(this.lastChunkTimer);
    attempt?.[Symbol.dispose]();
  }

  /** Returns whether it was open. */
  private close(): boolean {
    const wasOpen = !this.closed;
    this.closed = true;
    this.timer.stop();
    return wasOpen;
  }

  private idle(idleMs: number): void {
    if (this.isBehind) {
      if (idleMs >= STALL_MS) this.breakOff();
    } else if (idleMs >= this.keepAliveMs) {
      this.attempt?.idle();
      // That may have ended the attempt.
      if (!this.attempt && !this.closed && this.form.stream) this.writer.keepAlive(undefined);
      this.write();
    }
  }

  /** Runs a timer's work. Nobody could catch what the sink throws there. */
  fromTimer(work: () => void): void {
    try {
      work();
    } catch {
      this.breakOff();
    }
  }

  private breakOff(): void {
    this[Symbol.dispose]();
    try {
      this.sink.destroy();
    } catch {
      // A sink that cannot even be destroyed is past telling.
    }
  }

  private sendStreamHead(): void {
    this.headSent = true;
    const type = this.form.jsonArray ? "application/json" : "text/event-stream";
    this.sink.writeHead(200, {
      ...this.headers,
      "content-type": type,
      "cache-control": "no-cache",
      "x-accel-buffering": "no",
    });
  }

  private asElements(events: Uint8Array): Uint8Array {
    const elements = decodeUtf8(events).replace(SSE_EVENT, (_, data: string) => {
      const separator = this.arrayOpened ? ",\r\n" : "[";
      this.arrayOpened = true;
      return `${separator}${data.trim()}\n`;
    });
    return encodeUtf8(elements);
  }
}
