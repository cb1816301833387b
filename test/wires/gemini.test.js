import { describe, expect, test } from "vitest";
import { syntheticBody } from "../support/bodies.js";
import { decode } from "../support/decode.js";
import { text } from "../support/parts.js";
import { syntheticEvents } from "../support/synthetic.js";
import { callsOf, codesOf, folding, thought, tokensOf } from "./support.js";

const fold = folding("gemini");
const part = (fields) => ({ candidates: [{ content: { parts: [fields] } }] });
const end = (finishReason = "STOP") => ({ candidates: [{ finishReason }] });

test("the array form gives the same as SSE, and is truncated without its last bracket", () => {
  const array = JSON.stringify(syntheticEvents("gemini"), null, 2);
  expect(decode(array)).toStrictEqual(decode(syntheticBody("gemini")));
  expect(decode(array.slice(0, -1)).completion.status).toBe("truncated");
});

test("a signature stays on the part that it came on", () => {
  const code = { executableCode: {}, thoughtSignature: "4" };
  const { choice, unknown } = fold(
    [
      { text: "a", thought: true, thoughtSignature: "1" },
      { text: "b" },
      { text: "", thoughtSignature: "2" },
      { functionCall: { name: "f" }, thoughtSignature: "3" },
      code,
    ].map(part),
    end(),
  );
  expect(choice).toMatchObject([
    thought("a", "1"),
    text("b"),
    text("", { signature: "2" }),
    { id: "minted-0", signature: "3" },
  ]);
  expect(unknown).toStrictEqual([{ position: 4, kind: "executableCode", value: code }]);
});

test("a big integer in arguments keeps its digits", () => {
  const frame = JSON.stringify(part({ functionCall: { name: "f", args: { n: 0, s: "x".repeat(500) } } })).replace(
    '"n":0',
    '"n":12345678901234567891',
  );
  expect(callsOf(fold(part({ text: "a" }), frame, end()))[0][2]).toContain('{"n":12345678901234567891,"s":"xxx');
});

describe("partialArgs", () => {
  const streamed = (...entries) =>
    [
      { name: "f", willContinue: true },
      ...entries.map((entry) => ({ partialArgs: [entry], willContinue: true })),
      {},
    ].map((functionCall) => part({ functionCall }));

  test("are values at paths", () => {
    const events = streamed(
      { jsonPath: "$.a[0].b", stringValue: "x", willContinue: true },
      { jsonPath: "$.a[0].b", stringValue: "y" },
      { jsonPath: "$['c.d']", nullValue: null },
      { jsonPath: "$.__proto__.e", numberValue: 0 },
    );
    expect(callsOf(fold(events, end()))).toStrictEqual([
      [undefined, "f", '{"a":[{"b":"xy"}],"c.d":null,"__proto__":{"e":0}}'],
    ]);
  });

  test("with a huge index, or left open, give no call", () => {
    expect(codesOf(fold(streamed({ jsonPath: "$.a[4000000000]", boolValue: true }), end()))).toStrictEqual([
      "malformed-tool-call",
    ]);
    expect(codesOf(fold(streamed().slice(0, -1), end()))).toStrictEqual(["incomplete-tool-call"]);
  });
});

test.each([
  ["content after an early STOP", [end(), part({ text: "a" })], "truncated"],
  ["a malformed call", [end("MALFORMED_FUNCTION_CALL")], "failed"],
  ["a blocked prompt", [{ promptFeedback: { blockReason: "SAFETY" } }], "content-filter"],
])("%s ends as it should", (_, events, outcome) => {
  const { status, final } = fold(events);
  expect(final?.finishReason ?? status).toBe(outcome);
});

test("usage on delta frames is current when the stream is cut", () => {
  const counted = (candidatesTokenCount) => ({
    ...part({ text: "a" }),
    usageMetadata: { promptTokenCount: 2, candidatesTokenCount, thoughtsTokenCount: 1 },
  });
  expect(tokensOf(fold([1, 2, 3, 40].map(counted)))).toStrictEqual([2, 41, 43, 0, 0, 1]);
});
