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
