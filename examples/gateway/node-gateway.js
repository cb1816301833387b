// The gateway on `node:http`. It pushes chunks to a responder, because web streams are slow on Node.
import http from "node:http";
import https from "node:https";
import { usageLine } from "./common.js";
import { route, unreachable } from "./route.js";

/** How long an upstream may stay open after its answer. Closing it sooner would cost a reusable connection. */
const GRACE_MS = 200;

async function send(response, answer, log) {
  log(answer.status, {});
  const body = await answer.text();
  response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(body);
}

/** No closure here can reach the request's bytes, so they are freed once they are sent. */
function relay(outgoing, response, wire, { createResponder, completion }, log) {
  let responder;
  response.on("close", () => {
    if (responder?.finished) {
      if (!outgoing.destroyed) setTimeout(() => outgoing.destroy(), GRACE_MS).unref();
      return;
    }
    responder?.[Symbol.dispose]();
    outgoing.destroy();
  });
  outgoing.on("error", (error) => responder?.fail(error));
  // An upstream that switches protocols gives neither a response nor an error.
  outgoing.on("close", () => {
    if (responder) return;
    if (response.destroyed) log(499, { status: "cancelled" });
    else send(response, unreachable(wire), log);
  });
  outgoing.on("response", (incoming) => {
    responder = createResponder(incoming, response);
    completion.then((result) => log(response.headersSent ? response.statusCode : 499, result));
    incoming.on("data", (chunk) => {
      responder.push(chunk);
      if (response.writableNeedDrain) incoming.pause();
    });
    response.on("drain", () => incoming.resume());
    incoming.on("end", () => responder.end());
    incoming.on("error", (error) => responder.fail(error));
  });
}

const loggerFor = (url, log) => (status, completion) => log(usageLine(url, status, completion));

export function createGateway({ log: write = console.log, ...settings }) {
  async function serve(request, response) {
    const url = new URL(request.url, "http://client.invalid");
    const log = loggerFor(url, write);
    const routed = await route(settings, { method: request.method, url, headers: request.headers, source: request });
    if (routed.response) return send(response, routed.response, log);
    if (response.destroyed) return log(499, { status: "cancelled" });
    const { wire, translation, address, headers } = routed;
    const outgoing = (address.startsWith("https:") ? https : http).request(address, { method: "POST", headers });
    relay(outgoing, response, wire, translation, log);
    outgoing.end(translation.body);
  }
  return http.createServer((request, response) =>
    serve(request, response).catch((error) => {
      // A client that hangs up while it sends its request is no fault of the gateway's.
      if (!response.destroyed) console.error(error);
      response.writeHead(error.code === "ERR_INVALID_URL" ? 400 : 500).end();
    }),
  );
}
