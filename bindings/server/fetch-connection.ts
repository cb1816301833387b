// A request and its answer on web streams.
import type { AnswerForm } from "../answer/plan.js";
import type { Reply } from "../answer/reply.js";
import { CLIENT_LEFT, ResponseSink } from "../answer/respond.js";
import { ignore, ReaderChunks } from "../decoder/chunks.js";
import type { Attempt } from "./attempt.js";
import type { Connection, Outgoing } from "./connection.js";
import type { FetchUpstream } from "./fetch-upstream.js";
import { bodyTaken, unknownEncoding } from "./refusal.js";

function decompressor(encoding: string): DecompressionStream {
  try {
    return new DecompressionStream((encoding === "br" ? "brotli" : encoding.replace(/^x-/, "")) as CompressionFormat);
  } catch {
    throw unknownEncoding();
  }
}

export class FetchConnection implements Connection {
  readonly method: string;
  readonly path: string;
  readonly headers: Headers;
  readonly host: string;
  readonly response: Promise<Response>;
  private resolve!: (response: Response) => void;
  private sink: ResponseSink | undefined;
  private ownStatus: number | undefined;

  constructor(
    private readonly request: Request,
    readonly peer: string | undefined,
    private readonly fetchUpstream: FetchUpstream,
  ) {
    const { pathname, search, host } = new URL(request.url);
    this.method = request.method;
    this.path = pathname + search;
    this.headers = request.headers;
    this.host = request.headers.get("host") ?? host;
    this.response = new Promise((resolve) => {
      this.resolve = resolve;
    });
  }

  get status(): number | undefined {
    return this.ownStatus ?? this.sink?.head.status;
  }

  get hasLeft(): boolean {
    return this.request.signal.aborted || this.sink?.reply.closed === true;
  }

  async readBody(encoding: string | undefined, take: (chunk: Uint8Array) => void): Promise<void> {
    const { body, bodyUsed } = this.request;
    if (bodyUsed) throw bodyTaken();
    if (!body) return;
    const reader = (encoding ? body.pipeThrough(decompressor(encoding)) : body).getReader();
    try {
      for (let read = await reader.read(); !read.done; read = await reader.read()) take(read.value);
    } finally {
      // Cancelling would close the connection, on some runtimes, before the refusal is sent.
      reader.releaseLock();
    }
  }

  respond(response: Response): void {
    this.sink?.reply[Symbol.dispose]();
    this.ownStatus = response.status;
    this.resolve(response);
  }

  openReply(form: AnswerForm, keepAliveMs: number | undefined): Reply {
    this.sink = new ResponseSink(form, keepAliveMs, this.request.signal);
    this.sink.response.then(this.resolve, ignore);
    return this.sink.reply;
  }

  send(request: Outgoing, attempt: Attempt): void {
    this.relay(this.fetchUpstream(request, attempt), attempt);
  }

  /** A client that has left is given no response, but the runtime waits for one. */
  close(): void {
    if (this.status === undefined) this.resolve(new Response(null, { status: CLIENT_LEFT }));
  }

  private async relay(pending: Promise<Response | undefined>, attempt: Attempt): Promise<void> {
    try {
      const upstream = await pending;
      if (!upstream || attempt.isOver) return;
      const chunks = new ReaderChunks((upstream.body ?? new Blob().stream()).getReader());
      this.sink?.readFrom(chunks, (_, onFinish) => {
        attempt.onOver = onFinish;
        attempt.open(upstream);
        return attempt;
      });
    } catch (error) {
      attempt.fail(error);
    }
  }
}
