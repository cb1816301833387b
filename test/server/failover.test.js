import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { sendChunks } from "../support/loopback.js";
import {
  ask,
  CHAT,
  chunksOf,
  ENDS,
  fakeTimers,
  gatewayOn,
  hangs,
  MESSAGES,
  refuses,
  says,
  starts,
  upstream,
} from "./support.js";

const resets = (response) => response.destroy();
const after = (ms, answer) => (response, body) => setTimeout(answer, ms, response, body);
const tooHigh = refuses(400, "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]");
const limitsSeen = ({ seen }) => seen.map(({ body }) => body.max_tokens ?? body.max_completion_tokens);
const counts = (...hosts) => hosts.map(({ seen }) => seen.length);

describe.each(Object.keys(ENDS))("%s", (end) => {
  async function two(answer, options) {
    const [first, second] = [await upstream(...[answer].flat()), await upstream(says("Second"))];
    return { first, second, ...(await gatewayOn(end, [first, second], options)) };
  }

  test.each([
    ["a reset", resets],
    ["silence", hangs],
    ["silence after the head", (response) => response.writeHead(200).flushHeaders()],
    ["a rate limit", refuses(429, "Slow down")],
    ["a spent quota", refuses(402, "Insufficient Balance")],
    ["a bad key", refuses(401, "Incorrect API key")],
    ["an unknown model", refuses(404, "No such model")],
    ["a server's error", refuses(500, "Oops")],
    ["an error under status 200", (response) => sendChunks(response, ['data: {"error":{"message":"Busy"}}\n\n'])],
    ["a page of HTML", (response) => response.end("<html>Sign in</html>")],
    ["another protocol", (response) => response.writeHead(101, { connection: "upgrade", upgrade: "other" }).end()],
  ])("fails over on %s, and then skips that target", async (_, answer) => {
    const { first, second, post } = await two(answer, { limits: { idleMs: 600 } });
    for (const path of [MESSAGES, CHAT]) {
      const { status, text } = await post(path);
      expect([status, /Second/.test(text), /error/.test(text)]).toStrictEqual([200, true, false]);
    }
    expect(counts(first, second)).toStrictEqual([1, 2]);
  });

  test.each([
    [{}, 30_000],
    [{ "retry-after": "90" }, 90_000],
    [{ "retry-after": "86400" }, 3_600_000],
  ])("returns to a target that failed with %j after %d ms", async (headers, ms) => {
    const { post } = await two([refuses(429, "Slow down", headers), says("First")]);
    fakeTimers("Date");
    await post();
    vi.advanceTimersByTime(ms - 1);
    expect((await post()).text).toContain("Second");
    vi.advanceTimersByTime(1);
    expect((await post()).text).toContain("First");
  });

  test.each([
    [true, 300],
    [false, 600],
  ])("with stream: %j, bears %d s of silence", async (stream, seconds) => {
    let arrived;
    const waiting = new Promise((resolve) => {
      arrived = resolve;
    });
    const { post } = await gatewayOn(end, await upstream(arrived), { keepAliveMs: Infinity });
    fakeTimers("setInterval", "clearInterval");
    const answer = post(CHAT, ask({ stream }));
    await waiting;
    vi.advanceTimersByTime(1000 * seconds);
    expect(await answer).toMatchObject({ status: 504, text: expect.stringContaining(`silent for ${seconds} s`) });
  });

  test("still tries a paused target when no other is left, and passes on its status and Retry-After", async () => {
    const { post } = await gatewayOn(
      end,
      await upstream(refuses(429, "Slow down", { "retry-after": "30" }), says("Hi")),
    );
    const { status, headers } = await post();
    expect([status, headers.get("retry-after"), (await post()).status]).toStrictEqual([429, "30", 200]);
  });

  test("does not skip a host for one model because it lacks another", async () => {
    const first = await upstream(refuses(404, "No such model"), says("First"));
    const { post } = await gatewayOn(end, [{ ...first.target, model: undefined }, await upstream(says("Second"))]);
    await post(CHAT, ask({ model: "unknown" }));
    expect((await post()).text).toContain("First");
  });

  test("fails over, with no pause, on a request that does not fit the target", async () => {
    const { post } = await two([refuses(400, "prompt is too long: 9000 tokens > 8000 maximum"), says("First")]);
    expect([(await post()).text, (await post()).text]).toMatchObject(
      [/Second/, /First/].map((words) => expect.stringMatching(words)),
    );
  });

  test("passes over a target for which the request cannot be written", async () => {
    const [first, second] = [await upstream(hangs), await upstream(says("Second", "openai-responses"))];
    const { post } = await gatewayOn(end, [first, { ...second.target, wire: "openai-responses" }]);
    const request = { model: "m", stream: true, input: "Go on", previous_response_id: "resp_1" };
    expect([(await post("/v1/responses", request)).status, ...counts(first, second)]).toStrictEqual([200, 0, 1]);
  });

  test("does not send a request twice that is wrong in itself", async () => {
    const { first, second, post } = await two(refuses(400, "messages.0: that makes no sense"));
    expect([(await post()).status, ...counts(first, second)]).toStrictEqual([400, 1, 0]);
  });

  test.each(["end", "reset", "hang"])("lets no second model continue an answer that is cut by %s", async (ending) => {
    const { second, post, recorded } = await two(starts("Half", ending), { limits: { idleMs: 600 } });
    expect((await post()).text).toMatch(/Half.*event: error/s);
    expect([await recorded(), second.seen]).toMatchObject([[{ status: 200, outcome: "failed" }], []]);
  });

  test("sends keep-alives from the request's arrival, which neither commit the target nor count as its bytes", async () => {
    const { open, recorded } = await two(hangs, {
      keepAliveMs: 40,
      limits: { idleMs: 800 },
      onRequest: () => sleep(200),
    });
    const { status, body } = await open(MESSAGES, ask());
    expect([status, await text(body)]).toStrictEqual([
      200,
      expect.stringMatching(/^(:|event: ping).*Second.*message_stop/s),
    ]);
    expect((await recorded())[0].attempts).toMatchObject([
      { error: { message: expect.stringContaining("silent") } },
      {},
    ]);
  });

  test.each([
    ["the upstream's", after(200, refuses(429, "Slow down")), undefined],
    ["a hook's", hangs, () => sleep(200, new Response("Slow down", { status: 429 }))],
  ])("tells %s refusal as the stream's failure once a keep-alive has gone", async (_, answer, onRequest) => {
    const { post } = await gatewayOn(end, await upstream(answer), { keepAliveMs: 40, onRequest });
    expect(await post()).toMatchObject({ status: 200, text: expect.stringMatching(/event: error.*Slow down/s) });
  });

  test("sends a request once more if a reused socket resets, and only then", async () => {
    const host = await upstream(resets, says("Hi"), resets, says("Hi"), says("Hi"), resets);
    const { post } = await gatewayOn(end, host);
    const results = [];
    for (let turn = 0; turn < 5; turn++) results.push([(await post()).status, await sleep(30, host.seen.length)]);
    expect(results).toStrictEqual([
      [502, 1],
      [200, 2],
      [200, 4],
      [200, 5],
      [502, 7],
    ]);
  });

  test("lets go of an upstream that stays open after its answer", async () => {
    const host = await upstream((response) => sendChunks(response, chunksOf("Hi"), "hang"));
    expect((await (await gatewayOn(end, host)).post()).text).toContain("message_stop");
    await host.seen[0].closed;
  });

  test("holds the upstream back for a client that does not read, and does not call that silence", async () => {
    const [first, delta, ...last] = chunksOf("x".repeat(10_000));
    let sent = 0;
    const host = await upstream(async (response) => {
      sendChunks(response, [first], "hang");
      for (; sent < 3000; sent++) await new Promise((resolve) => response.write(delta, resolve));
      response.end(Buffer.concat(last));
    });
    const { open } = await gatewayOn(end, host, { limits: { idleMs: 600 } });
    const { body } = await open(MESSAGES, ask());
    await sleep(1200);
    expect(sent).toBeLessThan(2500);
    expect((await text(body)).slice(-100)).toContain("message_stop");
  });

  test.each([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["br", brotliCompressSync],
  ])("reads an answer in %s", async (encoding, compress) => {
    const bytes = compress(Buffer.concat(chunksOf("Hi")));
    const host = await upstream((response) => response.writeHead(200, { "content-encoding": encoding }).end(bytes));
    expect((await (await gatewayOn(end, host)).post()).text).toMatch(/"Hi".*message_stop/s);
  });

  test("remembers a cure only once the cured request has succeeded", async () => {
    const host = await upstream(tooHigh, refuses(500, "Oops"), tooHigh, says("Hi"));
    const { post, recorded } = await gatewayOn(end, host);
    for (let turn = 0; turn < 3; turn++) await post(CHAT, ask({ max_tokens: 32_000 }));
    expect(limitsSeen(host)).toStrictEqual([32_000, 8192, 32_000, 8192, 8192]);
    expect((await recorded(3))[1].attempts).toMatchObject([{ cure: ["maxOutputTokens"] }, { outcome: "complete" }]);
  });

  test("forgets a cure that holds for one prompt only", async () => {
    const words = "input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000";
    const host = await upstream(refuses(400, words), says("Hi"));
    const { post } = await gatewayOn(end, host);
    for (let turn = 0; turn < 2; turn++) await post(CHAT, ask({ max_tokens: 32_000 }));
    expect(limitsSeen(host)).toStrictEqual([32_000, 10_000, 32_000]);
  });

  test("tries at most two cures, and then the next target", async () => {
    const halves = (response, body) => refuses(400, `max_tokens must be at most ${body.max_tokens / 2}`)(response);
    const { first, post } = await two(halves);
    expect((await post(CHAT, ask({ max_tokens: 800 }))).text).toContain("Second");
    expect(limitsSeen(first)).toStrictEqual([800, 400, 200]);
  });

  test("remembers Ollama's largest context, in whatever order requests end", async () => {
    const host = await upstream((response, { messages, options }) => {
      const needed = Number(messages[0].content);
      if ((options.num_ctx ?? 4096) >= needed) after(needed === 9000 ? 400 : 0, says("Hi", "ollama"))(response);
      else response.writeHead(400).end('{"error":"the input length exceeds the context length"}');
    });
    const { post } = await gatewayOn(end, "ollama/m", { env: { OLLAMA_HOST: host.origin } });
    const needs = (tokens) => post(MESSAGES, ask({ messages: [{ role: "user", content: `${tokens}` }] }));
    await Promise.all([needs(9000), needs(90_000)]);
    await needs(1);
    expect(host.seen.at(-1).body.options.num_ctx).toBe(2 ** 17);
  });
});
