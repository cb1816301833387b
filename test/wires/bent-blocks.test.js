// Servers that bend the wires of Anthropic, Gemini, Interactions and Bedrock.
import { expect, test } from "vitest";
import { block, messageEnd, messageStart } from "../support/events.js";
import { text } from "../support/parts.js";
import { callsOf, codesOf, folding, letters, thought } from "./support.js";

const WORDS = "A run of deltas that is long enough to be matched.";
const outcome = (completion) => [...callsOf(completion), ...codesOf(completion)];

const anthropic = (...events) => folding("anthropic")(messageStart(), ...events, messageEnd("tool_use"));
const toolUse = (id, input = {}) => ({ type: "tool_use", id, name: "f", input });
const json = (partial_json) => ({ type: "input_json_delta", partial_json });

test("Anthropic: a delta goes by its own type, whatever its block", () => {
  const thinking = letters(WORDS).map((letter) => ({ type: "thinking_delta", thinking: letter }));
  const words = letters(WORDS).map((letter) => ({ type: "text_delta", text: letter }));
  for (const type of ["text", "thinking"]) {
    const events = block(0, { type }, ...thinking, { type: "signature_delta", signature: "s" }, ...words);
    expect(anthropic(events).choice).toStrictEqual([thought(WORDS, "s"), text(WORDS)]);
  }
});

test("Anthropic: blocks may overlap, and a start's input counts only without fragments", () => {
  const [x, y] = [block(3, toolUse("x", { a: 1 }), json("")), block(9, toolUse("y", { a: 1 }), json('{"b":2}'))];
  expect(outcome(anthropic(x.flatMap((event, at) => [event, y[at]])))).toStrictEqual([
    ["x", "f", '{"a":1}'],
    ["y", "f", '{"b":2}'],
  ]);
});

test("Anthropic: a call whose fragment went to a text block is not given {}", () => {
  const [start, fragment, stop] = block(1, toolUse("x"), json('{"a":1}'));
  const completion = anthropic(block(0, { type: "text" }), start, { ...fragment, index: 0 }, stop);
  expect(outcome(completion)).toStrictEqual(["malformed-tool-call"]);
});

const candidate = (parts, finishReason) => ({ candidates: [{ content: { parts }, finishReason }] });
const gemini = (...parts) =>
  folding("gemini")(
    parts.map((part) => candidate([part])),
    candidate([], "STOP"),
  );
const at = (jsonPath, stringValue, willContinue) => ({ partialArgs: [{ jsonPath, stringValue, willContinue }] });
const opening = { name: "f", willContinue: true };
const A = [undefined, "f", '{"a":"b"}'];

test.each([
  ["values at paths", [opening, at("$.a", "", true), at("$.a", "b")], [A]],
  ["a placeholder beside its values", [opening, { ...at("$.a", "b"), args: {} }], [A]],
  ["whole arguments on its opening part", [{ ...opening, args: { a: "b" } }, {}], [A]],
  ["values after whole arguments", [{ ...opening, args: { c: 1 } }, at("$.a", "b")], ["malformed-tool-call"]],
  ["no opening part", [at("$.a", "b")], ["malformed-tool-call"]],
  ["no last part", [opening, at("$.a", "b", true)], ["incomplete-tool-call"]],
  [
    "a named call in place of its last part",
    [opening, { name: "f", args: { a: "b" } }, {}],
    [A, "incomplete-tool-call"],
  ],
])("Gemini: a streamed call with %s", (_, calls, expected) => {
  expect(outcome(gemini(...calls.map((functionCall) => ({ functionCall }))))).toStrictEqual(expected);
});

test.each(["", null])("Gemini: the filler text %j hides no call and no media", (filler) => {
  const completion = gemini(
    { text: filler, functionCall: { name: "f", args: { a: "b" } } },
    { text: filler, functionCall: null, inlineData: { data: "AA==" } },
    { text: filler, functionCall: null },
  );
  expect([...outcome(completion), ...completion.unknown.map(({ kind }) => kind)]).toStrictEqual([A, "inlineData"]);
});

test("Gemini: chunks wrapped in `response` read as bare ones, and so does their error", () => {
  const chunks = letters(WORDS).map((letter) => candidate([{ text: letter }]));
  const fold = (last) => folding("gemini")([...chunks, last].map((response) => ({ response })));
  expect(fold(candidate([], "STOP"))).toMatchObject({ status: "complete", choice: [text(WORDS)] });
  expect(fold({ error: { message: "Lost" } })).toMatchObject({ choice: [text(WORDS)], errors: [{ message: "Lost" }] });
});

const interactions = folding("gemini-interactions");
const completed = { event_type: "interaction.completed", interaction: { status: "completed" } };
const failed = { event_type: "interaction.status_update", status: "failed" };

test("Interactions: a failed status is a failure, whatever follows", () => {
  for (const events of [[failed], [failed, completed]]) {
    expect(interactions(events).errors).toMatchObject([{ code: "provider", providerCode: "failed" }]);
  }
});

test("Interactions: a step's own error fails the stream, and its text is kept", () => {
  const step = { type: "model_output", content: [text("Half")], error: { code: 13, message: "Lost" } };
  expect(interactions({ event_type: "step.start", index: 0, step }, completed)).toMatchObject({
    status: "failed",
    choice: [text("Half")],
    errors: [{ message: "Lost" }],
  });
});

test("Bedrock: a second start under an open index does not give its arguments to the first call", () => {
  const start = (toolUseId, name) => ({
    contentBlockStart: { contentBlockIndex: 0, start: { toolUse: { toolUseId, name } } },
  });
  const fragment = { contentBlockDelta: { contentBlockIndex: 0, delta: { toolUse: { input: '{"a":1}' } } } };
  const completion = folding("bedrock")(start("x", "f"), start("y", "g"), fragment, {
    messageStop: { stopReason: "tool_use" },
  });
  expect(outcome(completion)).toStrictEqual([
    ["x", "f", "{}"],
    ["y", "g", '{"a":1}'],
  ]);
});
