import { inspect } from "node:util";
import { expect, test } from "vitest";
import { StreamedAssistantContent, ToolCall, UnknownPayload } from "../../bindings/index.js";

const { serialize, deserialize } = StreamedAssistantContent;
const usage = {
  inputTokens: 6,
  outputTokens: 5,
  totalTokens: 11,
  cachedInputTokens: 3,
  cacheWriteTokens: 2,
  reasoningTokens: 1,
};
const rigFinal = (more) => ({
  kind: "final",
  provider: "p",
  message_id: null,
  response_id: null,
  model: null,
  ...more,
  usage: {
    input_tokens: 6,
    output_tokens: 5,
    total_tokens: 11,
    cached_input_tokens: 3,
    cache_creation_input_tokens: 2,
    tool_use_prompt_tokens: 0,
    reasoning_tokens: 1,
  },
});
const final = (more) => StreamedAssistantContent.finalResponse({ provider: "p", usage, ...more });

test.each([
  [StreamedAssistantContent.text("a"), { text: "a" }],
  [
    {
      type: "tool-call",
      toolCall: ToolCall.fromDualWire("fc", "c", { name: "f", arguments: { a: 1 } }),
      internalCallId: "i",
    },
    {
      tool_call: {
        id: "c",
        provider: { call_id: "c", item_id: "fc" },
        function: { name: "f", arguments: { a: 1 } },
        signature: null,
        additional_params: null,
      },
      internal_call_id: "i",
    },
  ],
  [
    { type: "tool-call-delta", internalCallId: "i", content: { type: "name", name: "f" } },
    { internal_call_id: "i", content: { Name: "f" } },
  ],
  [
    { type: "tool-call-delta", internalCallId: "i", content: { type: "delta", delta: "{" } },
    { internal_call_id: "i", content: { Delta: "{" } },
  ],
  [
    {
      type: "reasoning",
      id: "i",
      reasoning: {
        content: [
          { type: "text", text: "a", signature: "s" },
          { type: "summary", text: "b" },
          { type: "encrypted", data: "c" },
          { type: "redacted", data: "d" },
        ],
      },
    },
    {
      id: "i",
      reasoning: {
        id: null,
        content: [
          { type: "text", content: { text: "a", signature: "s" } },
          { type: "summary", content: "b" },
          { type: "encrypted", content: "c" },
          { type: "redacted", content: { data: "d" } },
        ],
      },
    },
  ],
  [
    { type: "reasoning-delta", id: "i", providerId: "rs", reasoning: "a" },
    { id: "i", provider_id: "rs", reasoning: "a" },
  ],
  [final({ finishReason: "tool-calls", model: "m" }), rigFinal({ finish_reason: "tool_calls", model: "m" })],
  [final({ finishReason: "other", nativeFinishReason: "pause" }), rigFinal({ finish_reason: { other: "pause" } })],
  [final({}), rigFinal({ finish_reason: null })],
  ...[{ text: 1 }, { kind: "final" }, [1], null].map((value) => [
    { type: "unknown", payload: new UnknownPayload(value) },
    value,
  ]),
])("item %# has rig's form, both ways", (item, value) => {
  expect(serialize(item)).toStrictEqual(value);
  expect(deserialize(value)).toStrictEqual(item);
});

test("a big integer and a refusal survive the round trip", () => {
  const argumentsJson = '{"n":12345678901234567891}';
  const toolCall = ToolCall.fromWire("c", { name: "f", arguments: JSON.parse(argumentsJson), argumentsJson });
  for (const item of [
    { type: "tool-call", toolCall, internalCallId: "i" },
    { type: "text", text: "No", additionalParams: { refusal: true } },
  ]) {
    expect(deserialize(JSON.parse(JSON.stringify(serialize(item))))).toStrictEqual(item);
  }
});

