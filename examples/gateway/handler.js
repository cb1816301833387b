// The metering proxy as a `fetch` handler, for Workers, Deno and Bun.
import { tap } from "deltafold/gateway";
import { forwardable, UNREACHABLE, upstreamUrl, usageLine } from "./common.js";

export function createHandler({ upstream, log = console.log }) {
  return async (request, _env, context) => {
    const url = upstreamUrl(upstream, request.url);
    const { method, body, signal } = request;
    const headers = [...forwardable(request.headers), ["accept-encoding", "identity"]];
    let response;
    try {
      response = await fetch(url, { method, headers, body, signal, duplex: "half", redirect: "manual" });
    } catch {
      log(usageLine(url, 502, { status: signal.aborted ? "cancelled" : "failed" }));
      return new Response(UNREACHABLE, { status: 502 });
    }

    const { status } = response;
    const meter = tap({ response, content: false });
    const logged = meter.completion.then((completion) => log(usageLine(url, status, completion)));
    context?.waitUntil(logged);
    if (!response.body) await meter.writable.close();
    // `fetch` has already undone any compression that the upstream insisted on.
    const passed = forwardable(response.headers).filter(([name]) => !/^content-(encoding|length)$/.test(name));
    return new Response(response.body?.pipeThrough(meter), { status, headers: passed });
  };
}
