import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { describe, expect, test, vi } from "vitest";
import { createGatewayHandler } from "../../examples/gateway/fetch-gateway.js";
import { createGateway } from "../../examples/gateway/node-gateway.js";
import { settingsFrom } from "../../examples/gateway/settings.js";
import { syntheticChunks } from "../support/bodies.js";
import { SERVER, startGateway } from "../support/gateway-server.js";
import { listen, sendChunks, serve } from "../support/loopback.js";
import { runNode } from "../support/run.js";

const chunks = syntheticChunks("openai-chat");
const BODY = JSON.stringify({ model: "c", max_tokens: 9, stream: true, messages: [{ role: "user", content: "Hi" }] });
const post = (headers, body = BODY) => ["/v1/messages?beta=true", { method: "POST", headers, body }];
const ENV = { UPSTREAM_WIRE: "openai-chat", UPSTREAM_MODEL: "m", UPSTREAM_KEY: "secret" };
const FORMS = {
  "node:http": async (settings) => {
    const base = await listen(createGateway(settings));
    return (path, init) => fetch(base + path, init);
  },
  "a fetch handler": (settings) => (path, init) =>
    createGatewayHandler(settings)(new Request(`http://127.0.0.1${path}`, init)),
};

describe.each(Object.keys(FORMS))("the gateway as %s", (form) => {
  async function start(handler = (_, response) => sendChunks(response, chunks), env = {}) {
    const [lines, seen] = [[], []];
    const upstream = await serve((request, response) => {
      seen.push(request);
      handler(request, response);
    });
    const settings = settingsFrom({ ...ENV, UPSTREAM: upstream, ...env }, "127.0.0.1");
    const send = await FORMS[form]({ ...settings, log: (line) => lines.push(JSON.parse(line)) });
    return { send, seen, logged: (line) => vi.waitFor(() => expect(lines).toMatchObject([line]), 5000) };
  }

  test("sends its own key and not the client's, and logs the usage", async () => {
    const { send, seen, logged } = await start();
    expect(await (await send(...post({ "x-api-key": "mine" }))).text()).toContain("message_stop");
    const [{ url, headers }] = seen;
    expect([url, headers.authorization, headers["x-api-key"]]).toStrictEqual([
      "/v1/chat/completions",
      "Bearer secret",
      undefined,
    ]);
    await logged({ path: "/v1/messages", http: 200, status: "complete", usage: { inputTokens: 21, outputTokens: 34 } });
  });

  test.each([
    [{ "x-api-key": "token" }, 200],
    [{ authorization: "Bearer token" }, 200],
    [{ "x-api-key": "toke" }, 401],
    [{}, 401],
    [{ "x-api-key": "token", origin: "https://page.invalid" }, 403],
  ])("with a client token, answers %j with %d", async (headers, status) => {
    const { send, seen } = await start(undefined, { CLIENT_TOKEN: "token" });
    const response = await send(...post(headers));
    await response.text();
    expect([response.status, seen.length]).toStrictEqual([status, status === 200 ? 1 : 0]);
  });

  test("lends its key to no web page", async () => {
    const { send, seen } = await start();
    const response = await send(...post({ origin: "null", "content-type": "text/plain" }));
    expect([response.status, (await response.json()).error.type, seen]).toStrictEqual([403, "permission_error", []]);
  });

  test("answers the side routes and bad requests by itself", async () => {
    const { send, seen } = await start();
    const answer = async (...request) => {
      const response = await send(...request);
      return [response.status, await response.json()];
    };
    const counting = { method: "POST", body: "x".repeat(400) };
    expect(await answer("/v1/messages/count_tokens", counting)).toStrictEqual([200, { input_tokens: 100 }]);
    expect(await answer("/v1beta/models/m:countTokens", counting)).toStrictEqual([200, { totalTokens: 100 }]);
    expect(await answer("/v1/models")).toMatchObject([200, { object: "list", data: [{ id: "m" }] }]);
    expect(await answer("/v1beta/models")).toMatchObject([200, { models: [{ name: "models/m" }] }]);
    expect(await answer("/v1/embeddings", counting)).toMatchObject([404, { error: { type: "invalid_request_error" } }]);
    expect(await answer(...post({}, "{"))).toMatchObject([400, { type: "error" }]);
    expect(await answer(...post({}, Buffer.alloc(65 * 2 ** 20)))).toMatchObject([
      413,
      { error: { type: "request_too_large" } },
    ]);
    expect(seen).toStrictEqual([]);
  });

  test.each([
    [429, (_, response) => response.writeHead(429, { "retry-after": "3" }).end("{}")],
    [502, (request) => request.destroy()],
    [502, (_, response) => response.writeHead(101, { connection: "upgrade", upgrade: "other" }).end()],
  ])("answers and logs %d", async (http, handler) => {
    const { send, logged } = await start(handler);
    const response = await send(...post());
    expect([response.status, (await response.json()).type]).toStrictEqual([http, "error"]);
    await logged({ http });
  });

  test("ends the upstream when the client hangs up", async () => {
    let closed;
    const { send, logged } = await start((_, response) => {
      closed = once(response, "close");
      sendChunks(response, chunks.slice(0, 4), "hang");
    });
    await (await send(...post())).body.cancel();
    await closed;
    await logged({ status: "cancelled" });
  });

  test("lets go of an upstream that stays open after its answer", async () => {
    let closed;
    const { send } = await start((_, response) => {
      closed = once(response, "close");
      sendChunks(response, chunks, "hang");
    });
    expect(await (await send(...post())).text()).toContain("message_stop");
    await closed;
  });

  test("writes an error event when the upstream's connection is reset", async () => {
    const { send } = await start((_, response) => sendChunks(response, chunks.slice(0, 4), "reset"));
    expect(await (await send(...post())).text()).toContain("event: error");
  });
});

