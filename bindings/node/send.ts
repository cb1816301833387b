// Sends a request to an upstream, with undici or with the user's `fetch`.
import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { Readable, type Transform } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import type { Dispatcher } from "undici";
import { GRACE_MS } from "../decoder/chunks.js";
import type { Attempt } from "../server/attempt.js";
import type { Outgoing } from "../server/connection.js";
import { upstreamsBy } from "../server/fetch-upstream.js";
import { decompressor } from "./decompress.js";
import { Dispatchers, isStale } from "./dispatchers.js";
import type { Env } from "./proxy.js";
import { Relay, relayStream } from "./relay.js";

export type Send = (request: Outgoing, attempt: Attempt, client: ServerResponse) => void;
type Controller = Dispatcher.DispatchController;

/** Follows one request. Only `retry` can reach the request's bytes, so they are freed once the answer starts. */
class Handler implements Dispatcher.DispatchHandler {
  private controller: Controller | undefined;
  private relay: Relay | undefined;
  private decoded: Transform | undefined;
  private isComplete = false;

  constructor(
    private readonly attempt: Attempt,
    private readonly client: ServerResponse,
    private retry?: (() => void) | undefined,
  ) {
    attempt.onOver = (isAnswered) => {
      this.decoded?.destroy();
      if (this.isComplete) return;
      if (isAnswered) setTimeout(() => this.letGo(), GRACE_MS).unref();
      else this.letGo();
    };
  }

  onRequestStart(controller: Controller): void {
    this.controller = controller;
    if (this.attempt.isOver) this.letGo();
  }

  /** The first byte of an answer has come, so the upstream has taken the request. */
  onResponseStarted(): void {
    this.retry = undefined;
  }

  onResponseStart(controller: Controller, status: number, headers: IncomingHttpHeaders): void {
    if (status < 200) return;
    const { attempt, client } = this;
    this.decoded = decompressor(`${headers["content-encoding"]}`);
    this.decoded?.on("drain", () => controller.resume());
    if (this.decoded) relayStream(this.decoded, attempt, client);
    else this.relay = new Relay(controller, attempt, client);
    attempt.open({ status, headers });
  }

  onResponseData(controller: Controller, chunk: Buffer): void {
    if (this.relay) this.relay.write(chunk);
    else if (!this.attempt.isOver && !this.decoded?.write(chunk)) controller.pause();
  }

  onResponseEnd(): void {
    this.isComplete = true;
    (this.relay ?? this.decoded)?.end();
  }

  onResponseError(_: Controller, error: Error): void {
    this.isComplete = true;
    if (this.attempt.isOver) return;
    if (this.relay) this.relay.end(error);
    else if (this.decoded) this.decoded.end();
    else if (this.retry && isStale(error)) this.retry();
    else this.attempt.fail(error);
  }

  private letGo(): void {
    if (!this.isComplete) this.controller?.abort(new Error("The answer is over"));
  }
}

/** undici keeps a body until its answer has ended, so it is given one that is empty once it has been read. */
function* once(bodies: Uint8Array[]): Generator<Uint8Array> {
  yield* bodies.splice(0);
}

export function sendByHttp(env: Env, origins: readonly string[]): Send {
  const dispatchers = new Dispatchers(env, origins);
  return ({ url: address, headers, body }, attempt, client) => {
    const url = new URL(address);
    headers["accept-encoding"] = "identity";
    headers["content-length"] = `${body.length}`;
    headers["user-agent"] ??= "deltafold";
    const post = (dispatcher: Dispatcher, retry?: () => void): void => {
      const path = url.pathname + url.search;
      // undici's types leave out the iterables that it documents.
      const options = { origin: url.origin, path, method: "POST", headers, body: once([body]) as never, reset: !retry };
      dispatcher.dispatch(options, new Handler(attempt, client, retry));
    };
    post(dispatchers.shared(url), () => post(dispatchers.open(url)));
  };
}

async function relayFetched(
  pending: Promise<Response | undefined>,
  attempt: Attempt,
  client: ServerResponse,
): Promise<void> {
  try {
    const upstream = await pending;
    if (!upstream || attempt.isOver) return;
    const body = Readable.fromWeb((upstream.body ?? new Blob().stream()) as ReadableStream);
    attempt.onOver = (isAnswered) => setTimeout(() => body.destroy(), isAnswered ? GRACE_MS : 0).unref();
    attempt.open(upstream);
    relayStream(body, attempt, client);
  } catch (error) {
    attempt.fail(error);
  }
}

export function sendByFetch(send: typeof fetch): Send {
  const fetchUpstream = upstreamsBy(send);
  return (request, attempt, client) => void relayFetched(fetchUpstream(request, attempt), attempt, client);
}
