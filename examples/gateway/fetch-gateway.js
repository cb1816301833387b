// The gateway as a `fetch` handler, for Workers, Deno and Bun.
import { usageLine } from "./common.js";
import { route, unreachable } from "./route.js";

const logWhenDone = (log, url, status, completion) => completion.then((result) => log(usageLine(url, status, result)));

export function createGatewayHandler({ log = console.log, ...settings }) {
  return async ({ method, url: href, headers, body: source, signal }, _env, context) => {
    const url = new URL(href);
    const answerItself = (response) => {
      log(usageLine(url, response.status, {}));
      return response;
    };
    const routed = await route(settings, { method, url, headers, source });
    if (routed.response) return answerItself(routed.response);

    const { body, respond, completion } = routed.translation;
    const request = { method, headers: routed.headers, body, signal, redirect: "manual" };
    const upstream = await fetch(routed.address, request).catch(() => undefined);
    if (!upstream) return answerItself(signal.aborted ? new Response(null, { status: 499 }) : unreachable(routed.wire));
    const response = await respond(upstream, { signal });
    const logged = logWhenDone(log, url, response.status, completion);
    context?.waitUntil?.(logged);
    return response;
  };
}
