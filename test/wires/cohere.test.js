import { expect, test } from "vitest";
import { text } from "../support/parts.js";
import { folding, thought, tokensOf } from "./support.js";

const fold = (...events) => folding("cohere")({ type: "message-start" }, ...events);
const event = (type, message) => ({ type, index: 0, delta: { message } });
const end = (delta) => ({ type: "message-end", delta: { finish_reason: "COMPLETE", ...delta } });

test("a plan is marked reasoning, and a citation joins its text", () => {
  const events = [
    event("tool-plan-delta", { tool_plan: "a" }),
    event("content-delta", { content: { text: "b" } }),
    event("citation-start", { citations: { start: 0 } }),
  ];
  expect(fold(events, end()).choice).toStrictEqual([
    { ...thought("a"), additionalParams: { toolPlan: true } },
    text("b", { citations: [{ start: 0 }] }),
  ]);
});

test("tokens outrank billed units", () => {
  const usage = {
    tokens: { input_tokens: 90, output_tokens: 5 },
    billed_units: { input_tokens: 9 },
    cached_tokens: 80,
  };
  expect(tokensOf(fold(end({ usage })))).toStrictEqual([90, 5, 95, 80, 0, 0]);
});

test("ERROR is a failure, and [DONE] alone is no end", () => {
  expect(fold(end({ finish_reason: "ERROR", error: "No" })).errors).toMatchObject([
    { code: "provider", message: "No" },
  ]);
  expect(fold("[DONE]").status).toBe("truncated");
});
