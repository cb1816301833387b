// Sends a request to an upstream, and reads its answer no faster than the client takes it.
import type { ClientRequest, IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { GRACE_MS } from "../decoder/chunks.js";
import type { Attempt } from "../server/attempt.js";
import type { Outgoing } from "../server/connection.js";
import { upstreamsBy } from "../server/fetch-upstream.js";
import { Agents } from "./agents.js";
import { decompressor } from "./decompress.js";
import type { Env } from "./proxy.js";

export type Send = (request: Outgoing, attempt: Attempt, client: ServerResponse) => void;

/** The chunks of one read from the socket go on together, so that they cost one write. */
function relay(body: Readable, attempt: Attempt, client: ServerResponse): void {
  let chunks: Buffer[] = [];
  const flush = (): void => {
    if (chunks.length === 0) return;
    const bytes = chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
    chunks = [];
    attempt.push(bytes);
    if (!client.writableNeedDrain || attempt.isOver) return;
    body.pause();
    client.once("drain", () => body.resume());
  };
  body.on("data", (chunk: Buffer) => {
    if (chunks.push(chunk) === 1) process.nextTick(flush);
  });
  body.on("end", () => {
    flush();
    attempt.end();
  });
  body.on("error", (error) => {
    // What was read while the client was behind is still in the stream's buffer.
    while (body.readableLength > 0 && body.read());
    flush();
    attempt.fail(error);
  });
}

function decoded(incoming: IncomingMessage): Readable {
  const encoding = incoming.headers["content-encoding"];
  const body = encoding ? decompressor(encoding) : undefined;
  if (!body) return incoming;
  incoming.on("error", () => body.end());
  return incoming.pipe(body);
}

/** No closure here can reach the request's bytes, so they are freed once the answer starts. */
function follow(outgoing: ClientRequest, attempt: Attempt, client: ServerResponse, retry?: () => void): void {
  let body: Readable | undefined;
  let failure: NodeJS.ErrnoException | undefined;
  const letGo = (): void => {
    outgoing.destroy();
    body?.destroy();
  };
  attempt.onOver = (isAnswered) => {
    if (isAnswered) setTimeout(() => body?.readableEnded || letGo(), GRACE_MS).unref();
    else letGo();
  };
  outgoing.on("response", (incoming) => {
    retry = undefined;
    body = decoded(incoming);
    attempt.open({ status: incoming.statusCode ?? 0, headers: incoming.headers });
    relay(body, attempt, client);
  });
  outgoing.on("error", (error) => {
    failure = error;
  });
  // An upstream that switches protocols gives neither a response nor an error.
  outgoing.on("close", () => {
    if (body || attempt.isOver) return;
    if (retry && (failure?.code === "ECONNRESET" || failure?.code === "EPIPE")) retry();
    else attempt.fail(failure ?? new Error("it closed the connection"));
  });
}

export function sendByHttp(env: Env, origins: readonly string[]): Send {
  const agents = new Agents(env, origins);
  return ({ url, headers, body }, attempt, client) => {
    headers["accept-encoding"] = "identity";
    headers["user-agent"] ??= "deltafold";
    const post = (mayReuse: boolean): void => {
      const outgoing = agents.post(url, headers, mayReuse);
      // The upstream may have closed an idle socket just as it was taken.
      follow(outgoing, attempt, client, outgoing.reusedSocket ? () => post(false) : undefined);
      outgoing.end(body);
    };
    post(true);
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
    relay(body, attempt, client);
  } catch (error) {
    attempt.fail(error);
  }
}

export function sendByFetch(send: typeof fetch): Send {
  const fetchUpstream = upstreamsBy(send);
  return (request, attempt, client) => void relayFetched(fetchUpstream(request, attempt), attempt, client);
}
