// `decode` holds the Wasm engine to the TS engine. Each case first has a shape learned, then sends a frame much like it.
import { expect, test, vi } from "vitest";
import { framesOf, syntheticBody, syntheticChunks } from "../support/bodies.js";
import { countFastFrames, decode, decodeChunks } from "../support/decode.js";
import { callPiece, callStart, chatBody, chunk, finish, says } from "../support/events.js";
import { syntheticFrames, WIRES } from "../support/synthetic.js";

const raw = (json) => `{"choices":[{"index":0,"delta":{"content":"${json}"},"finish_reason":null}]}`;
const learned = ["a", "b"].map(says);
const outcome = (...events) => {
  const { choice, errors } = decode(chatBody(...events, finish())).completion;
  return [...choice.map((part) => part.text ?? part.content[0].text), ...errors.map((error) => error.code)].join("|");
};

test.each([
  [String.raw`\n\"\\\/\u00e9\ud83d\ude00`, 'ab\n"\\/é😀'],
  ["\ufeffé東😀", "ab\ufeffé東😀"],
  [String.raw`\ud83d`, "ab\ufffd"],
  [String.raw`\x`, "ab|malformed-frame"],
  ["\t", "ab|malformed-frame"],
  ['x","content":"y', "aby"],
  ['x","refusal":"y', "abx|y"],
])("the fragment %j means what JSON.parse says", (json, expected) => {
  expect(outcome(learned, raw(json))).toBe(expected);
});

test("invalid UTF-8 is repaired as TextDecoder does", () => {
  const body = Buffer.from(chatBody(learned, says("???")));
  body.set([0xed, 0xa0, 0x80], body.indexOf("???"));
  expect(decode(body).completion.choice[0].text).toBe("ab\ufffd\ufffd\ufffd");
});

test("two copies of a fragment that differ are not taken for one", () => {
  const twice = (reasoning, text) => chunk({ reasoning, reasoning_details: [{ text }] });
  expect(outcome(twice("a", "a"), twice("b", "b"), twice("c", "d"))).toBe("abd");
});

test("a value that was empty may come to mean something", () => {
  const withError = (error) => chunk({ content: "a" }, null, { error });
  expect(outcome(withError(""), withError(""), withError("No"))).toBe("aa|provider");
});

test("an ignored value must still be JSON", () => {
  const numbered = (number) => `{"n":${number},${raw("a").slice(1)}`;
  expect(outcome(["1", "-2.5e3", "01", "1."].map(numbered))).toBe("aa|malformed-frame|malformed-frame");
});

test.each([
  [
    "values of the host's own",
    (at) => chunk({ content: `w${at}` }, null, { token_id: at * 977, trace: { id: `t${at}` } }),
  ],
  ["a fragment carried twice", (at) => chunk({ reasoning: `w${at}`, reasoning_details: [{ text: `w${at}` }] })],
  ["two interleaved calls", (at) => (at < 2 ? callStart(at, `c${at}`) : callPiece(at % 2, `w${at}`))],
])("frames with %s take the fast path", (_, event) => {
  const frames = framesOf(
    "openai-chat",
    Array.from({ length: 100 }, (_, at) => event(at)),
  );
  expect(countFastFrames(frames)).toBeGreaterThanOrEqual(95);
});

const FRAGMENTS = Array.from({ length: 100 }, (_, at) => `wörd\t${at} `);
const TURNS = {
  text: { text: FRAGMENTS },
  reasoning: { reasoning: FRAGMENTS },
  arguments: {
    calls: [
      {
        id: "c",
        name: "f",
        fragments: ['{"a":"', ...FRAGMENTS.map((text) => JSON.stringify(text).slice(1, -1)), '"}'],
      },
    ],
  },
};
const SENDS_WHOLE_CALLS = ["gemini", "ollama"];
const DELTA_KINDS = WIRES.flatMap((wire) => Object.keys(TURNS).map((kind) => [kind, wire])).filter(
  ([kind, wire]) => kind !== "arguments" || !SENDS_WHOLE_CALLS.includes(wire),
);

test.each(DELTA_KINDS)("at least 97 of 100 %s deltas on %s take the fast path", (kind, wire) => {
  expect(countFastFrames(syntheticChunks(wire, TURNS[kind]))).toBeGreaterThanOrEqual(97);
});

