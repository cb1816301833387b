import { expect, test } from "vitest";
import { text } from "../support/parts.js";
import { callsOf, folding, letters, thought, tokensOf } from "./support.js";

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

test("a call keeps the first id and name, however late they come", () => {
  const json = JSON.stringify({ path: "reports/".repeat(6) });
  const fragments = letters(json).map((letter, at) => {
    const suffix = at < 20 ? "" : `${at}`;
    return event("tool-call-delta", { tool_calls: { id: suffix, function: { name: suffix, arguments: letter } } });
  });
  expect(callsOf(fold(event("tool-call-start", {}), fragments, end()))).toStrictEqual([["20", "20", json]]);
});
