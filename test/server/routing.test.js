import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { createGateway } from "../../bindings/server/index.js";
import { Routes } from "../../bindings/server/routes.js";
import { serve } from "../support/loopback.js";
import { ask, CHAT, ENDS, gatewayOn, hangs, KEY, MESSAGES, refuses, says, starts, upstream } from "./support.js";

const read = (response) => response.text().then(() => response);

describe.each(Object.keys(ENDS))("%s", (end) => {
  test("takes the most specific route, in whatever order they are given", async () => {
    const host = await upstream(says("Hi"));
    const routes = {
      "*": "custom/any",
      "a*": "custom/a",
      "a.b*": "custom/prefix",
      "a.b": "custom/exact",
      "*-own": "custom",
    };
    const { post } = await gatewayOn(end, [], { routes, env: { CUSTOM_BASE_URL: host.origin } });
    for (const model of ["z", "axb", "a.b", "a.bc", "a/my-own"]) await post(CHAT, ask({ model }));
    expect(host.seen.map(({ body }) => body.model)).toStrictEqual(["any", "a", "exact", "prefix", "a/my-own"]);
  });

  test("answers a model with no route, and bad requests, in the client's form", async () => {
    const host = await upstream(says("Hi"));
    const { post, recorded } = await gatewayOn(end, [], { routes: { small: host.target } });
    const answers = [await post(), await post(MESSAGES, "{"), await post("/v1/embeddings"), await post(MESSAGES, null)];
    expect(answers.map(({ status, text }) => [status, JSON.parse(text)])).toMatchObject([
      [404, { type: "error", error: { message: 'No route matches the model "mine". The routes are small' } }],
      [400, { type: "error" }],
      [404, { error: { type: "invalid_request_error" } }],
      [404, { type: "error" }],
    ]);
    expect((await recorded(4)).map(({ status }) => status)).toStrictEqual([404, 400, 404, 404]);
    expect(host.seen).toStrictEqual([]);
  });

  test("answers the side routes by itself", async () => {
    const { target } = await upstream(hangs);
    const { post } = await gatewayOn(end, [], { routes: { small: target, "the*": target } });
    const answer = async (...request) => JSON.parse((await post(...request)).text);
    expect(await answer("/v1/models", null)).toMatchObject({ data: [{ id: "small" }, { id: "theirs" }] });
    expect(await answer("/v1/models/the%2Fb+c%", null)).toMatchObject({ id: "the/b+c%", object: "model" });
    expect(await answer("/v1/models/small", null, { "anthropic-version": "1" })).toMatchObject({ type: "model" });
    expect(await answer("/v1beta/models/small", null)).toMatchObject({ name: "models/small" });
    expect((await post("/v1/models/other", null)).status).toBe(404);

    const [data, words] = ["A".repeat(2 ** 20), "x".repeat(400)];
    const image = { type: "image", source: { type: "base64", media_type: "image/png", data } };
    const contents = [{ parts: [{ text: words }] }];
    const about = (count) => expect.toSatisfy((tokens) => Math.abs(tokens - count) < 10);
    expect([
      await answer("/v1/messages/count_tokens?beta=true", { messages: [{ role: "user", content: [image] }] }),
      await answer("/v1/responses/input_tokens", { input: words }),
      await answer("/v1beta/models/m:countTokens", { contents }),
      await answer("/v1beta/models/m:countTokens", { generateContentRequest: { model: "models/m", contents } }),
      await answer("/v1/messages/count_tokens", "{"),
    ]).toMatchObject([
      { input_tokens: about(1600) },
      { input_tokens: about(100) },
      { totalTokens: about(100) },
      { totalTokens: about(100) },
      { type: "error" },
    ]);
  });

  test("records each attempt, the usage and the changes, and no content or key", async () => {
    const [first, second] = [await upstream(refuses(500, `Hello to ${KEY}`)), await upstream(says("Good day"))];
    const { post, recorded } = await gatewayOn(end, [first, second]);
    await post("/health", null);
    await post(`${MESSAGES}?key=the-clients-own`, ask({ top_k: 3 }));
    const [record] = await recorded();
    expect(record).toMatchObject({
      path: MESSAGES,
      wire: "anthropic",
      model: "mine",
      status: 200,
      outcome: "complete",
      attempts: [
        { model: "theirs", status: 500, outcome: "failed", error: { kind: "server" } },
        { model: "theirs", status: 200, outcome: "complete" },
      ],
      usage: { inputTokens: 21, outputTokens: 34 },
      changes: [{ kind: "dropped", what: "setting" }],
      firstContentMs: expect.toSatisfy((ms) => ms <= record.totalMs),
    });
    expect(JSON.stringify(record)).not.toMatch(/Hello|Good day|sk-up|clients-own/);
  });

  test.each([
    ["before the upstream's head", hangs, 499],
    ["in the middle of the answer", starts("Hi", "hang"), 200],
  ])("ends the upstream, tries no other and makes one record when the client leaves %s", async (_, answer, status) => {
    const [first, second] = [await upstream(answer), await upstream(says("Hi"))];
    const { open, recorded } = await gatewayOn(end, [first, second]);
    const controller = new AbortController();
    const opened = open(MESSAGES, ask(), { signal: controller.signal }).catch(() => {});
    await (status === 200 ? opened : expect.poll(() => first.seen.length).toBe(1));
    controller.abort();
    await Promise.all([opened, first.seen[0].closed, sleep(50)]);
    expect(await recorded()).toMatchObject([{ status, outcome: "cancelled", attempts: [{ outcome: "cancelled" }] }]);
    expect(second.seen).toStrictEqual([]);
  });

  test("sends what onRequest edited to every target, and answers with what it refused", async () => {
    const [first, second] = [await upstream(refuses(503, "Busy")), await upstream(says("Hi"))];
    const onRequest = async (exchange, { headers }) =>
      headers.get("x-team") === "a"
        ? exchange.edit({ text: () => "[redacted]" })
        : new Response("No", { status: 402, headers: { "x-why": "team" } });
    const { post, recorded } = await gatewayOn(end, [first, second], { onRequest });
    await post(MESSAGES, ask(), { "x-team": "a" });
    const { status, headers, text } = await post();
    expect([status, headers.get("x-why"), text]).toStrictEqual([402, "team", "No"]);
    expect([...first.seen, ...second.seen].map(({ body }) => body.messages[0].content)).toStrictEqual(
      Array(2).fill("[redacted]"),
    );
    expect((await recorded(2))[1]).toMatchObject({ status: 402, outcome: "failed", attempts: [] });
  });

  test.each([
    ["throws", () => Promise.reject(new Error("The vault is at 10.0.0.1")), "The vault"],
    ["throws what has no text", () => Promise.reject(Object.create(null)), "no message"],
    ["gives a response that has been read", () => read(new Response("No", { status: 403 })), "a new Response"],
    ["gives a response that cannot be sent", () => Response.error(), "with a status"],
    ["gives something else", () => "yes", "onRequest must give"],
  ])("sends nothing on, and tells only the record, if onRequest %s", async (_, onRequest, words) => {
    const host = await upstream(says("Hi"));
    const { post, recorded } = await gatewayOn(end, host, { onRequest });
    const { status, text } = await post();
    expect([status, text.includes(words), host.seen]).toStrictEqual([500, false, []]);
    expect((await recorded())[0].error.message).toContain(words);
  });

  test("gives up on an onRequest that hangs, and sends nothing on", async () => {
    const host = await upstream(says("Hi"));
    const { post, recorded } = await gatewayOn(end, host, {
      onRequest: () => new Promise(hangs),
      limits: { idleMs: 50 },
    });
    expect([(await post()).status, await recorded(), host.seen]).toMatchObject([504, [{ outcome: "failed" }], []]);
  });

  test("makes a record when the client leaves while onRequest hangs", async () => {
    const controller = new AbortController();
    const onRequest = () => new Promise(() => controller.abort());
    const { open, recorded } = await gatewayOn(end, await upstream(hangs), { onRequest });
    await open(MESSAGES, ask(), { signal: controller.signal }).catch(() => {});
    expect(await recorded()).toMatchObject([{ status: 499, outcome: "cancelled", attempts: [] }]);
  });

  test("streams the response that onRequest gives", async () => {
    const { readable, writable } = new TransformStream();
    const writer = writable.getWriter();
    writer.write(Buffer.from("Hi"));
    const { open } = await gatewayOn(end, await upstream(hangs), { onRequest: () => new Response(readable) });
    const answer = await open(MESSAGES, ask());
    writer.close();
    expect(await text(answer.body)).toBe("Hi");
  });

  test("does not call a response compressed that onRequest fetched", async () => {
    const cache = await serve((_, response) => response.setHeader("content-encoding", "gzip").end(gzipSync("Hi")));
    const { post } = await gatewayOn(end, await upstream(hangs), { onRequest: () => fetch(cache) });
    const { headers, text } = await post();
    expect([headers.get("content-encoding"), text]).toStrictEqual([null, "Hi"]);
  });

  test("goes on serving when onExchange throws", async () => {
    const onExchange = () => Promise.reject(new Error("The disk is full"));
    const { post } = await gatewayOn(end, await upstream(says("Hi")), { onExchange });
    expect([(await post()).status, (await post()).status]).toStrictEqual([200, 200]);
  });
});

