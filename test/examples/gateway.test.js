import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { runLoad } from "../../bench/gateway/load.js";
import { upstreamUrl } from "../../examples/gateway/common.js";
import { createHandler } from "../../examples/gateway/handler.js";
import { createProxy } from "../../examples/gateway/proxy.js";
import { concat, syntheticChunks } from "../support/bodies.js";
import { listen, sendChunks, serve } from "../support/loopback.js";

const chunks = syntheticChunks("anthropic");
const FORMS = {
  "node:http": async (options) => {
    const base = await listen(createProxy(options));
    return (path, init) => fetch(base + path, init);
  },
  "a fetch handler": (options) => (path, init) => createHandler(options)(new Request(`http://127.0.0.1${path}`, init)),
};

describe.each(Object.keys(FORMS))("the proxy as %s", (form) => {
  async function start(handler) {
    const lines = [];
    const send = await FORMS[form]({
      upstream: `${await serve(handler)}/base`,
      log: (line) => lines.push(JSON.parse(line)),
    });
    return { send, logged: (line) => vi.waitFor(() => expect(lines).toMatchObject([line]), 5000) };
  }

  test("forwards both ways untouched, and logs one usage line", async () => {
    let seen;
    const { send, logged } = await start(async (request, response) => {
      seen = [request.url, request.headers["x-api-key"], await text(request)];
      sendChunks(response, chunks);
    });
    const response = await send("/v1/messages?key=secret", {
      method: "POST",
      headers: { "x-api-key": "k" },
      body: "{}",
    });
    expect(new Uint8Array(await response.arrayBuffer())).toStrictEqual(concat(chunks));
    expect(seen).toStrictEqual(["/base/v1/messages?key=secret", "k", "{}"]);
    await logged({
      path: "/base/v1/messages",
      http: 200,
      status: "complete",
      usage: { inputTokens: 21, outputTokens: 34 },
    });
  });

  test("cancels the upstream when the client hangs up", async () => {
    let closed;
    const { send, logged } = await start((_, response) => {
      closed = once(response, "close");
      sendChunks(response, chunks.slice(0, 4), "hang");
    });
    const reader = (await send("/")).body.getReader();
    await reader.read();
    await reader.cancel();
    await closed;
    await logged({ status: "cancelled", usage: { inputTokens: 21 } });
  });

  test("breaks the client's stream when the upstream's breaks", async () => {
    const { send, logged } = await start((_, response) => sendChunks(response, chunks.slice(0, 4), "reset"));
    await expect((await send("/")).text()).rejects.toThrow();
    await logged({ status: expect.stringMatching(/truncated|failed/) });
  });

  test.each([
    [429, (_, response) => response.writeHead(429).end("{}")],
    [204, (_, response) => response.writeHead(204).end()],
    [502, (request) => request.destroy()],
  ])("answers and logs %d", async (http, handler) => {
    const { send, logged } = await start(handler);
    const response = await send("/");
    await response.text();
    expect(response.status).toBe(http);
    await logged({ http });
  });

  test("holds the upstream back for a client that does not read", async () => {
    let written = 0;
    const comment = Buffer.from(`:${"x".repeat(65_533)}\n\n`);
    const { send } = await start(async (_, response) => {
      while (++written < 4000) if (!response.write(comment)) await once(response, "drain");
    });
    const response = await send("/");
    await new Promise((resolve) => setTimeout(resolve, 1000));
    expect(written).toBeLessThan(1000);
    await response.body.cancel();
  });
});

test.each(["099 Odd", "101 Switching Protocols\r\nconnection: upgrade\r\nupgrade: other"])(
  "the proxy answers 502 to an upstream that says %j",
  async (status) => {
    const upstream = await serve(({ socket }) => socket.write(`HTTP/1.1 ${status}\r\n\r\n`));
    expect((await fetch(await listen(createProxy({ upstream, log: () => {} })))).status).toBe(502);
  },
);

test("a request cannot leave the upstream's host or base path", () => {
  const urls = ["//other.invalid/a", "http://other.invalid/a", "/../a"].map(
    (path) => `${upstreamUrl("http://127.0.0.1/base", path)}`,
  );
  expect(urls).toStrictEqual(Array(3).fill("http://127.0.0.1/base/a"));
});

test("the server listens on loopback by default", async () => {
  const env = { UPSTREAM: await serve((_, response) => sendChunks(response, chunks)), PORT: "0" };
  const child = spawn(process.execPath, ["examples/gateway/server.js"], { env });
  onTestFinished(() => child.kill());
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(await once(child.stderr, "data"));
  await (await fetch(url)).text();
  expect(JSON.parse(await once(child.stdout, "data")).status).toBe("complete");
});

test("1,000 streams at once, with slow clients and hang-ups, are neither mixed up nor left open", async () => {
  expect(await runLoad({ streams: 1000, deltas: 20 })).toMatchObject({
    peakOpen: 1000,
    outcomes: { complete: 800, cancelled: 100, truncated: 100 },
    faults: [],
  });
});
