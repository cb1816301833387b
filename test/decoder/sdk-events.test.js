import { describe, expect, test } from "vitest";
import { createDecoder } from "../../bindings/index.js";
import { bodyOf } from "../support/bodies.js";
import { decode } from "../support/decode.js";

function fromEvents(events, ending = "end") {
  const before = structuredClone(events);
  const decoder = createDecoder();
  for (const event of events) decoder.pushEvent(event);
  decoder[ending]();
  expect(events).toStrictEqual(before);
  return decoder.completion();
}

test.each([
  ["wrapped", (data) => ({ data })],
  ["unwrapped", (data) => data],
])("Mistral's %s events keep the keys of a call's arguments", (_, wrap) => {
  const call = { id: "c", function: { name: "f", arguments: { cityName: { zipCode: 1 } } } };
  const { choice, final } = fromEvents([wrap({ choices: [{ delta: { toolCalls: [call] }, finishReason: "stop" }] })]);
  expect([choice[0].function.arguments, final.finishReason]).toStrictEqual([call.function.arguments, "tool-calls"]);
});

test("Cohere's citations get their wire names, and their documents keep the user's", () => {
  const own = { pageNumber: 1 };
  const citations = { contentIndex: 0, sources: [{ document: own }, { toolOutput: own }] };
  const { choice } = fromEvents([
    { type: "content-delta", index: 0, delta: { message: { content: { text: "Hi" } } } },
    { type: "citation-start", index: 0, delta: { message: { citations } } },
  ]);
  expect(choice[0].additionalParams.citations).toStrictEqual([
    { content_index: 0, sources: [{ document: own }, { tool_output: own }] },
  ]);
});

test.each([
  ["the Gemini API", {}, "citationSources"],
  ["Vertex", { createTime: "2026-01-01T00:00:00Z" }, "citations"],
])("Google's citations get the name that %s uses", (_, more, name) => {
  const candidate = { content: { parts: [{ text: "Hi" }] }, citationMetadata: { citations: [{ uri: "u" }] } };
  const { choice } = fromEvents([{ sdkHttpResponse: { headers: {} }, candidates: [candidate], ...more }]);
  expect(choice[0].additionalParams.citationMetadata).toStrictEqual({ [name]: [{ uri: "u" }] });
});

test("the AWS SDK's bytes give the message of their base64", () => {
  const events = (redactedContent) => [
    { contentBlockDelta: { contentBlockIndex: 0, delta: { reasoningContent: { redactedContent } } } },
    { contentBlockStop: { contentBlockIndex: 0 } },
    { messageStop: { stopReason: "end_turn" } },
  ];
  expect(fromEvents(events(Uint8Array.of(0, 255, 7)))).toStrictEqual(
    decode(bodyOf("bedrock", events("AP8H"))).completion,
  );
});

describe("a message_start with content", () => {
  const call = { type: "tool_use", id: "toolu_1", name: "f", input: { a: 1 } };
  const text = { type: "text", text: "Hi" };
  const start = (content, reason) => ({ type: "message_start", message: { id: "m", content, stop_reason: reason } });
  const rest = [
    { type: "ping" },
    { type: "content_block_start", index: 1, content_block: { type: "text", text: "" } },
    { type: "content_block_delta", index: 1, delta: { type: "text_delta", text: "Hi" } },
  ];
  const fromBytes = (events) => decode(bodyOf("anthropic", events)).completion;

  test.each([[[{ type: "message_stop" }]], [[]]])("is the whole turn when no block follows: %j", (after) => {
    const events = [start([call], "tool_use"), ...after];
    expect(fromEvents(events)).toStrictEqual(fromBytes(events));
    expect(fromEvents(events).choice).toMatchObject([{ id: "toolu_1" }]);
  });

  test("keeps the blocks that it was sent with, and not those or the stop reason that the SDK added", () => {
    expect(fromEvents([start([call, text], "end_turn"), ...rest])).toStrictEqual(
      fromBytes([start([call], null), ...rest]),
    );
  });

  test("gives no call that may be partial when the stream is cancelled", () => {
    expect(fromEvents([start([call], null)], "cancel").choice).toStrictEqual([]);
  });
});
