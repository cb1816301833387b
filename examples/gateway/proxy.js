// The metering proxy on `node:http`. It feeds a decoder directly, because web streams are slow on Node.
import http from "node:http";
import https from "node:https";
import { pipeline } from "node:stream";
import { createDecoder } from "deltafold";
import { forwardable, UNREACHABLE, upstreamUrl, usageLine } from "./common.js";

const headersOf = (message) => Object.fromEntries(forwardable(Object.entries(message.headers)));

export function createProxy({ upstream, log = console.log }) {
  return http.createServer((request, response) => {
    if (!/^\/(?![/\\])/.test(request.url)) {
      response.writeHead(400).end();
      return;
    }
    const url = upstreamUrl(upstream, request.url);
    const headers = { ...headersOf(request), "accept-encoding": "identity" };
    const outgoing = (url.protocol === "https:" ? https : http).request(url, { method: request.method, headers });
    request.pipe(outgoing);
    response.on("close", () => response.writableFinished || outgoing.destroy());

    const answerUnreachable = () => {
      if (response.headersSent) return;
      log(usageLine(url, 502, { status: response.destroyed ? "cancelled" : "failed" }));
      response.writeHead(502).end(UNREACHABLE);
    };
    // An upstream that switches protocols gives neither a response nor an error.
    outgoing.on("error", answerUnreachable).on("close", answerUnreachable);
    outgoing.on("response", (incoming) => {
      const status = incoming.statusCode;
      if (status < 200) return outgoing.destroy();
      const meter = createDecoder({ events: false, content: false, response: { status, headers: new Headers() } });
      response.writeHead(status, headersOf(incoming)).flushHeaders();
      // The pipeline gives the backpressure, and breaks either side when the other breaks.
      pipeline(incoming, response, (error) => {
        if (error?.code === "ERR_STREAM_PREMATURE_CLOSE") meter.cancel();
        else meter.end();
        log(usageLine(url, status, meter.completion()));
      });
      incoming.on("data", (chunk) => meter.push(chunk));
    });
  });
}