test("the server refuses a request for another name, and tells a WebSocket to fall back", async () => {
  const base = await startGateway(await serve((_, response) => sendChunks(response, chunks)), {
    wire: "ollama",
    model: "m",
  });
  const statusOf = async (headers) => {
    const [response] = await once(httpRequest(`${base}/v1/responses`, { headers, agent: false }).end(), "response");
    return response.resume().statusCode;
  };
  expect(await statusOf({ host: "page.invalid" })).toBe(403);
  expect(await statusOf({ connection: "upgrade", upgrade: "websocket" })).toBe(426);
  expect(await statusOf({ connection: "upgrade", upgrade: "h2c" })).toBe(404);
});

test.each([
  [{ HOST: "0.0.0.0" }, "Set CLIENT_TOKEN"],
  [{ UPSTREAM_WIRE: "" }, "Set UPSTREAM_WIRE"],
  [{ UPSTREAM: "example.invalid" }, "Set UPSTREAM to"],
  [{ UPSTREAM: "http://127.0.0.1:1/?version=1" }, "Set UPSTREAM to"],
  [{ UPSTREAM: "http://127.0.0.1:1 " }, "Set UPSTREAM to"],
  [{ CLIENT_TOKEN: "token\r" }, "CLIENT_TOKEN has white space"],
])("the server does not start with %j", async (env, message) => {
  const { code, stderr } = await runNode([SERVER], {
    env: { ...ENV, UPSTREAM: "http://127.0.0.1:1", PORT: "0", ...env },
  });
  expect([code, stderr]).toStrictEqual([2, expect.stringContaining(message)]);
});

test("the server says so in one line when its port is taken", async () => {
  const upstream = await serve(() => {});
  const { code, stderr } = await runNode([SERVER], { env: { UPSTREAM: upstream, PORT: new URL(upstream).port } });
  expect([code, stderr]).toStrictEqual([2, expect.stringMatching(/^listen EADDRINUSE.*\n$/)]);
});
