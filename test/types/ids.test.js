import { expect, test } from "vitest";
import { createAccumulator, EmptyToolCallIdError, ProviderCallId, ToolCall } from "../../bindings/index.js";
import { ENGINES } from "../support/decode.js";

const ABSENT = [undefined, null, ""];
const TRUTH_TABLE = [
  ["call", "item", { callId: "call", itemId: "item" }],
  ...ABSENT.map((none) => ["call", none, { callId: "call" }]),
  ...ABSENT.map((none) => [none, "item", { callId: "item" }]),
  ...ABSENT.flatMap((none) => ABSENT.map((other) => [none, other, undefined])),
];

test.each(TRUTH_TABLE)("the ids %j and %j give %j, in the helper and in both engines", (callId, toolId, expected) => {
  expect(ProviderCallId.fromOptionalWire(callId, toolId)).toStrictEqual(expected);
  for (const engine of ENGINES) {
    const accumulator = createAccumulator({ engine });
    accumulator.push({ type: "tool-call-delta", key: 0, name: "f", callId, toolId });
    const [assembled] = accumulator.push({ type: "tool-call-end", key: 0 });
    const [whole] = accumulator.push({ type: "tool-call", name: "f", callId, toolId });
    expect([assembled.toolCall.provider, whole.toolCall.provider]).toStrictEqual([expected, expected]);
  }
});

test("an id is never empty", () => {
  expect(ProviderCallId.create("")).toBeUndefined();
  expect(ProviderCallId.withItemId({ callId: "a" }, "")).toStrictEqual({ callId: "a" });
  expect(ProviderCallId.deserialize({ call_id: "a", item_id: "" })).toStrictEqual({ callId: "a" });
  expect(() => ProviderCallId.deserialize({ call_id: "" })).toThrow(EmptyToolCallIdError);
  expect(() => ProviderCallId.deserialize("a")).toThrow(TypeError);
});

test("an id has rig's form", () => {
  expect(ProviderCallId.serialize({ callId: "a", itemId: "b" })).toStrictEqual({ call_id: "a", item_id: "b" });
});

test("an item id alone is no provider identity", () => {
  const called = { name: "f", arguments: { a: 1 }, argumentsJson: '{"a":1}' };
  const minted = { id: expect.stringMatching(/^[\w-]{21}$/), function: called };
  expect(ToolCall.fromDualWire("fc", "", called)).toStrictEqual(minted);
  expect(ToolCall.fromWire("", { name: "f", arguments: { a: 1 } })).toStrictEqual(minted);
  expect(ToolCall.fromDualWire("fc", "a", called)).toStrictEqual({
    id: "a",
    provider: { callId: "a", itemId: "fc" },
    function: called,
  });
});
