import { expect, test } from "vitest";
import { ToolCall } from "../../bindings/model/tool-call.js";
import { createLiveArguments } from "../../bindings/partial/index.js";

const named = (internalCallId, name) => ({ type: "tool-call-delta", internalCallId, content: { type: "name", name } });
const delta = (internalCallId, text) => ({
  type: "tool-call-delta",
  internalCallId,
  content: { type: "delta", delta: text },
});
const whole = (internalCallId, name, value) => ({
  type: "tool-call",
  internalCallId,
  toolCall: ToolCall.fromWire("call_1", { name, arguments: value }),
});

function after(...items) {
  const live = createLiveArguments();
  for (const item of items) live.push(item);
  return [...live.calls.values()].map((call) => [call.internalCallId, call.name, call.status, call.snapshot()]);
}

test("interleaved calls each keep their own value", () => {
  expect(
    after(named("a", "find"), delta("b", '{"to":"Be'), delta("a", '{"q":"x'), named("b", "go"), delta("b", "rn")),
  ).toEqual([
    ["a", "find", "streaming", { q: "x" }],
    ["b", "go", "streaming", { to: "Bern" }],
  ]);
});

test("items about anything else are ignored", () => {
  const live = createLiveArguments();
  const cut = { type: "error", error: { fatal: true, code: "truncated", message: "cut" } };
  expect([live.push({ type: "text", text: "hi" }), live.push(cut), live.calls.size]).toEqual([undefined, undefined, 0]);
});

test("delivery completes the value in place", () => {
  const live = createLiveArguments();
  const call = live.push(delta("a", '{"q":"x'));
  const { value } = call;
  expect(live.push(whole("a", "find", { q: "xy" }))).toBe(call);
  expect(call.value).toBe(value);
  expect(value).toEqual({ q: "xy" });
});

test.each([
  ["with no fragments", [], { q: 1 }],
  ["that contradicts its fragments", [delta("a", '{"old":"x')], { q: 1 }],
  ["after fragments that were not JSON", [delta("a", "{oops")], { q: 1 }],
  ["whose arguments are a bare number", [delta("a", "42")], 42],
])("a call delivered %s shows the delivered arguments", (_, fragments, value) => {
  expect(after(...fragments, whole("a", "find", value))).toEqual([["a", "find", "delivered", value]]);
});

test.each(["incomplete-tool-call", "malformed-tool-call", "retracted-tool-call"])(
  "%s drops the call and leaves its value on show",
  (code) => {
    const error = { fatal: false, code, message: code, internalCallId: "a", name: "find", argumentsJson: '{"q":"x' };
    expect(after(delta("a", '{"q":"x'), { type: "error", error })).toEqual([["a", "find", "dropped", { q: "x" }]]);
  },
);
