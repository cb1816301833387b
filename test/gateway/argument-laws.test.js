import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { createTranscoder } from "../../bindings/gateway/index.js";
import { cutEvery, utf8 } from "../support/bodies.js";
import { decodeChunks } from "../support/decode.js";
import { callPiece, callStart, chatBody, finish, says } from "../support/events.js";
import { blankMadeUp } from "../support/minted.js";
import { ofType } from "../support/parts.js";
import { CLIENT_WIRES, eventsOf, transcodeChunks } from "./support.js";

const code = fc.string({ unit: fc.constantFrom("{", "}", '"', "\\", "]", "a", " ", "é"), maxLength: 12 });
const value = fc.dictionary(
  code,
  fc.oneof(code, fc.array(fc.dictionary(code, code, { maxKeys: 2 }), { maxLength: 2 })),
  { maxKeys: 3 },
);
/** Ways in which servers send the text of a call's arguments, before it is cut into fragments. */
const habit = fc.constantFrom(
  (json) => json,
  (json) => json + json,
  (json) => ` ${json}\n`,
  (json) => JSON.stringify(json),
);
const call = fc.record({ value, habit, size: fc.integer({ min: 1, max: 9 }) });

test("however calls are spelled, cut and interleaved, both engines give the client the completion's calls", () => {
  const stream = fc.record({
    calls: fc.array(call, { minLength: 1, maxLength: 3 }),
    switches: fc.array(fc.nat(3), { maxLength: 8 }),
    to: fc.constantFrom(...CLIENT_WIRES),
  });
  const law = ({ calls, switches, to }) => {
    const queues = calls.map(({ value, habit, size }, index) => {
      const fragments = habit(JSON.stringify(value)).match(new RegExp(`.{1,${size}}`, "gs"));
      return [callStart(index, `id${index}`), ...fragments.map((fragment) => callPiece(index, fragment))];
    });
    const early = switches.flatMap((index) => queues[index]?.splice(0, 5) ?? [says("a"), says("b"), says("c")]);
    const chunks = cutEvery(chatBody(early, queues.flat(), finish("tool_calls")), 200);
    const [wasm, ts] = ["wasm", "ts"].map((engine) => transcodeChunks(chunks, { to, engine }));
    const comparable = ({ text }) => JSON.stringify(eventsOf(text), blankMadeUp);
    const callsOf = ({ choice }) =>
      ofType(choice, "tool-call").map(({ id, function: called }) => [id, called.arguments]);
    expect(comparable(wasm)).toBe(comparable(ts));
    expect(callsOf(wasm.completion)).toHaveLength(calls.length);
    expect(callsOf(decodeChunks([wasm.bytes]).completion)).toStrictEqual(callsOf(wasm.completion));
  };
  fc.assert(fc.property(stream, law), { seed: 1, numRuns: 500 });
});

const oneFrameAChunk = (fragments) =>
  [callStart(0, "id0"), ...fragments.map((fragment) => callPiece(0, fragment))].map((event) =>
    utf8(`data: ${JSON.stringify(event)}\n\n`),
  );

test("before a call is delivered, a client gets all of its arguments but the bracket that closes them", () => {
  const law = (value, size, after, engine) => {
    const json = JSON.stringify({ padding: "x".repeat(20), value });
    const transcoder = createTranscoder({ to: "anthropic", wire: "openai-chat", engine });
    const fragments = (json + after).match(new RegExp(`.{1,${size}}`, "gs"));
    const text = Buffer.concat(oneFrameAChunk(fragments).map((chunk) => transcoder.push(chunk))).toString();
    transcoder[Symbol.dispose]();
    const sent = eventsOf(text).map((event) => event.delta?.partial_json ?? "");
    expect(sent.join("")).toBe(json.slice(0, -1));
  };
  const after = fc.constantFrom("", " ", '{"b":1}');
  fc.assert(fc.property(value, fc.integer({ min: 1, max: 9 }), after, fc.constantFrom("wasm", "ts"), law), {
    seed: 1,
    numRuns: 500,
  });
});

test("braces inside a call's arguments stay on the fast path", () => {
  const repeated = Array.from({ length: 50 }, () => [' {"', "a}", "\\", '"}', '"},']).flat();
  const [head, ...rest] = oneFrameAChunk(['{"list":', "[", ...repeated]);
  const transcoder = createTranscoder({ to: "anthropic", wire: "openai-chat", engine: "wasm" });
  for (const chunk of [head, ...rest.splice(0, 5)]) transcoder.push(chunk);
  const parse = vi.spyOn(JSON, "parse");
  for (const chunk of rest) transcoder.push(chunk);
  const parses = parse.mock.calls.length;
  parse.mockRestore();
  transcoder[Symbol.dispose]();
  expect(parses).toBe(0);
});
