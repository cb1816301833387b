// How an answer ends, for its client and for `completion`.
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { Reply } from "../../bindings/answer/reply.js";
import { ResponseSink } from "../../bindings/answer/respond.js";
import { AnswerResponder } from "../../bindings/answer/responder.js";
import { wayBack } from "../../bindings/answer/way-back.js";
import { ReaderChunks } from "../../bindings/decoder/chunks.js";
import { upstreamOf } from "../gateway/exchange-support.js";
import { CLIENT_WIRES, readWithSdk } from "../gateway/support.js";
import { framesOf, syntheticChunks, utf8 } from "../support/bodies.js";
import { decodeChunks } from "../support/decode.js";
import { SAMPLE_TURN } from "../support/synthetic.js";
import { wholeResponse } from "../support/whole-responses.js";
import { OK, open, planOf, Recorder } from "./support.js";

beforeEach(() => vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval"] }));
afterEach(() => {
  const left = vi.getTimerCount();
  vi.useRealTimers();
  expect(left).toBe(0);
});

const OVERLOAD = utf8('data: {"error":{"message":"Overloaded","code":503}}\n\n');
const PAIRS = CLIENT_WIRES.flatMap((wire) =>
  [wire, wire === "anthropic" ? "openai-chat" : "anthropic"].map((from) => [wire, from]),
);

describe.each(PAIRS)("a client on %s, with an upstream on %s,", (wire, from) => {
  const plan = planOf(wire, { from });
  const chunks = syntheticChunks(from);
  const start = from === "gemini" ? [] : chunks.slice(0, 1);
  const attempt = (reply, head = OK) => new AnswerResponder(plan, head, { reply, failsOver: true, report() {} }, {});

  test.each([0, 15_000])("gets the answer of a later attempt, after waits of %d ms", async (wait) => {
    const sink = new Recorder();
    const reply = new Reply(plan, sink);
    vi.advanceTimersByTime(wait);
    const refused = attempt(reply, { status: 429, headers: {} });
    refused.end();
    const failed = attempt(reply);
    for (const chunk of start) failed.push(chunk);
    vi.advanceTimersByTime(wait);
    failed.push(OVERLOAD);
    failed[Symbol.dispose]();
    expect([refused, failed].map(({ failure }) => failure.cause.kind)).toStrictEqual(["rate-limit", "overloaded"]);
    expect([sink.status, sink.chunks.length]).toStrictEqual(wait ? [200, 2] : [undefined, 0]);
    const last = attempt(reply);
    for (const chunk of chunks) last.push(chunk);
    last.end();
    expect(vi.getTimerCount()).toBe(0);
    vi.useRealTimers();
    const read = await readWithSdk(wire, sink.bytes);
    vi.useFakeTimers();
    expect([read.text, read.calls.length, read.finish]).toStrictEqual([SAMPLE_TURN.text.join(""), 2, "tool-calls"]);
    expect(sink.text.match(/^event: (message_start|response.created)/gm)?.length ?? 1).toBe(1);
  });

  test.each([0, 15_000])("gets the last attempt's failure, after a wait of %d ms", (wait) => {
    const sink = new Recorder();
    const reply = new Reply(plan, sink);
    const failed = attempt(reply);
    vi.advanceTimersByTime(wait);
    failed.push(OVERLOAD);
    reply.fail(failed.failure);
    vi.runAllTimers();
    const response = { status: sink.status, headers: new Headers() };
    expect(decodeChunks([sink.bytes], { wire, response }).completion.errors).toMatchObject([{ kind: "overloaded" }]);
    expect([sink.status === 200, sink.ended]).toStrictEqual([wait > 0, true]);
  });

  test("gets a later attempt's answer on web streams", async () => {
    const sink = new ResponseSink(plan);
    const read = (body) =>
      new Promise((report) => {
        const open = (reply, onFinish) =>
          new AnswerResponder(
            plan,
            OK,
            { reply, failsOver: true, report: (result) => [onFinish(), report(result)] },
            {},
          );
        sink.readFrom(new ReaderChunks(upstreamOf(body).body.getReader()), open);
      });
    vi.advanceTimersByTime(15_000);
    const bytes = (await sink.response).arrayBuffer();
    expect([(await read([OVERLOAD])).status, (await read(chunks)).status]).toStrictEqual(["failed", "complete"]);
    const { status, errors } = decodeChunks([new Uint8Array(await bytes)], { wire }).completion;
    expect([status, errors]).toStrictEqual(["complete", []]);
    await vi.runAllTimersAsync();
  });

  test("has its answer although the upstream stays open", async () => {
    const { sink, responder, completion } = open(plan);
    for (const chunk of chunks) responder.push(chunk);
    if (from === "gemini") vi.advanceTimersByTime(1000);
    expect([sink.ended, (await completion).status]).toStrictEqual([true, "complete"]);
  });

  test("begins to read after minutes, and misses nothing", async () => {
    const { readable, writable } = new TransformStream();
    const upstream = writable.getWriter();
    for (const chunk of chunks.slice(0, 6)) upstream.write(chunk);
    const response = await wayBack(plan).respond(new Response(readable));
    await vi.advanceTimersByTimeAsync(240_000);
    for (const chunk of chunks.slice(6)) upstream.write(chunk);
    upstream.close();
    const { status, errors } = decodeChunks([new Uint8Array(await response.arrayBuffer())], { wire }).completion;
    expect([status, errors]).toStrictEqual(["complete", []]);
    await vi.runAllTimersAsync();
  });

  test("is not failed over once it has had content", () => {
    const sink = new Recorder();
    const responder = attempt(new Reply(plan, sink));
    for (const chunk of [...chunks.slice(0, 6), OVERLOAD]) responder.push(chunk);
    vi.runAllTimers();
    expect([responder.failure, sink.ended, sink.text]).toStrictEqual([
      undefined,
      true,
      expect.stringContaining("Overloaded"),
    ]);
  });

  test("leaves, and the upstream is read to its usage within drainMs", async () => {
    const { respond, completion } = wayBack(plan);
    await (await respond(upstreamOf(chunks), { drainMs: 1000 })).body.cancel();
    expect(await completion).toMatchObject({ status: "complete", usage: { outputTokens: 34 } });
  });

  test("leaves, and an upstream that stalls is cancelled after drainMs", async () => {
    const { respond, completion } = wayBack(plan);
    const upstream = upstreamOf(chunks.slice(0, 6), { ending: "hang" });
    await (await respond(upstream, { drainMs: 1000 })).body.cancel();
    await vi.advanceTimersByTimeAsync(999);
    expect(upstream.source.cancelled).toBe(false);
    await vi.advanceTimersByTimeAsync(1);
    expect([upstream.source.cancelled, (await completion).status]).toStrictEqual([true, "cancelled"]);
  });

  test("never reads, and the answer still ends", async () => {
    const { respond, completion } = wayBack(plan);
    const response = await respond(upstreamOf(chunks));
    await vi.advanceTimersByTimeAsync(400);
    expect((await completion).status).toBe("complete");
    expect(decodeChunks([new Uint8Array(await response.arrayBuffer())]).completion.status).toBe("complete");
  });

  test.each([
    ["never reads", () => {}],
    ["stops reading", (body) => body.getReader()],
  ])("%s, and a silent upstream is given up", async (_, take) => {
    const { respond, completion } = wayBack(plan);
    const upstream = upstreamOf(chunks.slice(0, 6), { ending: "hang" });
    take((await respond(upstream, { keepAliveMs: Infinity })).body);
    await vi.advanceTimersByTimeAsync(400_000);
    expect([(await completion).status, upstream.source.cancelled]).toStrictEqual(["cancelled", true]);
  });

  test.each(["writeHead", "write", "end"])("has a sink whose %s throws, and completion settles", async (method) => {
    const { sink, responder, completion } = open(plan);
    sink[method] = () => {
      throw new Error("Broken");
    };
    expect(() => {
      for (const chunk of chunks) responder.push(chunk);
      responder.end();
    }).toThrow("Broken");
    expect([responder.finished, (await completion).status]).toStrictEqual([
      true,
      method === "end" ? "complete" : "cancelled",
    ]);
  });

  test("has a sink that throws on a keep-alive, and is hung up on", async () => {
    const { sink, completion } = open(plan);
    sink.ended = true;
    vi.advanceTimersByTime(15_000);
    expect([sink.destroyed, (await completion).status]).toStrictEqual([true, "cancelled"]);
  });
});

test.each([
  ["a body that is locked", (upstream) => upstream.body.getReader() && upstream],
  ["no response", () => undefined],
  ["keepAliveMs", undefined, { keepAliveMs: -1 }],
  ["drainMs", undefined, { drainMs: "soon" }],
  ["limits", undefined, { limits: { frameBytes: -1 } }],
  ["a signal that is none", undefined, { signal: {} }],
])("completion settles when respond rejects for %s", async (_, spoil = (upstream) => upstream, options = {}) => {
  const { respond, completion } = wayBack(planOf("anthropic"));
  await expect(respond(spoil(upstreamOf([], { ending: "hang" })), options)).rejects.toThrow();
  expect((await completion).status).toBe("failed");
});

describe.each(CLIENT_WIRES)("for a client on %s,", (wire) => {
  const after = (from, chunks, then) => {
    const { sink, responder } = open(planOf(wire, { from }));
    for (const chunk of chunks) responder.push(chunk);
    then(responder);
    vi.advanceTimersByTime(1100);
    const status = sink.ended ? decodeChunks([sink.bytes], { wire }).completion.status : "open";
    responder[Symbol.dispose]();
    return status;
  };
  const stayOpen = () => {};
  const reset = (responder) => responder.fail(new Error("Reset"));

  test.each(["openai-chat", "anthropic"])("an open %s stream that lacks only its empty last event ends", (from) => {
    const chunks = syntheticChunks(from);
    expect([-1, -2].map((end) => after(from, chunks.slice(0, end), stayOpen))).toStrictEqual(["complete", "open"]);
  });

  test.each(CLIENT_WIRES)("a reset of %s fails the answer only before its last event", (from) => {
    const chunks = syntheticChunks(from);
    expect([chunks, chunks.slice(0, -1)].map((sent) => after(from, sent, reset))).toStrictEqual(["complete", "failed"]);
  });
});

describe.each(PAIRS)("a client on %s, whose upstream on %s sends one JSON text and no more,", (wire, from) => {
  const whole = utf8(JSON.stringify(wholeResponse(from)));
  const refusal = utf8('{"error":{"message":"Overloaded","code":503}}');

  test.each([
    ["a response", 200, whole, 200],
    ["an error under status 200", 200, refusal, 503],
    ["a refusal", 503, refusal, 503],
  ])("gets %s although the connection stays open or is reset", (_, status, body, expected) => {
    for (const stream of [true, false]) {
      for (const stop of [() => vi.advanceTimersByTime(1000), (responder) => responder.fail(new Error("Reset"))]) {
        const { sink, responder } = open(planOf(wire, { from, stream }), { head: { status, headers: {} } });
        responder.push(body);
        stop(responder);
        const wanted = wire === "anthropic" && expected === 503 ? 529 : expected;
        expect([sink.status, sink.ended, sink.text.includes("Reset")]).toStrictEqual([wanted, true, false]);
      }
    }
  });

  test("waits for a response that pauses after an inner brace", async () => {
    const { sink, responder, completion } = open(planOf(wire, { from, stream: false }));
    const cut = whole.indexOf("}".charCodeAt(0)) + 1;
    responder.push(whole.subarray(0, cut));
    vi.advanceTimersByTime(60_000);
    responder.push(whole.subarray(cut));
    responder.end();
    expect([sink.status, (await completion).status]).toStrictEqual([200, "complete"]);
  });
});

const stopping = (...parts) => ({ candidates: [{ content: { parts }, finishReason: "STOP" }] });

test.each([
  ["on code that the server is to run", [stopping({ executableCode: { code: "1" } })]],
  ["on every chunk", [stopping({ text: "a" }), stopping({ text: "b" })]],
])("Gemini's STOP %s does not end a silent stream", (_, events) => {
  const { responder } = open(planOf("gemini"));
  for (const chunk of framesOf("gemini", events)) responder.push(chunk);
  vi.advanceTimersByTime(60_000);
  expect(responder.finished).toBe(false);
  responder.end();
});

test("a frame that is left out is no content", () => {
  const { sink, responder } = open(planOf("openai-responses"));
  responder.push(syntheticChunks("openai-responses")[0]);
  responder.push(utf8('data: {"type":"ping"}\n\n'));
  responder.push(OVERLOAD);
  expect(sink.status).toBe(503);
});
