// Runs `onRequest` for no longer than the client waits and the idle limit allows.
import { headerOf } from "../answer/headers.js";
import type { Connection } from "./connection.js";
import type { Serving } from "./failover.js";
import type { GatewayOptions } from "./options.js";
import { type Failure, Refusal } from "./refusal.js";

function headersOf({ headers }: Connection): Headers {
  if (headers instanceof Headers) return headers;
  return new Headers(Object.keys(headers).map((name): [string, string] => [name, headerOf(headers, name) ?? ""]));
}

/** `fetch` undoes a body's encoding but keeps the headers that describe it, and a client would trust them. */
function withTrueHeaders(response: Response): Response {
  if (!response.url) return response;
  const copy = new Response(response.body, response);
  for (const name of ["content-encoding", "content-length"]) copy.headers.delete(name);
  return copy;
}

/** Once a keep-alive has sent status 200, a hook's response can only be told as the stream's failure. */
async function asFailure(response: Response): Promise<Failure> {
  const recorded = { kind: "invalid-request", code: "refused" } as const;
  return { told: { ...recorded, status: Math.max(response.status, 400), message: await response.text() }, recorded };
}

function waitFor<Result>(
  work: Result | Promise<Result>,
  { reply, request, idleMs }: Serving,
): Promise<Result | undefined> {
  const { stream } = request.exchange;
  let timer: ReturnType<typeof setTimeout> | undefined;
  return new Promise<Result | undefined>((resolve, reject) => {
    const giveUp = (): void => reject(new Refusal(504, "server", "slow_hook", "The gateway's onRequest took too long"));
    timer = setTimeout(giveUp, idleMs);
    reply.attempt = {
      idle: () => stream && reply.writer.keepAlive(undefined),
      [Symbol.dispose]: () => resolve(undefined),
    };
    Promise.resolve(work).then(resolve, reject);
    if (reply.closed) resolve(undefined);
  }).finally(() => {
    clearTimeout(timer);
    reply.attempt = undefined;
  });
}

/** Gives the hook's answer, or nothing if the request is to go on or its client has left. */
export async function runHook(options: GatewayOptions, serving: Serving): Promise<Response | Failure | undefined> {
  const { connection, request } = serving;
  const given = await waitFor(options.onRequest?.(request.share(), { headers: headersOf(connection) }), serving);
  if (given instanceof Response) {
    if (given.bodyUsed || given.status === 0) throw new TypeError("onRequest must give a new Response with a status");
    return connection.status === undefined ? withTrueHeaders(given) : waitFor(asFailure(given), serving);
  }
  if (given) request.replace(given);
  return undefined;
}
