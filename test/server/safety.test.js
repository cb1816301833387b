import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { createListener } from "../../bindings/node/index.js";
import { createGateway } from "../../bindings/server/index.js";
import { serve } from "../support/loopback.js";
import {
  ask,
  CHAT,
  ENDS,
  fakeTimers,
  gatewayOn,
  hangs,
  httpFetch,
  KEY,
  MESSAGES,
  rawPost,
  refuses,
  says,
  starts,
  upstream,
} from "./support.js";

const sized = (bytes, letter = "x") => ask({ messages: [{ role: "user", content: letter.repeat(bytes) }] });
const POST = { method: "POST", body: JSON.stringify(ask()) };

describe.each(Object.keys(ENDS))("%s", (end) => {
  test.each([
    [undefined, { host: "localhost:1" }, 200],
    [undefined, { host: "[::1]:1" }, 200],
    [undefined, { origin: "null" }, 403],
    [undefined, { "sec-fetch-site": "cross-site" }, 403],
    [undefined, { host: "127.0.0.1.page.invalid" }, 403],
    [undefined, { "x-forwarded-for": "::1" }, 200],
    [undefined, { "x-forwarded-for": "127.0.0.1, 192.0.2.1" }, 403],
    [undefined, { "x-deltafold-via": Array(8).fill("0".repeat(16)).join() }, 508],
    ["", { host: "page.invalid" }, 403],
    [false, { host: "gateway.invalid" }, 200],
    ["token", {}, 401],
    ["token", { "x-api-key": "toke" }, 401],
    ["token", { "x-api-key": "tokens" }, 401],
    ["token", { "x-api-key": "token", origin: "https://page.invalid" }, 403],
    ["token", { "x-api-key": "token", host: "gateway.invalid" }, 200],
    ["token", { "x-goog-api-key": "token" }, 200],
    ["token\n", { authorization: "bearer token" }, 200],
  ])("with the token %j, answers %j with %d", async (clientToken, headers, status) => {
    const host = await upstream(says("Hi"));
    const { post } = await gatewayOn(end, host, { clientToken });
    expect([(await post(MESSAGES, ask(), headers)).status, host.seen.length]).toStrictEqual([
      status,
      status === 200 ? 1 : 0,
    ]);
  });

  test("wants the token on side routes too, but not on /health", async () => {
    const { post } = await gatewayOn(end, await upstream(hangs), { clientToken: "token" });
    const answers = await Promise.all(
      ["/v1/models", "/v1/models?key=token", "/health"].map((path) => post(path, null)),
    );
    expect(answers.map(({ status }) => status)).toStrictEqual([401, 200, 200]);
  });

  test("sends the host's key, and nothing of the client's", async () => {
    const host = await upstream(says("Hi"));
    const names = ["authorization", "x-api-key", "x-goog-api-key", "cookie", "x-forwarded-host", "x-deltafold-via"];
    const { post } = await gatewayOn(end, host);
    await post(`/prefix${CHAT}?key=private`, ask(), Object.fromEntries(names.map((name) => [name, "private"])));
    const [{ url, headers }] = host.seen;
    expect([url, headers.authorization]).toStrictEqual([CHAT, `Bearer ${KEY}`]);
    expect(JSON.stringify(headers)).not.toContain("private");
  });

  test("keeps the host's key from the client", async () => {
    const { post } = await gatewayOn(end, await upstream(refuses(401, `Bad key ${KEY}`, { "x-request-id": KEY })));
    const { status, headers, text } = await post(CHAT);
    expect([status, `${[...headers]}${text}`.includes(KEY)]).toStrictEqual([401, false]);
  });

  test("lets no model's name leave the API's path", async () => {
    const host = await upstream(says("Hi", "gemini"));
    const { post } = await gatewayOn(end, "custom:gemini", { env: { CUSTOM_BASE_URL: host.origin } });
    for (const model of ["..", "../../files?x=#", "//other.invalid/"]) await post(CHAT, ask({ model }));
    expect(host.seen.map(({ url }) => url)).toStrictEqual([
      "/v1beta/models/..%2F..%2Ffiles%3Fx%3D%23:streamGenerateContent?alt=sse",
      "/v1beta/models/%2F%2Fother.invalid%2F:streamGenerateContent?alt=sse",
    ]);
  });

  test.each([303, 307])("follows no redirect with status %d, and passes none on", async (given) => {
    const other = vi.fn((_, response) => says("Hi")(response));
    const location = await serve(other);
    const host = await upstream((response) => response.writeHead(given, { location }).end());
    const { status, headers } = await (await gatewayOn(end, host)).post(CHAT);
    expect([status, headers.get("location"), other.mock.calls.length]).toStrictEqual([502, null, 0]);
  });

  test("refuses a body on its Content-Length, before it has come", async () => {
    const { post } = await gatewayOn(end, await upstream(hangs));
    const { status, text } = await post(MESSAGES, new ReadableStream(), { "content-length": `${2 ** 26 + 1}` });
    expect([status, JSON.parse(text).error.type]).toStrictEqual([413, "request_too_large"]);
  });

  test("reads a compressed or chunked body, within the limit", async () => {
    const { post } = await gatewayOn(end, await upstream(says("Hi")), { limits: { requestBytes: 100_000 } });
    const [small, large] = [90_000, 5_000_000].map((bytes) => JSON.stringify(sized(bytes)));
    const gzip = { "content-encoding": "gzip" };
    const answers = [
      await post(MESSAGES, gzipSync(small), gzip),
      await post(MESSAGES, gzipSync(large), gzip),
      await post(MESSAGES, new Blob([small]).stream()),
      await post(MESSAGES, new Blob([large]).stream()),
      await post(MESSAGES, small, gzip),
      await post(MESSAGES, small, { "content-encoding": "constructor" }),
    ];
    expect(answers.map(({ status }) => status)).toStrictEqual([200, 413, 200, 413, 400, 415]);
  });

  test("gives up on an upload that stalls", async () => {
    const { post } = await gatewayOn(end, await upstream(hangs), { limits: { idleMs: 100 } });
    expect((await post(MESSAGES, new ReadableStream())).status).toBe(408);
  });

  test("holds only so many bytes, leaves room for small requests, and frees a body when its answer starts", async () => {
    let waiting;
    const host = await upstream((response) => (waiting = response), says("Hi"));
    const { open, post } = await gatewayOn(end, host, { limits: { heldBytes: 100_000 } });
    const first = open(MESSAGES, sized(40_000));
    await expect.poll(() => waiting).toBeDefined();
    const { status, headers } = await post(MESSAGES, sized(40_000));
    expect([status, headers.get("retry-after"), (await post()).status]).toStrictEqual([503, "1", 200]);
    starts("Hi", "hang")(waiting);
    const { body } = await first;
    expect((await post(MESSAGES, sized(40_000))).status).toBe(200);
    waiting.end();
    await text(body);
  });

  test("sends no part of an earlier request that was held in the same memory", async () => {
    const host = await upstream(says("Hi"));
    const { post } = await gatewayOn(end, host);
    const requests = [sized(90_000, "a"), sized(50_000, "b"), sized(95_000, "c"), sized(60_000, "d")];
    for (const request of requests) await post(CHAT, request);
    expect(host.seen.map(({ body }) => body.messages)).toStrictEqual(requests.map(({ messages }) => messages));
  });

  test("an exchange that a hook keeps still has its own text after later requests", async () => {
    const kept = [];
    const { post } = await gatewayOn(end, await upstream(says("Hi")), { onRequest: (each) => void kept.push(each) });
    for (const letter of "ab") await post(MESSAGES, sized(50_000, letter));
    const { messages } = JSON.parse(Buffer.from(kept[0].translate({ wire: "openai-chat" }).body));
    expect(messages).toStrictEqual(sized(50_000, "a").messages);
  });
});

