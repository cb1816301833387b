// A client on the upstream's own wire gets the upstream's frames, for as long as they are sound.
import { afterEach, describe, expect, test, vi } from "vitest";
import { parseJson } from "../../bindings/util/json.js";
import { damageAt } from "../fuzz/damage.js";
import { CLIENT_WIRES, essence, eventsOf, readWithSdk } from "../gateway/support.js";
import { concat, cutEvery, framesOf, syntheticChunks, utf8 } from "../support/bodies.js";
import { ENGINES } from "../support/decode.js";
import { ofType } from "../support/parts.js";
import { seeded } from "../support/random.js";
import { loadRecordings } from "../support/recordings.js";
import { SAMPLE_TURN, syntheticEvents, syntheticFrames } from "../support/synthetic.js";
import { answer, open, planOf, textOf } from "./support.js";

afterEach(() => vi.useRealTimers());

const callsOf = ({ choice }) =>
  ofType(choice, "tool-call").map(({ function: { name, arguments: args } }) => [name, args]);
const isClean = ({ status, errors }) => status === "complete" && errors.length === 0;
const longText = { text: Array.from({ length: 200 }, (_, at) => `word ${at} `) };

/** A frame that changes nothing for the decoder, and that the wire's clients could not take. */
const DEPARTURES = {
  "openai-chat": () => ({ choices: [{ index: 0, delta: { content: [] } }] }),
  "openai-responses": ([created]) => ({ ...created, sequence_number: undefined }),
  anthropic: () => ({ type: "content_block_stop", index: 99 }),
  gemini: () => ({ candidates: [{ content: { parts: [{ text: "", functionCall: { args: "" } }] } }] }),
};

/** No call is lost or added, and a failure stays one. */
function expectFaithful({ seen, completion }) {
  expect(callsOf(completion)).toEqual(expect.arrayContaining(callsOf(seen)));
  if (isClean(completion)) expect([seen.status, callsOf(seen)]).toStrictEqual(["complete", callsOf(completion)]);
  else if (completion.final?.finishReason !== "length") expect(seen.status).toBe("failed");
}

