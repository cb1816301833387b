// Claude on Bedrock's Invoke, whose events come inside Amazon's binary messages. The answers are synthetic.
import { describe, expect, test } from "vitest";
import { targetOf } from "../../bindings/hosts/index.js";
import { readAnswer, requestOf, translated, upstreamOf } from "../gateway/exchange-support.js";
import { CLIENT_WIRES, eventsOf } from "../gateway/support.js";
import { concat, cutEvery, eventStreamMessage, utf8 } from "../support/bodies.js";
import { ofType } from "../support/parts.js";

const env = { AWS_REGION: "us-east-1", AWS_BEARER_TOKEN_BEDROCK: "dummy-token" };
const TARGET = targetOf("bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0", { env });
const TEXT = "Order: 12345678901234567890";

const block = (index, content_block, ...deltas) => [
  { type: "content_block_start", index, content_block },
  ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
  { type: "content_block_stop", index },
];
const MESSAGE = { id: "msg_1", type: "message", role: "assistant", model: "claude-sonnet-4-5-20250929" };
const EVENTS = [
  { type: "message_start", message: { ...MESSAGE, content: [], usage: { input_tokens: 3, output_tokens: 1 } } },
  ...block(
    0,
    { type: "thinking", thinking: "" },
    { type: "thinking_delta", thinking: "Look." },
    { type: "signature_delta", signature: "c2ln" },
  ),
  ...block(
    1,
    { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: {} },
    { type: "input_json_delta", partial_json: '{"query":"a"}' },
  ),
  ...block(2, { type: "web_search_tool_result", tool_use_id: "srvtoolu_1", content: [] }),
  ...block(
    3,
    { type: "text", text: "" },
    { type: "text_delta", text: TEXT },
    { type: "citations_delta", citation: { type: "web_search_result_location", url: "https://example.com" } },
  ),
  { type: "message_delta", delta: { stop_reason: "stop_sequence", stop_sequence: "END" }, usage: { output_tokens: 9 } },
  { type: "message_stop", "amazon-bedrock-invocationMetrics": { inputTokenCount: 3, outputTokenCount: 9 } },
];
const CHUNKS = EVENTS.map((event) =>
  eventStreamMessage(
    { ":message-type": "event", ":event-type": "chunk" },
    JSON.stringify({ bytes: Buffer.from(JSON.stringify(event)).toString("base64"), p: "abc" }),
  ),
);
const exception = (name, message) =>
  eventStreamMessage({ ":message-type": "exception", ":exception-type": name }, JSON.stringify({ message }));

function respond(wire, chunks, { stream = true, ...head } = {}) {
  const upstream = upstreamOf(chunks, { type: "application/vnd.amazon.eventstream", ...head });
  return translated(requestOf(wire, { stream }), TARGET).respond(upstream);
}

test.each([1, 100, 1e6])("an Anthropic client gets every event, in chunks of %d", async (size) => {
  const response = await respond("anthropic", cutEvery(concat(CHUNKS), size));
  const text = await response.text();
  expect([response.headers.get("content-type"), eventsOf(text)]).toStrictEqual(["text/event-stream", EVENTS]);
  expect(text.match(/(?<=^event: ).*/gm)).toStrictEqual(EVENTS.map(({ type }) => type));
});

test("an Anthropic client gets a whole response as it came", async () => {
  const content = [{ type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: {} }];
  const body = JSON.stringify({ ...MESSAGE, content, stop_reason: "stop_sequence", stop_sequence: "END", usage: {} });
  expect(await (await respond("anthropic", [utf8(body)], { stream: false })).text()).toBe(body);
});

describe.each(CLIENT_WIRES)("a client on %s", (wire) => {
  test.each([true, false])("gets the text, with stream %s", async (stream) => {
    const { status, choice } = await readAnswer(await respond(wire, CHUNKS, { stream }), wire);
    expect([status, ofType(choice, "text")[0].text]).toStrictEqual(["complete", TEXT]);
  });

  test.each([
    ["throttlingException", "Too many tokens, please wait.", 429, "rate-limit"],
    ["serviceUnavailableException", "Unable to process.", 503, "overloaded"],
    ["validationException", "Input is too long for requested model.", 400, "context-length"],
    ["modelStreamErrorException", "It broke.", 424, "server"],
  ])("knows a %s, whenever it comes", async (name, message, status, kind) => {
    const responses = [
      await respond(wire, [utf8(JSON.stringify({ message }))], { status, headers: { "x-amzn-errortype": name } }),
      await respond(wire, [CHUNKS[0], exception(name, message)]),
      await respond(wire, [...CHUNKS.slice(0, 3), exception(name, message)]),
    ];
    expect(responses.map((response) => response.status)).toStrictEqual([responses[1].status, responses[0].status, 200]);
    for (const response of responses) expect((await readAnswer(response, wire)).errors).toMatchObject([{ kind }]);
  });
});
