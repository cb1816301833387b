// A request's bytes, which are kept until its answer starts so that another target can be tried.
import { headerOf } from "../answer/headers.js";
import { OpenExchange, openExchange } from "../gateway/exchange.js";
import type { UpstreamRequest } from "../gateway/upstream-request.js";
import type { Target } from "../model/request.js";
import { RequestError } from "../model/request-error.js";
import type { BodyMemory } from "./body-memory.js";
import type { Connection } from "./connection.js";
import type { GatewayLimits } from "./options.js";
import { Refusal } from "./refusal.js";

const NO_BYTES = new Uint8Array(0);

export class HeldRequest {
  private buffer: Uint8Array = NO_BYTES;
  private size = 0;
  private isReleased = false;
  private opened: OpenExchange | undefined;
  private isEdited = false;
  private isShared = false;

  constructor(
    private readonly connection: Connection,
    private readonly limits: GatewayLimits,
    private readonly memory: BodyMemory,
  ) {}

  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.size);
  }

  get exchange(): OpenExchange {
    const { path, headers } = this.connection;
    const limits = { requestBytes: this.limits.requestBytes };
    this.opened ??= openExchange(this.bytes, { path, headers, limits }) as OpenExchange;
    return this.opened;
  }

  async read(): Promise<void> {
    const { connection } = this;
    const encoding = headerOf(connection.headers, "content-encoding")?.trim().toLowerCase() || "identity";
    this.reserve(Number(headerOf(connection.headers, "content-length")) || 0);
    let timer: ReturnType<typeof setTimeout> | undefined;
    await new Promise<void>((resolve, reject) => {
      const giveUp = (): void => reject(new Refusal(408, "server", "slow_upload", "The body took too long to arrive"));
      const unreadable = (error: unknown): void =>
        reject(error instanceof Refusal ? error : new RequestError("The body is cut short, or not in its encoding"));
      timer = setTimeout(giveUp, this.limits.idleMs);
      connection.readBody(encoding === "identity" ? undefined : encoding, this.add).then(resolve, unreadable);
    }).finally(() => clearTimeout(timer));
  }

  /** The exchange for `onRequest`, which may keep it and read its bytes at any later time. */
  share(): OpenExchange {
    this.isShared = true;
    return this.exchange;
  }

  /** Takes what `onRequest` gave. */
  replace(edited: unknown): void {
    const { wire, stream } = this.exchange;
    if (!(edited instanceof OpenExchange) || edited.wire !== wire || edited.stream !== stream) {
      throw new TypeError("onRequest must give a Response, nothing, or an exchange with the same wire and stream");
    }
    this.isEdited = edited !== this.opened;
    this.opened = edited;
  }

  requestFor(target: Target): UpstreamRequest {
    const { exchange } = this;
    // What was read can be many times the size of its bytes, and few requests need it again.
    if (!this.isEdited) this.opened = undefined;
    return exchange.requestFor(target);
  }

  release(): void {
    this.memory.free(this.buffer, !this.isShared);
    this.buffer = NO_BYTES;
    this.opened = undefined;
    this.isReleased = true;
  }

  private readonly add = (chunk: Uint8Array): void => {
    if (this.isReleased) throw new Error("The request has ended");
    this.reserve(this.size + chunk.length);
    this.buffer.set(chunk, this.size);
    this.size += chunk.length;
  };

  private reserve(needed: number): void {
    const { buffer } = this;
    const { requestBytes } = this.limits;
    if (needed <= buffer.length) return;
    if (needed > requestBytes) {
      throw new Refusal(
        413,
        "invalid-request",
        "request_too_large",
        `The body is over the limit of ${requestBytes} bytes`,
      );
    }
    this.buffer = this.memory.grow(buffer, Math.min(Math.max(needed, 2 * buffer.length), requestBytes));
  }
}