describe.each(CLIENT_WIRES.flatMap((wire) => ENGINES.map((engine) => [wire, engine])))(
  "on %s, with %s,",
  (wire, engine) => {
    const plan = planOf(wire, { engine });
    const chunks = syntheticChunks(wire);
    const body = concat(chunks);

    test.each([1, 2, 7, 97, 1000, 1e6])("a sound stream in chunks of %d arrives byte for byte", async (size) => {
      expect((await answer(plan, cutEvery(body, size))).text).toBe(textOf(body));
      const withCrlf = utf8(textOf(body).replace(/\r?\n/g, "\r\n"));
      expect((await answer(plan, cutEvery(withCrlf, size))).text).toBe(textOf(withCrlf));
    });

    test("nothing is sent before the first content, and each delta then goes as it comes", async () => {
      const frames = syntheticChunks(wire, longText);
      const sent = [];
      await answer(plan, frames, { afterChunk: (sink) => sent.push(sink.bytes.length) });
      const first = frames.findIndex((frame) => textOf(frame).includes("word 0"));
      const arrived = frames.map((_, at) => (at < first ? 0 : concat(frames.slice(0, at + 1)).length));
      expect(sent.slice(0, first + 200)).toStrictEqual(arrived.slice(0, first + 200));
    });

    test("a stream that is cut anywhere fails, and gives no call that the completion lacks", async () => {
      for (let length = 0; length < body.length; length += 23) {
        expectFaithful(await answer(plan, cutEvery(body.subarray(0, length), 400)));
      }
    });

    test("a damaged stream gives no call that the completion lacks", async () => {
      const random = seeded(5);
      const frames = chunks.map((chunk) => Buffer.from(chunk).toString("latin1"));
      for (let round = 0; round < 300; round++) {
        const index = random(frames.length);
        const damage = damageAt({ wire, frames }, index, random(frames[index].length), random);
        if (!damage) continue;
        const damaged = Buffer.from(frames.toSpliced(index, damage.count, damage.text).join(""), "latin1");
        const result = await answer(plan, cutEvery(damaged, 1 + random(900)));
        // A restatement mends a call for the completion, but not for a client that has had its other fragments.
        if (!result.text.includes("changed a call")) expectFaithful(result);
        else expect(callsOf(result.completion)).toEqual(expect.arrayContaining(callsOf(result.seen)));
      }
    });

    test("the SDK reads a stream that departs from the wire at any frame, with a keep-alive after each", async () => {
      const events = syntheticEvents(wire);
      const expected = await readWithSdk(wire, body);
      for (let at = 0; at < events.length; at++) {
        const departing = chunks.toSpliced(at, 0, ...framesOf(wire, [DEPARTURES[wire](events)]));
        for (const afterChunk of [undefined, () => vi.advanceTimersByTime(15_000)]) {
          vi.useFakeTimers();
          const { bytes, seen, completion } = await answer(plan, departing, { afterChunk });
          expect(vi.getTimerCount()).toBe(0);
          vi.useRealTimers();
          expect(await readWithSdk(wire, bytes)).toStrictEqual(expected);
          expect([essence(seen), seen.errors]).toStrictEqual([essence(completion), []]);
        }
      }
    });

    test.each([
      ["no blank lines", (text) => text.replace(/(\r?\n)\r?\n/g, "$1")],
      ["no event lines", (text) => text.replace(/^event:.*\n/gm, "")],
      ["lone carriage returns", (text) => text.replace(/\r?\n/g, "\r")],
      ["a doubled prefix", (text) => text.replace(/^data:/gm, "data: data:")],
      ["a byte-order mark", (text) => `\ufeff${text}`],
      ["keep-alive words", (text) => text.replace(/(\r?\n\r?\n)/g, "$1data: ping\n\nkeep-alive\n")],
      ["a stray [DONE]", (text) => `${text}data: [DONE]\n\n`],
      ["no last line break", (text) => text.trimEnd()],
    ])("a host's framing with %s is put right, and its frames stay", async (_, bend) => {
      for (const size of [5, 1e6]) {
        const { text, bytes } = await answer(plan, cutEvery(utf8(bend(textOf(body))), size));
        expect(eventsOf(text)).toStrictEqual(eventsOf(textOf(body)));
        expect(await readWithSdk(wire, bytes)).toStrictEqual(await readWithSdk(wire, body));
      }
    });

    test("comments reach only the clients that take them", async () => {
      const { text } = await answer(plan, [concat(chunks.flatMap((chunk) => [utf8(": hello\n\n"), chunk]))]);
      expect(text.includes(": hello")).toBe(wire === "openai-chat" || wire === "anthropic");
      expect(text.replaceAll(": hello\n\n", "")).toBe(textOf(body));
    });

    test("a call whose id the conversation has gets a new one", async () => {
      const { seen, completion } = await answer({ ...plan, usedCallIds: new Set(["call_b"]) }, chunks);
      expect(callsOf(seen)).toStrictEqual(callsOf(completion));
      expect(ofType(seen.choice, "tool-call").map(({ id }) => id)).not.toContain("call_b");
    });

    test("a client that asked for no stream gets a stream's answer whole, and the reverse", async () => {
      const whole = await answer({ ...plan, stream: false }, chunks);
      const again = await answer({ ...plan, stream: false }, cutEvery(utf8(` ${whole.text}`), 50));
      const streamed = await answer(plan, [whole.bytes]);
      expect([whole.headers["content-type"], again.text]).toStrictEqual(["application/json", ` ${whole.text}`]);
      expect(await readWithSdk(wire, streamed.bytes)).toStrictEqual(await readWithSdk(wire, body));
    });

    test("an error under status 200, or an empty body, is an HTTP error", async () => {
      const error = utf8('data: {"error":{"message":"Slow down","code":429}}\n\n');
      const start = wire === "gemini" ? [] : chunks.slice(0, 1);
      expect([(await answer(plan, [...start, error])).status, (await answer(plan, [])).status]).toStrictEqual([
        429, 502,
      ]);
    });
  },
);

test.each(["openai-chat", "openai-responses", "anthropic"])(
  "on %s, arguments stream but for their end",
  async (wire) => {
    const call = { id: "call_a", name: "f", fragments: ['{"a":', '"first ', "second ", 'third"', "}"] };
    const frames = syntheticChunks(wire, { calls: [call] });
    const { sink, responder } = open(planOf(wire));
    const last = frames.findLastIndex((frame) => textOf(frame).includes(':"}"'));
    for (const frame of frames.slice(0, last + 1)) responder.push(frame);
    expect(sink.text).toBe(textOf(concat(frames.slice(0, last))));
    for (const frame of frames.slice(last + 1)) responder.push(frame);
    expect([sink.text, sink.ended]).toStrictEqual([textOf(concat(frames)), true]);
  },
);

test.each(CLIENT_WIRES)("on %s, the Wasm engine passes deltas without parsing or copying them", (wire) => {
  const written = [];
  const { sink, responder } = open(planOf(wire, { engine: "wasm" }));
  sink.write = (bytes) => written.push(bytes);
  const frames = syntheticChunks(wire, longText);
  for (const frame of frames) responder.push(frame);
  responder.end();
  expect(frames.filter((frame) => written.includes(frame)).length).toBeGreaterThan(190);
});

test("a Chat client that did not ask for usage gets all but the usage chunk", async () => {
  const frames = syntheticFrames("openai-chat", SAMPLE_TURN);
  const { text, completion } = await answer(planOf("openai-chat", { usageChunk: false }), frames.map(utf8));
  expect(text).toBe(frames.filter((frame) => !frame.includes('"choices":[]')).join(""));
  expect(completion.usage.outputTokens).toBe(34);
});

