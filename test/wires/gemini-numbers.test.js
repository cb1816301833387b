import { expect, test } from "vitest";
import { decode } from "../support/decode.js";
import { callsOf, codesOf, folding, textOf } from "./support.js";

const fold = folding("gemini");
const candidate = (text, more) => ({ content: { parts: [{ text }] }, ...more });
const VERTEX = { createTime: "2026-01-01T00:00:00Z" };

test.each([
  [1, {}, "stop", "STOP"],
  [2, VERTEX, "length", "MAX_TOKENS"],
  ["3", {}, "content-filter", "SAFETY"],
  [9, {}, "content-filter", "SPII"],
  [10, VERTEX, "content-filter", "MODEL_ARMOR"],
  [99, {}, "other", "99"],
])("the finish reason %j beside %j is %s", (number, more, finishReason, nativeFinishReason) => {
  const { final } = fold({ candidates: [candidate("Hi", { finishReason: number })], ...more });
  expect(final).toMatchObject({ finishReason, nativeFinishReason });
});

test.each([
  [10, {}],
  [9, VERTEX],
])("the finish reason %i beside %j is a failure", (finishReason, more) => {
  const { errors } = fold({ candidates: [{ finishReason }], ...more });
  expect(errors).toMatchObject([{ code: "provider", providerCode: "MALFORMED_FUNCTION_CALL" }]);
});

test("the number 0 is no reason, and another blocks the prompt", () => {
  const unset = { candidates: [candidate("Hi", { finishReason: 0 })], promptFeedback: { blockReason: 0 } };
  expect(fold(unset).status).toBe("truncated");
  expect(fold({ promptFeedback: { blockReason: 4 } }).final).toMatchObject({
    finishReason: "content-filter",
    nativeFinishReason: "PROHIBITED_CONTENT",
  });
});

test("an index, a count and a status may be strings", () => {
  const candidates = ["0", "1"].map((index) => candidate(index, { index, finishReason: "STOP" }));
  const completion = fold({ candidates, usageMetadata: { promptTokenCount: "7" } });
  expect([textOf(completion), completion.usage.inputTokens]).toStrictEqual(["0", 7]);
  expect(fold({ error: { code: "503", message: "No" } }).errors).toMatchObject([{ status: 503, kind: "overloaded" }]);
});

function streamedNumber(json) {
  const call = `{"name":"f","partialArgs":[{"jsonPath":"$.id","numberValue":${json}},{"jsonPath":"$.a","stringValue":"1"}]}`;
  return decode(`data: {"candidates":[{"content":{"parts":[{"functionCall":${call}}]},"finishReason":"STOP"}]}\n\n`)
    .completion;
}

test.each(["12345678901234567891", '"12345678901234567891"', '"-1.5"', "1e400", "7"])(
  "the streamed number %s keeps its digits",
  (json) => {
    expect(callsOf(streamedNumber(json))).toStrictEqual([
      [undefined, "f", `{"id":${json.replaceAll('"', "")},"a":"1"}`],
    ]);
  },
);

test.each(['"NaN"', '"1,\\"b\\":2"'])("the streamed number %s spoils its call", (json) => {
  expect(codesOf(streamedNumber(json))).toStrictEqual(["malformed-tool-call"]);
});
