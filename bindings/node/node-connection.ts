// A request and its answer on `node:http`, which costs far less than web streams do on Node.
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadableStream } from "node:stream/web";
import type { AnswerForm } from "../answer/plan.js";
import { Reply } from "../answer/reply.js";
import type { Attempt } from "../server/attempt.js";
import type { Connection, Outgoing } from "../server/connection.js";
import { bodyTaken, unknownEncoding } from "../server/refusal.js";
import { decompressor } from "./decompress.js";
import type { Send } from "./send.js";

/** How long the rest of a refused upload is discarded. Closing under it would lose the client its refusal. */
const LINGER_MS = 5000;
/** How long a client has to take the rest of an answer that has ended. */
const FLUSH_MS = 300_000;

export class NodeConnection implements Connection {
  readonly method: string;
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly host: string;
  readonly peer: string | undefined;
  private reply: Reply | undefined;

  constructor(
    private readonly request: IncomingMessage,
    private readonly response: ServerResponse,
    private readonly sendUpstream: Send,
  ) {
    this.method = request.method ?? "";
    this.path = request.url ?? "";
    this.headers = request.headers;
    this.host = request.headers.host ?? "";
    this.peer = request.socket.remoteAddress;
  }

  get status(): number | undefined {
    return this.response.headersSent ? this.response.statusCode : undefined;
  }

  get hasLeft(): boolean {
    return this.response.destroyed || this.request.socket.destroyed;
  }

  async readBody(encoding: string | undefined, take: (chunk: Uint8Array) => void): Promise<void> {
    const { request } = this;
    if (request.readableEnded) throw bodyTaken();
    const decoded = encoding ? decompressor(encoding) : undefined;
    if (encoding && !decoded) throw unknownEncoding();
    const body: Readable = decoded ? request.pipe(decoded) : request;
    await new Promise((resolve, reject) => {
      const stop = (error: unknown): void => {
        body.off("data", onData);
        request.unpipe();
        decoded?.destroy();
        reject(error);
      };
      const onData = (chunk: Uint8Array): void => {
        try {
          take(chunk);
        } catch (error) {
          stop(error);
        }
      };
      body.on("data", onData).on("end", resolve).on("error", stop);
      if (decoded) request.on("error", stop);
    });
  }

  async respond(answer: Response): Promise<void> {
    const { request, response } = this;
    this.reply?.[Symbol.dispose]();
    try {
      for (const [name, value] of answer.headers) {
        if (!/^(content-length|transfer-encoding)$/.test(name)) response.appendHeader(name, value);
      }
      if (request.complete && answer.body) {
        await pipeline(Readable.fromWeb(answer.body as ReadableStream), response.writeHead(answer.status));
      } else {
        this.answerEarly(answer.status, new Uint8Array(await answer.arrayBuffer()));
      }
    } catch {
      response.destroy();
    }
  }

  /** Its length lets the client read the whole answer while the rest of the request is discarded. */
  private answerEarly(status: number, body: Uint8Array): void {
    const { request, response } = this;
    response.writeHead(status, { "content-length": body.length }).write(body);
    if (request.complete || response.destroyed) {
      response.end();
      return;
    }
    this.breakOffAfter(LINGER_MS);
    request.on("end", () => response.end()).resume();
  }

  openReply(form: AnswerForm, keepAliveMs: number | undefined): Reply {
    const reply = new Reply(form, this.response, keepAliveMs);
    if (this.hasLeft) reply[Symbol.dispose]();
    else this.response.on("close", () => reply[Symbol.dispose]());
    this.reply = reply;
    return reply;
  }

  send(request: Outgoing, attempt: Attempt): void {
    this.sendUpstream(request, attempt, this.response);
  }

  /** Node would keep the unsent bytes, and the connection, for as long as the client stays. */
  close(): void {
    if (!this.response.writableFinished && !this.hasLeft) this.breakOffAfter(FLUSH_MS);
  }

  private breakOffAfter(ms: number): void {
    const timer = setTimeout(() => this.response.destroy(), ms);
    this.response.on("close", () => clearTimeout(timer));
  }
}
