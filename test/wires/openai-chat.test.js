import { expect, test } from "vitest";
import { callPiece, callStart, chunk, finish, says } from "../support/events.js";
import { text } from "../support/parts.js";
import { callsOf, codesOf, folding, thought, tokensOf } from "./support.js";

const fold = folding("openai-chat");

test.each([
  [
    "one index for two ids",
    [callStart(0, "a", "f", "{}"), callStart(0, "b", "g", "{}")],
    [
      ["a", "f", "{}"],
      ["b", "g", "{}"],
    ],
  ],
  [
    "no index and no id",
    [callStart(undefined, undefined, "f", "{}"), callStart(undefined, undefined, "f", "{}")],
    Array(2).fill([undefined, "f", "{}"]),
  ],
  ["a name on every fragment", [..."{ }"].map((piece) => callStart(0, "", "f", piece)), [[undefined, "f", "{ }"]]],
  ["a late name", [callPiece(0, "{"), callStart(0, "a", "f", "}")], [["a", "f", "{}"]]],
  ["a placeholder", [callStart(0, "a", "f", "{}"), callPiece(0, '{"n":1}')], [["a", "f", '{"n":1}']]],
  ["cumulative fragments", [callStart(0, "a", "f", '{"n"'), callPiece(0, '{"n":1}')], [["a", "f", '{"n":1}']]],
  ["an object as arguments", [callStart(0, "a", "f", { n: 1 })], [["a", "f", '{"n":1}']]],
  ["null as arguments", [callStart(0, "a", "f", "null")], [["a", "f", "{}"]]],
  ["the legacy field", [chunk({ function_call: { name: "f", arguments: "{}" } })], [[undefined, "f", "{}"]]],
])("calls survive %s", (_, events, calls) => {
  expect(callsOf(fold(events, finish()))).toStrictEqual(calls);
});

test("a call with no argument bytes is dropped under the token limit", () => {
  expect(codesOf(fold(callStart(0, "a"), finish("length")))).toStrictEqual(["incomplete-tool-call"]);
});

test("reasoning sent twice counts once, and a late signature joins it", () => {
  const twice = (words) => chunk({ reasoning: words, reasoning_details: [{ text: words }] });
  const { choice } = fold(
    [..."abc"].map(twice),
    says("x"),
    chunk({ reasoning_details: [{ signature: "s" }] }),
    finish(),
  );
  expect(choice).toStrictEqual([thought("abc", "s"), text("x")]);
});

test("content may be an array, and a refusal is marked", () => {
  const parts = chunk({ content: [{ type: "thinking", thinking: [text("a")] }, text("b")] });
  expect(fold(parts, chunk({ refusal: "No" }), "[DONE]").choice).toStrictEqual([
    { ...thought("a"), additionalParams: { field: "content" } },
    text("b"),
    text("No", { refusal: true }),
  ]);
});

test("tokens that only the total counts are output", () => {
  const usage = {
    prompt_tokens: 10,
    completion_tokens: 2,
    total_tokens: 17,
    prompt_cache_hit_tokens: 4,
    completion_tokens_details: { reasoning_tokens: 5 },
  };
  expect(tokensOf(fold(finish(), { choices: [], usage }))).toStrictEqual([10, 7, 17, 4, 0, 5]);
});

test("an error as the finish reason is a failure", () => {
  expect(fold(says("a"), finish("error"), "[DONE]").status).toBe("failed");
});
