import { expect, test } from "vitest";
import { framesOf } from "../support/bodies.js";
import { countFastFrames } from "../support/decode.js";
import { callPiece, callStart, chunk, finish, says } from "../support/events.js";
import { callsOf, codesOf, folding, letters } from "./support.js";

const fold = folding("openai-chat");
const outcome = (...events) => {
  const completion = fold(...events);
  return [...callsOf(completion), ...codesOf(completion)];
};
const fragment = (fields, name, text) => chunk({ tool_calls: [{ ...fields, function: { name, arguments: text } }] });
const A = '{"a":1}';
const B = '{"b":2}';
const LONG = JSON.stringify({ path: "reports/".repeat(6) });
const spelled = (index, text) => letters(text).map((letter) => callPiece(index, letter));
const END = [finish("tool_calls"), "[DONE]"];
const MALFORMED = "malformed-tool-call";
const INCOMPLETE = "incomplete-tool-call";

test("the long runs of these tests take the fast path", () => {
  expect(countFastFrames(framesOf("openai-chat", [callStart(0, "x"), ...spelled(0, LONG)]))).toBeGreaterThan(30);
});

test.each([
  [
    "blank ids and names",
    [callStart(0, "x"), callStart(0, "", "", '{"a"'), callStart(0, null, null, ":1}")],
    [["x", "f", A]],
  ],
  [
    "a late name and a later id",
    [callPiece(0, '{"a"'), callStart(0, null, "f"), callStart(0, "x", null, ":1}")],
    [["x", "f", A]],
  ],
  ["a new id on a nameless fragment", [callStart(0, "x"), callStart(0, "y", null, A)], [["x", "f", A]]],
  [
    "an id and a name on every fragment",
    letters(LONG).map((letter) => callStart(0, "x", "f", letter)),
    [["x", "f", LONG]],
  ],
  ["the name `null`", [callStart(0, "x"), callStart(0, null, "null", A)], [["x", "f", A]]],
  ["a name in pieces", [callStart(0, "x", "get_"), callStart(0, null, "time", A)], [["x", "get_time", A]]],
  ["a name that grows", [callStart(0, "x", "get"), callStart(0, "x", "get_time", A)], [["x", "get_time", A]]],
  ["a name in pieces with no id", [callStart(0, null, "get_"), callStart(0, null, "time", A)], [MALFORMED]],
  [
    "one id for two calls",
    [callStart(0, "x", "f", A), callStart(1, "x", "f", B)],
    [
      ["x", "f", A],
      ["x", "f", B],
    ],
  ],
  [
    "a repeat under a new index",
    [callStart(0, "x"), spelled(0, LONG), callStart(1, "x"), spelled(1, LONG)],
    [["x", "f", LONG]],
  ],
  [
    "equal calls with two ids",
    [callStart(0, "x", "f", A), callStart(0, "y", "f", A)],
    [
      ["x", "f", A],
      ["y", "f", A],
    ],
  ],
  [
    "equal calls with no id",
    [callStart(0, null, "f", A), callStart(0, null, "f", A)],
    [
      [undefined, "f", A],
      [undefined, "f", A],
    ],
  ],
  [
    "one index for long calls",
    [callStart(0, "x"), spelled(0, LONG), callStart(0, "y"), spelled(0, LONG)],
    [
      ["x", "f", LONG],
      ["y", "f", LONG],
    ],
  ],
  [
    "ids in place of indexes",
    [
      fragment({ id: "x" }, "f"),
      fragment({ id: "y" }, "g"),
      letters(LONG).flatMap((letter) => ["x", "y"].map((id) => fragment({ id }, null, letter))),
    ],
    [
      ["x", "f", LONG],
      ["y", "g", LONG],
    ],
  ],
  ["an index only on the first fragment", [callStart(7, "x"), fragment({}, null, A)], [["x", "f", A]]],
  [
    "a filled-in `custom` beside the function",
    [callStart(0, "x"), fragment({ index: 0, type: "", custom: { name: "", input: "" } }, "", A)],
    [["x", "f", A]],
  ],
  [
    "a call repeated in the legacy member",
    [chunk({ ...callStart(0, "x", "f", A).choices[0].delta, function_call: { name: "f", arguments: A } })],
    [["x", "f", A]],
  ],
])("calls are told apart despite %s", (_, events, expected) => {
  expect(outcome(...events, END)).toStrictEqual(expected);
});

test.each([
  ["an object", [{ a: 1 }], A],
  ["a placeholder first", ["{}", ...letters(LONG)], LONG],
  ["all the text so far in each fragment", letters(LONG).map((_, at) => LONG.slice(0, at + 1)), LONG],
  ["the whole text once more", [...letters(LONG), LONG], LONG],
  ["three copies", letters(LONG.repeat(3)), LONG],
  ["a string that holds the object", letters(JSON.stringify(LONG)), LONG],
  ["a value that holds JSON", [JSON.stringify({ a: A })], JSON.stringify({ a: A })],
  ["nothing", [], "{}"],
  ["the text null", ["nu", "ll"], "{}"],
  ["two different objects", [A, B], undefined],
  ["cut text", letters(LONG).slice(0, -1), undefined],
  ["an array", ["[1]"], undefined],
])("arguments sent as %s", (_, pieces, expected) => {
  const events = pieces.map((piece) => callPiece(0, piece));
  expect(outcome(callStart(0, "x"), events, END)).toStrictEqual([expected ? ["x", "f", expected] : MALFORMED]);
});

test("[DONE] alone delivers whole arguments, and gives no call {}", () => {
  expect(outcome(callStart(0, "x", "f", A), callStart(1, "y"), "[DONE]")).toStrictEqual([["x", "f", A], INCOMPLETE]);
});

test.each(["", "{}", '{"path":'])("a finish reason after the arguments %j leaves the call open", (first) => {
  const rest = first === "{}" ? LONG : LONG.slice(first.length);
  const events = [callStart(0, "x", "f", first), finish("tool_calls"), spelled(0, rest)];
  expect(outcome(...events, END)).toStrictEqual([["x", "f", LONG]]);
  expect(outcome(...events)).toStrictEqual([INCOMPLETE, "truncated"]);
});

test("text that follows a finish reason withdraws it", () => {
  const run = letters(LONG).map(says);
  expect(fold(run, finish(), run).status).toBe("truncated");
  expect(fold(run, finish(), run, finish("length")).final.nativeFinishReason).toBe("length");
});

test("a finish reason delivers whole calls at once, so a later error keeps them", () => {
  const error = { error: { message: "Lost" } };
  expect(outcome(callStart(0, "x", "f", A), finish(), error)).toStrictEqual([["x", "f", A], "provider"]);
  expect(outcome(callStart(0, "x", "f", A), error, END)).toStrictEqual([INCOMPLETE, "provider"]);
});
