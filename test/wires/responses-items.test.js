import { expect, test } from "vitest";
import { StreamedAssistantContent } from "../../bindings/index.js";
import { decode } from "../support/decode.js";
import { response, responsesBody } from "../support/events.js";
import { ofType } from "../support/parts.js";
import { syntheticEvents } from "../support/synthetic.js";
import { callsOf, codesOf, folding, letters, reasoningOf, textOf } from "./support.js";

const fold = folding("openai-responses");
const WORDS = "A run of deltas that is long enough to be matched.";
const LONG = JSON.stringify({ note: WORDS });
const added = (output_index, item) => response("output_item.added", { output_index, item });
const done = (output_index, item) => response("output_item.done", { output_index, item });
const ended = (output = [], status = "completed") => response(status, { response: { status, output } });
const call = (call_id, text = "", status = undefined) => ({
  type: "function_call",
  id: `fc_${call_id}`,
  call_id,
  name: "f",
  arguments: text,
  status,
});
const message = (text, id = "msg_1") => ({ type: "message", id, content: [{ type: "output_text", text }] });
const reasoning = (encrypted_content) => ({ type: "reasoning", id: "rs_1", summary: [], encrypted_content });
const run = (type, words, fields) => letters(words).map((delta) => response(`${type}.delta`, { ...fields, delta }));
const outcome = (completion) => [...callsOf(completion), ...codesOf(completion)];

const TURN = {
  reasoning: letters(WORDS),
  text: letters(WORDS),
  calls: ["x", "y"].map((id) => ({ id, name: "f", fragments: letters(LONG) })),
};
const without = (type) => (event) => (event.type.endsWith(type) ? [] : event);
const rotated = (event, at) => ({ ...event, item_id: `id${at}`, item: event.item && { ...event.item, id: `id${at}` } });

test.each([
  ["no output_index", (event) => ({ ...event, output_index: undefined })],
  ["one output_index for all", (event) => ({ ...event, output_index: 0 })],
  ["gaps between indexes", (event) => ({ ...event, output_index: event.output_index * 5 + 3 })],
  ["item ids that change", rotated],
  ["no indexes and no item ids", (event) => ({ ...event, output_index: undefined, item_id: undefined })],
  ["no announcements", without("output_item.added")],
  ["no closed items", without(".done")],
  ["no deltas", without(".delta")],
  ["only the terminal event", (event) => (event.type === "response.completed" ? event : [])],
  [
    "an empty final output",
    (event) => (event.response ? { ...event, response: { ...event.response, output: [] } } : event),
  ],
  ["every item event twice", (event) => (event.item ? [event, event] : event)],
])("the message is the same with %s", (_, bend) => {
  const completion = fold(syntheticEvents("openai-responses", TURN).flatMap(bend));
  expect([reasoningOf(completion), textOf(completion), ...outcome(completion)]).toStrictEqual([
    WORDS,
    WORDS,
    ["x", "f", LONG],
    ["y", "f", LONG],
  ]);
});

test("calls that overlap under one index go by their item ids", () => {
  const [x, y] = ["x", "y"].map((id) => run("function_call_arguments", LONG, { output_index: 0, item_id: `fc_${id}` }));
  const completion = fold(
    added(0, call("x")),
    added(0, call("y")),
    x.flatMap((event, at) => [event, y[at]]),
    ended(),
  );
  expect(outcome(completion)).toStrictEqual([
    ["x", "f", LONG],
    ["y", "f", LONG],
  ]);
});

test("a closed item replaces its deltas, and the final output does not replace a closed item", () => {
  const events = [
    done(0, reasoning("closed")),
    run("output_text", WORDS, { output_index: 1 }),
    done(1, message("Closed")),
  ];
  const completion = fold(...events, ended([reasoning("final"), message("Final")]));
  expect([completion.choice[0].content, textOf(completion)]).toStrictEqual([
    [{ type: "encrypted", data: "closed" }],
    "Closed",
  ]);
});

test("the final output supplies a call while it leaves out the reasoning", () => {
  const completion = fold(done(0, reasoning("blob")), done(1, message("Hi")), ended([message("Hi"), call("x", LONG)]));
  expect([textOf(completion), ...outcome(completion)]).toStrictEqual(["Hi", ["x", "f", LONG]]);
});

test.each([
  ["the final output has them", [done(0, call("x", "", "completed")), ended([call("x", LONG)])], [["x", "f", LONG]]],
  [
    "only its announcement had them",
    [added(0, call("x", LONG)), done(0, call("x", "", "completed")), ended()],
    [["x", "f", LONG]],
  ],
  ["it closed as completed", [done(0, call("x", "", "completed")), ended([], "incomplete")], [["x", "f", "{}"]]],
  ["it closed as incomplete", [done(0, call("x", "", "incomplete")), ended()], ["incomplete-tool-call"]],
  ["it had a placeholder and was cut", [added(0, call("x", "{}")), ended([], "incomplete")], ["incomplete-tool-call"]],
  ["the body ends first", [done(0, call("x", "", "completed"))], ["incomplete-tool-call", "truncated"]],
])("a call that closes without arguments, when %s", (_, events, expected) => {
  expect(outcome(fold(events))).toStrictEqual(expected);
});

test("a failed response keeps the words of its output, and delivers no open call", () => {
  const events = [run("output_text", "Ha", { output_index: 0 }), added(1, call("x"))];
  const completion = fold(...events, ended([message("Half"), call("x", LONG)], "failed"));
  expect([textOf(completion), ...outcome(completion)]).toStrictEqual(["Half", "incomplete-tool-call", "provider"]);
});

test("a gap in the sequence numbers spoils an open call, unless it is restated", () => {
  const events = [added(0, call("x")), ...run("function_call_arguments", LONG, { output_index: 0 })]
    .map((event, sequence_number) => ({ ...event, sequence_number }))
    .toSpliced(40, 1);
  expect(outcome(fold(events, ended()))).toStrictEqual(["malformed-tool-call"]);
  expect(outcome(fold(events, done(0, call("x", LONG)), ended()))).toStrictEqual([["x", "f", LONG]]);
});

test("only the first text of a second message starts a passage, also after a round trip through rig's form", () => {
  const passages = [0, 1].flatMap((output_index) => run("output_text", WORDS, { output_index }));
  const texts = ofType(decode(responsesBody(passages, ended())).items, "text");
  expect(texts.flatMap(({ starts }, at) => (starts ? [at] : []))).toStrictEqual([WORDS.length]);
  const { serialize, deserialize } = StreamedAssistantContent;
  expect(texts.map((item) => deserialize(serialize(item)))).toStrictEqual(texts);
});

test("a call that only its arguments' last event names is delivered", () => {
  const at = { output_index: 0, call_id: "x" };
  const last = response("function_call_arguments.done", { ...at, name: "f", arguments: LONG });
  expect(outcome(fold(run("function_call_arguments", LONG, at), last, ended()))).toStrictEqual([["x", "f", LONG]]);
});