test.each([
  ["vertex", "gemini-2.5-pro", "publishers/anthropic/", "publishers/google/"],
  ["azure", "gpt-5.2", "r.services.ai.azure.com/anthropic/", "r.openai.azure.com/openai/"],
  ["bedrock", "amazon.nova-pro-v1:0", "/invoke-with-response-stream", "/converse-stream"],
])("the route %s, with no model, chooses the wire by the client's model", async (host, other, ...wanted) => {
  const urls = [];
  const fetch = async (url) => {
    urls.push(url);
    return new Response("{}", { status: 400 });
  };
  const env = {
    ...{ VERTEX_ACCESS_TOKEN: "token", GOOGLE_CLOUD_PROJECT: "p" },
    ...{ AZURE_API_KEY: "key", AZURE_RESOURCE_NAME: "r" },
    ...{ AWS_BEARER_TOKEN_BEDROCK: "token", AWS_REGION: "us-east-1" },
  };
  const { post } = await gatewayOn("createGateway", host, { env, fetch });
  for (const model of ["claude-sonnet-4-5", other]) await post(MESSAGES, ask({ model }));
  expect(urls).toStrictEqual(wanted.map((part) => expect.stringContaining(part)));
});

test("of the models that clients name, only the latest are remembered", () => {
  const routes = new Routes({ routes: { "*": "ollama" }, env: {} });
  const upstreamFor = (model) => routes.upstreamsFor(model)[0];
  const [rare, usual] = ["rare", "usual"].map(upstreamFor);
  for (let at = 0; at < 300; at++) for (const model of [`${at}`, "usual"]) upstreamFor(model);
  expect([upstreamFor("rare") === rare, upstreamFor("usual") === usual]).toStrictEqual([false, true]);
});

test.each([
  [{ routes: {} }, "at least one route"],
  [{ routes: { "*": [] } }, "needs a target"],
  [{ routes: { "*": undefined } }, "A target is a name"],
  [{ routes: { "*": "grok/m" } }, "Did you mean groq"],
  [{ routes: { "*": "ollama", a: ["ollama", "groq/m"] } }, "GROQ_API_KEY"],
  [{ routes: { "*": { wire: "anthropic" } } }, "needs an origin"],
  [{ routes: { "*": "ollama" }, clientToken: "a b" }, "client token"],
  [{ routes: { "*": "ollama" }, clientToken: 0 }, "client token"],
  [{ routes: { "*": "ollama" }, limits: { idleMs: 0 } }, "idleMs must be"],
])("%j is refused at start, with the cure", (options, words) => {
  expect(() => createGateway({ env: {}, ...options })).toThrow(words);
});