test.each(CLIENT_WIRES)("a Chat client that did not ask for usage sees none from %s", async (from) => {
  const usage = '"usage":{"prompt_tokens":1,"completion_tokens":2}';
  const frames = syntheticFrames(from, SAMPLE_TURN).map((frame) =>
    utf8(frame.replace('"usage":null', from === "openai-chat" ? usage : "$&")),
  );
  const { text, seen, completion } = await answer(planOf("openai-chat", { from, usageChunk: false }), frames);
  expect([text.includes("_tokens"), seen.status, completion.usage.outputTokens]).toStrictEqual([false, "complete", 34]);
});

test("what is held has a limit, past which the answer is rewritten", async () => {
  const [start, ...rest] = syntheticChunks("anthropic");
  const comment = utf8(`: ${"x".repeat(2 ** 20)}\n\n`);
  const { bytes, seen, completion } = await answer(planOf("anthropic"), [start, ...Array(17).fill(comment), ...rest]);
  expect(bytes.length).toBeLessThan(2 ** 20);
  expect(essence(seen)).toStrictEqual(essence(completion));
});

const recordings = loadRecordings().filter(({ wire }) => CLIENT_WIRES.includes(wire));
/** Recordings that were trimmed, or that begin in the middle of a response. */
const PARTIAL = /phase-1|starting-after-vcr-t2|reuses-tool-cache-t2|streaming-gateway/;

test.skipIf(recordings.length === 0).each(recordings)(
  "$name reaches a client of its wire",
  async ({ name, wire, bytes }) => {
    const [fast, plain] = await Promise.all(
      ENGINES.map((engine) => answer(planOf(wire, { engine }), cutEvery(bytes, engine === "ts" ? 1e9 : 1500))),
    );
    expectFaithful(fast);
    expect(fast.text.length).toBe(plain.text.length);
    const isVendors = /--(openai|anthropic|gemini|vertex)--/.test(name) && !PARTIAL.test(name);
    if (isVendors && isClean(fast.completion)) expect(fast.text).toBe(textOf(bytes));
  },
);

/** The calls that an eager client runs: each as soon as its text parses, or at any event that closes it. */
function runnableCalls(text) {
  const [calls, open] = [[], new Map()];
  const run = (name, json) => calls.push([name, JSON.parse(json || "{}")]);
  const extend = (key, name, fragment = "") => {
    const call = open.get(key) ?? { name, json: "" };
    open.set(key, { name: name || call.name, json: call.json + fragment });
    if (parseJson(call.json + fragment)) run(name || call.name, call.json + fragment);
  };
  for (const event of eventsOf(text)) {
    const { type, index, output_index, content_block: block, delta, item, response } = event;
    for (const call of event.choices?.[0]?.delta?.tool_calls ?? [])
      extend(call.index, call.function.name, call.function.arguments);
    if (block?.type === "tool_use") extend(index, block.name);
    if (delta?.partial_json) extend(index, "", delta.partial_json);
    if (type === "content_block_stop" && open.has(index)) run(open.get(index).name, open.get(index).json);
    if (item?.type === "function_call") extend(output_index, item.name);
    if (type === "response.function_call_arguments.delta") extend(output_index, "", delta);
    const closed = type === "response.output_item.done" ? [item] : type === "response.completed" ? response.output : [];
    for (const call of ofType(closed, "function_call")) run(call.name, call.arguments);
    for (const { functionCall: call } of event.candidates?.[0].content.parts ?? [])
      if (call) calls.push([call.name, call.args]);
  }
  return calls;
}

test.each(CLIENT_WIRES)(
  "on %s, lost, repeated and swapped frames give no client a call that the completion lacks",
  async (wire) => {
    const random = seeded(11);
    let run = 0;
    for (let round = 0; round < 600; round++) {
      const frames = syntheticChunks(wire);
      for (let faults = 1 + random(3); faults > 0; faults--) {
        const [frame] = frames.splice(random(frames.length), 1);
        for (let copies = random(3); copies > 0; copies--) frames.splice(random(frames.length + 1), 0, frame);
      }
      const chunks = cutEvery(concat(frames), 1 + random(2000));
      const [fast, plain] = await Promise.all(ENGINES.map((engine) => answer(planOf(wire, { engine }), chunks)));
      const calls = fast.status === 200 ? runnableCalls(fast.text) : [];
      run += calls.length;
      expect(callsOf(fast.completion)).toEqual(expect.arrayContaining(calls));
      expect(fast.text.match(/^event:.*|^data:/gm)).toStrictEqual(plain.text.match(/^event:.*|^data:/gm));
      if (fast.completion.status !== "complete") expect(fast.seen.status).toBe("failed");
      else if (fast.seen.status === "complete")
        expect(new Set(callsOf(fast.seen))).toEqual(new Set(callsOf(fast.completion)));
    }
    expect(run).toBeGreaterThan(100);
  },
);
