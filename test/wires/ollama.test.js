import { expect, test } from "vitest";
import { text } from "../support/parts.js";
import { callsOf, folding, thought } from "./support.js";

const fold = folding("ollama");
const line = (message, done = false) => ({ model: "m", message, done });

test("calls are never merged, and the last line may carry content", () => {
  const call = line({ tool_calls: [{ function: { index: 0, name: "f", arguments: { n: 1 } } }] });
  const result = fold(call, call, line({ content: "a" }, true));
  expect([callsOf(result), result.choice[2]]).toStrictEqual([Array(2).fill([undefined, "f", '{"n":1}']), text("a")]);
});

test("the generate endpoint has its words at the top level", () => {
  expect(fold({ response: "", thinking: "a", done: false }, { response: "b", done: true }).choice).toStrictEqual([
    thought("a"),
    text("b"),
  ]);
});

test("an error line is fatal", () => {
  expect(fold(line({ content: "a" }), { error: "No memory" })).toMatchObject({
    status: "failed",
    errors: [{ message: "No memory" }],
  });
});