test.each([1, 2])("a request that comes back through %d gateways is refused", async (count) => {
  const listeners = [];
  const records = [];
  const origins = await Promise.all(
    Array.from({ length: count }, (_, at) => serve((...both) => listeners[at](...both))),
  );
  for (const origin of origins.toReversed()) {
    listeners.push(
      createListener({
        routes: { "*": { wire: "openai-chat", origin } },
        onExchange: (record) => records.push(record),
      }),
    );
  }
  const { status, body } = await httpFetch(origins[0] + CHAT, POST);
  expect([status, await text(body)]).toStrictEqual([508, expect.stringContaining("came back")]);
  await expect.poll(() => records.length).toBe(count + 1);
});

test("without a token, a client on another machine is refused whatever Host it sends", async () => {
  const options = { routes: { "*": (await upstream(says("Hi"))).target } };
  const address = "192.0.2.1";
  const listener = createListener(options);
  const base = await serve((request, response) => {
    Object.defineProperty(request.socket, "remoteAddress", { value: address });
    listener(request, response);
  });
  const from = (runtime) => createGateway(options)(new Request(`http://localhost${CHAT}`, POST), runtime);
  const answers = [
    await httpFetch(base + CHAT, POST),
    await from({ remoteAddr: { hostname: address } }),
    await from({ requestIP: () => ({ address }) }),
  ];
  expect(answers.map(({ status }) => status)).toStrictEqual([403, 403, 403]);
});

