import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import { buffer, text } from "node:stream/consumers";
import { expect, onTestFinished, vi } from "vitest";
import { createListener } from "../../bindings/node/index.js";
import { createGateway } from "../../bindings/server/index.js";
import { syntheticChunks } from "../support/bodies.js";
import { listen, sendChunks, serve } from "../support/loopback.js";

export const KEY = "sk-upstream-0123456789abcdef";
export const CHAT = "/v1/chat/completions";
export const MESSAGES = "/v1/messages";

export const ask = (more) => ({
  model: "mine",
  max_tokens: 99,
  stream: true,
  messages: [{ role: "user", content: "Hello" }],
  ...more,
});

export function rawPost(path, more) {
  const body = JSON.stringify(ask(more));
  return `POST ${path} HTTP/1.1\r\nhost: localhost\r\ncontent-length: ${body.length}\r\n\r\n${body}`;
}

/** Until the test ends. */
export function fakeTimers(...toFake) {
  vi.useFakeTimers({ toFake });
  onTestFinished(() => vi.useRealTimers());
}

export const chunksOf = (words, wire = "openai-chat") => syntheticChunks(wire, { text: [words] });

/** Answers for `upstream`. */
export const says = (words, wire) => (response) => sendChunks(response, chunksOf(words, wire));
export const starts = (words, ending) => (response) => sendChunks(response, chunksOf(words).slice(0, 2), ending);
export const refuses = (status, message, headers) => (response) =>
  response.writeHead(status, headers).end(JSON.stringify({ error: { message } }));
export const hangs = () => {};

/** A Chat host that gives these answers in turn, and the last from then on. It is its own target. */
export async function upstream(...answers) {
  const seen = [];
  const origin = await serve(async (request, response) => {
    const { url, headers, socket } = request;
    const closed = once(response, "close");
    const body = JSON.parse(await buffer(request));
    seen.push({ url, headers, socket, body, closed });
    answers[Math.min(seen.length, answers.length) - 1](response, body);
  });
  return { seen, origin, target: { wire: "openai-chat", model: "theirs", origin, key: KEY } };
}

/** As `fetch`, but it sends any header. */
export async function httpFetch(url, { body, ...init }) {
  const outgoing = httpRequest(url, { ...init, agent: false }).on("error", () => {});
  if (body instanceof ReadableStream) {
    outgoing.flushHeaders();
    body.pipeTo(new WritableStream({ write: (chunk) => outgoing.write(chunk), close: () => outgoing.end() }));
  } else {
    outgoing.end(body);
  }
  const [incoming] = await once(outgoing, "response");
  return { status: incoming.statusCode, headers: new Headers(incoming.headers), body: incoming };
}

const onNode = (more) => async (options) => {
  const base = await listen(createServer(createListener({ ...more, ...options })));
  return (path, init) => httpFetch(base + path, init);
};

/** Each way to serve a gateway, as a function that sends it a request. */
export const ENDS = {
  createListener: onNode(),
  "createListener with a fetch": onNode({ fetch }),
  createGateway(options) {
    const gateway = createGateway(options);
    return (path, init) => gateway(new Request(`http://127.0.0.1${path}`, { ...init, duplex: "half" }));
  },
};

/** `targets` are those of the route `*`. */
export async function gatewayOn(end, targets, options) {
  const records = [];
  const routes = { "*": [targets].flat().map((each) => each?.target ?? each) };
  const send = await ENDS[end]({ routes, env: {}, onExchange: (record) => records.push(record), ...options });
  const open = (path, body, init) => {
    const isJson = body?.constructor === Object;
    return send(path, { method: body ? "POST" : "GET", body: isJson ? JSON.stringify(body) : body, ...init });
  };
  return {
    open,
    async post(path = MESSAGES, body = ask(), headers = {}) {
      const response = await open(path, body, { headers });
      return {
        status: response.status,
        headers: response.headers,
        text: response.body ? await text(response.body) : "",
      };
    },
    async recorded(count = 1) {
      await vi.waitFor(() => expect(records).toHaveLength(count), 10_000);
      return records;
    },
  };
}
