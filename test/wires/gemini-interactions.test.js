import { expect, test } from "vitest";
import { callsOf, codesOf, folding, thought } from "./support.js";

const fold = folding("gemini-interactions");
const step = (start, ...deltas) => [
  { event_type: "step.start", index: 0, step: start },
  ...deltas.map((delta) => ({ event_type: "step.delta", index: 0, delta })),
  { event_type: "step.stop", index: 0 },
];
const end = (status) => ({ event_type: "interaction.completed", interaction: { status } });
const call = { type: "function_call", id: "a", name: "f", arguments: { n: 1 } };

test("the arguments of a step's start count only if no fragment follows", () => {
  expect(callsOf(fold(step(call), end("requires_action")))).toStrictEqual([["a", "f", '{"n":1}']]);
  expect(
    callsOf(fold(step(call, { type: "arguments_delta", arguments: '{"m":2}' }), end("requires_action"))),
  ).toStrictEqual([["a", "f", '{"m":2}']]);
});

test("an incomplete interaction drops a call without arguments", () => {
  expect(codesOf(fold(step({ ...call, arguments: {} }), end("incomplete")))).toStrictEqual(["incomplete-tool-call"]);
});

test("a thought that is only a signature is kept, and a server's step is merged", () => {
  const search = { type: "google_search_call", signature: "t" };
  const { choice, unknown } = fold(
    step({ type: "thought" }, { type: "thought_signature", signature: "s" }),
    step({ type: search.type, id: "g" }, search),
    end("completed"),
  );
  expect([choice, unknown]).toStrictEqual([
    [thought("", "s")],
    [{ position: 1, kind: search.type, value: { ...search, id: "g" } }],
  ]);
});

test("only interaction.completed ends the stream, and its status still counts", () => {
  expect([fold(step(call), "[DONE]").status, fold(end("failed")).status]).toStrictEqual(["truncated", "failed"]);
});