test("a key that the caller's fetch quotes is blanked", async () => {
  const fetch = (_, { headers }) => Promise.reject(new Error(`Could not send ${headers.authorization}`));
  const { post, recorded } = await gatewayOn("createGateway", await upstream(hangs), { fetch });
  expect(JSON.stringify([await post(), await recorded()]).match(/Bearer [^"\\]+/g)).toStrictEqual(
    Array(3).fill("Bearer [redacted]"),
  );
});

test("a client that leaves in the middle of its upload is recorded once", async () => {
  const records = [];
  const base = await serve(
    createListener({ routes: { "*": (await upstream(hangs)).target }, onExchange: (record) => records.push(record) }),
  );
  const socket = connect(new URL(base).port, "127.0.0.1");
  socket.write(`POST ${CHAT} HTTP/1.1\r\nhost: localhost\r\nexpect: 100-continue\r\ncontent-length: 9\r\n\r\n{`);
  await once(socket, "data");
  socket.destroy();
  await expect.poll(() => records).toMatchObject([{ status: 499, outcome: "cancelled" }]);
});

test("a body that a framework has read is the operator's mistake", async () => {
  const options = { routes: { "*": (await upstream(hangs)).target } };
  const listener = createListener(options);
  const base = await serve((request, response) => text(request).then(() => listener(request, response)));
  const request = new Request(`http://localhost${CHAT}`, POST);
  await request.text();
  for (const { status, body } of [await httpFetch(base + CHAT, POST), await createGateway(options)(request)]) {
    expect([status, await text(body)]).toStrictEqual([500, expect.stringContaining("before any body parser")]);
  }
});

test("a pipelined request waits for its turn, so that none outlives its client", async () => {
  const host = await upstream(says("Hi"), hangs);
  const base = await serve(createListener({ routes: { "*": host.target } }));
  const socket = connect(new URL(base).port, "127.0.0.1");
  socket.write(rawPost(CHAT).repeat(3));
  await expect.poll(() => host.seen.length).toBeGreaterThan(1);
  socket.destroy();
  await Promise.all(host.seen.map(({ closed }) => closed));
  expect(host.seen).toHaveLength(2);
});

test.each([
  [
    "goes on with a refused upload",
    `POST ${CHAT} HTTP/1.1\r\nhost: localhost\r\ncontent-length: ${2 ** 30}\r\n\r\n{`,
    5000,
  ],
  ["takes nothing of a whole answer", rawPost(CHAT, { stream: false }), 300_000],
])("a client that %s is disconnected", async (_, sent, ms) => {
  const { target } = await upstream(says("x".repeat(20_000_000)));
  let listener;
  let response;
  const recorded = new Promise((onExchange) => {
    listener = createListener({ routes: { "*": target }, onExchange });
  });
  const base = await serve((...both) => {
    response = both[1];
    listener(...both);
  });
  fakeTimers("setTimeout", "clearTimeout");
  const socket = connect(new URL(base).port, "127.0.0.1").on("error", () => {});
  socket.write(sent);
  await recorded.then(setImmediate);
  expect(response.destroyed).toBe(false);
  vi.advanceTimersByTime(ms);
  expect(response.destroyed).toBe(true);
  socket.destroy();
});