test("an unknown payload serialises to its value, but prints only its size", () => {
  const payload = new UnknownPayload({ secret: "é" });
  expect(JSON.stringify(payload)).toBe('{"secret":"é"}');
  expect([`${payload}`, inspect({ payload })]).toStrictEqual([
    "UnknownPayload(15 bytes)",
    "{ payload: UnknownPayload(15 bytes) }",
  ]);
  expect(structuredClone(payload).value).toStrictEqual(payload.value);
});

const withUsage = (more) => {
  const event = rigFinal({ finish_reason: null });
  const { reasoning_tokens, ...rest } = event.usage;
  return { ...event, usage: { ...rest, reasoning_tokens, ...more } };
};
const rigCall = (more) => ({
  tool_call: { id: "c", function: { name: "f", arguments: {} }, signature: null, additional_params: null, ...more },
  internal_call_id: "i",
});

test.each([
  rigCall({ id: "" }),
  { internal_call_id: "i", content: { Name: "f", Delta: "{" } },
  { text: "a", additional_params: [1] },
  rigFinal({ finish_reason: { other: "a", more: 1 } }),
  { ...rigFinal(), usage: {} },
  withUsage({ input_tokens: -1 }),
  withUsage({ input_tokens: 1.5 }),
  withUsage({ output_tokens: null }),
  withUsage({ tool_use_prompt_tokens: "1" }),
])("what rig reads as unknown is unknown: %j", (value) => {
  expect(deserialize(value)).toStrictEqual({ type: "unknown", payload: new UnknownPayload(value) });
});

test.each([
  rigCall({ additional_params: [1] }),
  rigCall({ additional_params: "a" }),
  rigCall({ additional_params: false }),
  withUsage({ tool_use_prompt_tokens: 4 }),
])("what rig keeps is read, and written back: %j", (value) => {
  expect(deserialize(value).type).not.toBe("unknown");
  expect(serialize(deserialize(value))).toStrictEqual(value);
});

test("empty names, ids and text metadata are dropped, both ways", () => {
  expect(deserialize(rigFinal({ model: "", message_id: "", response_id: "", provider_request_id: "" }))).toStrictEqual(
    final({}),
  );
  expect(serialize(final({ model: "", messageId: "", providerRequestId: "" }))).toStrictEqual(serialize(final({})));
  expect(deserialize({ text: "a", additional_params: {} })).toStrictEqual({ type: "text", text: "a" });
  expect(serialize({ type: "text", text: "a", additionalParams: {} })).toStrictEqual({ text: "a" });
});

test("no fractional count or lone surrogate is written", () => {
  const written = serialize(final({ usage: { ...usage, inputTokens: 5.6 }, raw: { "\ud83d": ["a\udc00😀"] } }));
  expect([written.usage.input_tokens, written.raw]).toStrictEqual([6, { "\ufffd": ["a\ufffd😀"] }]);
});

test("a fractional count and a lone surrogate that 0.1.0 wrote are still read", () => {
  const stored = `{"kind":"final","provider":"p","usage":{"input_tokens":6.5,"output_tokens":5,"total_tokens":11,
    "cached_input_tokens":3,"cache_creation_input_tokens":2,"reasoning_tokens":1,"tool_use_prompt_tokens":0},
    "finish_reason":null,"message_id":null,"response_id":null,"model":"\\ud83d"}`;
  expect(deserialize(JSON.parse(stored))).toStrictEqual(
    final({ usage: { ...usage, inputTokens: 6.5 }, model: "\ud83d" }),
  );
});

test("one-hour cache writes and extra passes survive the round trip", () => {
  const extraPasses = [
    { ...usage, kind: "compaction" },
    { ...usage, cacheWrite1hTokens: 1, kind: "advisor_message", model: "m" },
  ];
  const item = final({ usage: { ...usage, cacheWrite1hTokens: 2, extraPasses } });
  expect(deserialize(JSON.parse(JSON.stringify(serialize(item))))).toStrictEqual(item);
});
