/// <reference lib="esnext.disposable" preserve="true" />

import { FetchConnection } from "./fetch-connection.js";
import { upstreamsBy } from "./fetch-upstream.js";
import type { GatewayOptions } from "./options.js";
import { Router } from "./router.js";

export type { AttemptRecord, ExchangeRecord, GatewayLimits, GatewayOptions, Targets } from "./options.js";

/** What runtimes pass beside a request: Deno's connection, Bun's server, and a Worker's context. */
interface Runtime {
  remoteAddr?: { hostname?: string };
  requestIP?(request: Request): { address: string } | null;
  waitUntil?(work: Promise<unknown>): void;
}

/**
 * A gateway as a `fetch` handler, for Bun, Deno, Workers, Hono and Next. Pass on the runtime's further arguments: they
 * tell the client's address, and keep a Worker alive until `onExchange` has run. Throws a `TypeError` that names the
 * cure for a wrong route or a missing key.
 */
export function createGateway(options: GatewayOptions): (request: Request, ...runtime: unknown[]) => Promise<Response> {
  const router = new Router(options);
  const fetchUpstream = upstreamsBy(options.fetch ?? ((url, init) => fetch(url, init)));
  return (request, ...runtime) => {
    const [server, context] = runtime as (Runtime | undefined)[];
    const peer = server?.remoteAddr?.hostname ?? server?.requestIP?.(request)?.address;
    const connection = new FetchConnection(request, peer, fetchUpstream);
    const served = router.serve(connection).then(() => connection.close());
    context?.waitUntil?.(served);
    return connection.response;
  };
}
