import fc from "fast-check";
import { expect, test } from "vitest";
import { cutEvery } from "../support/bodies.js";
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
