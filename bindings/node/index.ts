/// <reference lib="esnext.disposable" preserve="true" />
/// <reference types="node" preserve="true" />

import type { IncomingMessage, ServerResponse } from "node:http";
import type { GatewayOptions } from "../server/options.js";
import { Router } from "../server/router.js";
import { inTurn } from "./in-turn.js";
import { NodeConnection } from "./node-connection.js";
import { sendByFetch, sendByHttp } from "./send.js";

export type { AttemptRecord, ExchangeRecord, GatewayLimits, GatewayOptions, Targets } from "../server/options.js";

/**
 * A gateway as a listener for `node:http`, or for Express ahead of any body parser. It reaches upstreams through
 * `HTTPS_PROXY` or `HTTP_PROXY`, unless they are on loopback or in `NO_PROXY`. Throws a `TypeError` that names the cure
 * for a wrong route or a missing key.
 */
export function createListener(options: GatewayOptions): (request: IncomingMessage, response: ServerResponse) => void {
  const router = new Router(options);
  const send = options.fetch ? sendByFetch(options.fetch) : sendByHttp(options.env ?? process.env, router.origins);
  return inTurn((request, response) => {
    const connection = new NodeConnection(request, response, send);
    router.serve(connection).then(() => connection.close());
  });
}