test("a long text that Responses restates never reaches JSON.parse", () => {
  const text = Array(400).fill('ü"\n');
  const body = syntheticBody("openai-responses", { text });
  const parse = vi.spyOn(JSON, "parse");
  const { completion } = decodeChunks([body], { engine: "wasm" });
  const longest = Math.max(...parse.mock.calls.map(([json]) => json.length));
  parse.mockRestore();
  expect(completion.choice[0].text).toBe(text.join(""));
  expect(longest).toBeLessThan(500);
});

test("a string that looks like the marker of an extracted one is left alone", () => {
  const annotations = ["x".repeat(600), "\u00000"];
  expect(decode(chatBody(learned, chunk({ annotations }))).completion.choice[0].additionalParams).toStrictEqual({
    annotations,
  });
});

test.each([16_000, 17_000, 66_000, 83_000, 199_900, 300_000])(
  "a frame of %d bytes crosses the engine's buffers whole",
  (length) => {
    const long = "é".repeat(length / 2);
    expect(outcome(learned, says(long), says("c"), says(long))).toBe(`ab${long}c${long}`);
  },
);

test.each(["openai-chat", "gemini", "ollama"])(
  "a huge frame of %s may be cut short, or lack its line break",
  (wire) => {
    const frames = syntheticFrames(wire, { text: ["a", "b", "c", "x".repeat(300_000)] });
    const body = frames.slice(0, frames.findIndex((frame) => frame.length > 300_000) + 1).join("");
    const lengths = [body.trimEnd(), body.slice(0, -500)].map((cut) => decode(cut).completion.choice[0].text.length);
    expect(lengths).toStrictEqual([300_003, 3]);
  },
);

const created = (members) =>
  `event: response.created\ndata: {"type":"response.created","response":{"id":"resp_1",${members},"model":"m"}}\n\n`;
const completed = 'data: {"type":"response.completed","response":{"status":"completed"}}\n\n';

test("the request that Responses echoes never reaches JSON.parse", () => {
  const tools = JSON.stringify([{ name: "é\n", strict: true, more: [null, false, -1.5e3, {}, []] }]);
  const parse = vi.spyOn(JSON, "parse");
  const { completion } = decodeChunks([created(`"tools" : ${tools}`), completed], { engine: "wasm" });
  const [[first]] = parse.mock.calls;
  parse.mockRestore();
  expect(first).toBe('{"type":"response.created","response":{"id":"resp_1","model":"m"}}');
  expect(completion.final).toMatchObject({ responseId: "resp_1", model: "m" });
});

test.each(["[1,]", "[1 2]", "{,}", '{"a"}', '{"a":1,}', "[}", "tru", "falsy", "01", '"\\x"', '"\t"', "", "[[1]"])(
  "an echoed member of %j is no JSON, though nothing reads it",
  (json) => {
    const { errors } = decode(created(`"tools":${json}`) + completed).completion;
    expect(errors.map((error) => error.code)).toStrictEqual(["malformed-frame"]);
  },
);

test("a frame is pruned for its type, whatever its event line says", () => {
  const frame = 'data: {"type":"response.completed","response":{"status":"cancelled"}}\n\n';
  expect(decode(`event: response.created\n${frame}`).completion.status).toBe("failed");
});

test("a member that is read is found under an escaped key", () => {
  const body = created(String.raw`"\u0075sage":{"input_tokens":7}`) + completed;
  expect(decode(body).completion.usage.inputTokens).toBe(7);
});

test("an error keeps the whole of a frame that could have been pruned", () => {
  const frame = { type: "response.created", response: { tools: [1] }, error: "No" };
  expect(decode(`event: response.created\ndata: ${JSON.stringify(frame)}\n\n`).completion.errors[0].raw).toEqual(frame);
});

test("short deltas of every UTF-8 length come out of the fast path as they went in", () => {
  const edges = ["\x7f", "\x80", "\u07ff", "\u0800", "\ufeff", "\uffff", "\u{10000}", "\u{10ffff}"];
  const deltas = ["a", "b", ...edges.flatMap((edge) => [edge, `a${edge}`, `${edge}${edge} and more ${edge}z`])];
  const chunks = framesOf(
    "ollama",
    deltas.map((content) => ({ message: { content }, done: false })),
  );
  expect(countFastFrames(chunks)).toBeGreaterThan(deltas.length - 3);
  const { items } = decodeChunks(chunks, { engine: "wasm" });
  expect(items.flatMap((item) => item.text ?? [])).toStrictEqual(deltas);
});
