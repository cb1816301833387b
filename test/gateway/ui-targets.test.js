import { HttpAgent } from "@ag-ui/client";
import { DefaultChatTransport, readUIMessageStream } from "ai";
import { describe, expect, test } from "vitest";
import { cutEvery, syntheticBody } from "../support/bodies.js";
import { decodeChunks } from "../support/decode.js";
import { ofType } from "../support/parts.js";
import { loadRecordings } from "../support/recordings.js";
import { collect } from "../support/sources.js";
import { WIRES } from "../support/synthetic.js";
import { essence, eventsOf, transcodeChunks } from "./support.js";

const fetchOf = (bytes) => async () => new Response(bytes, { headers: { "content-type": "text/event-stream" } });
const join = (parts, member) => parts.map((part) => part[member] ?? "").join("");

/** What each protocol's real client makes of a body. No request leaves the process. */
const CLIENTS = {
  async "ai-sdk-ui"(bytes) {
    const transport = new DefaultChatTransport({ fetch: fetchOf(bytes) });
    const stream = await transport.sendMessages({ chatId: "c", messages: [], trigger: "submit-message" });
    let error;
    const messages = await collect(readUIMessageStream({ stream, onError: ({ message }) => (error = message) }));
    const parts = messages.at(-1)?.parts ?? [];
    expect(parts.filter(({ state }) => /streaming/.test(state))).toStrictEqual([]);
    return {
      error,
      text: join(ofType(parts, "text"), "text"),
      reasoning: join(ofType(parts, "reasoning"), "text"),
      calls: parts
        .filter(({ state }) => state === "input-available")
        .map(({ toolCallId, type, input }) => [toolCallId, type.slice("tool-".length), input]),
    };
  },

  async "ag-ui"(bytes) {
    const agent = new HttpAgent({ url: "http://127.0.0.1", fetch: fetchOf(bytes) });
    const calls = [];
    const errors = [];
    await agent.runAgent(undefined, {
      onRunErrorEvent: ({ event }) => void errors.push(event.message),
      onToolCallEndEvent: ({ event, toolCallName, toolCallArgs }) =>
        void calls.push([event.toolCallId, toolCallName, toolCallArgs]),
    });
    const said = (role) => agent.messages.filter((message) => message.role === role);
    return {
      error: errors[0],
      text: join(said("assistant"), "content"),
      reasoning: join(said("reasoning"), "content"),
      calls,
    };
  },
};

const synthetic = WIRES.map((wire) => ({ name: `synthetic ${wire}`, bytes: syntheticBody(wire) }));

describe.each(Object.keys(CLIENTS))("the real %s client", (to) => {
  test.each([...synthetic, ...loadRecordings()])("reads $name, and sees a cut as an error", async ({ bytes }) => {
    const { bytes: output, completion } = transcodeChunks(cutEvery(bytes, 1500), { to });
    const { choice, errors, final } = completion;
    // A finish reason explains a call that the token limit cut, but AG-UI has none.
    const isExplained = to === "ai-sdk-ui" && final?.finishReason === "length";
    expect(await CLIENTS[to](output)).toStrictEqual({
      error: isExplained ? undefined : (errors.find((error) => error.fatal) ?? errors[0])?.message,
      // Deltas cannot be taken back, so they stand even where a closing item contradicts them.
      text: join(ofType(decodeChunks([bytes]).items, "text"), "text"),
      reasoning: join(
        choice.flatMap((part) => part.content ?? []),
        "text",
      ),
      calls: essence({ choice, final: { usage: {} } }).calls,
    });

    const cut = transcodeChunks([bytes.subarray(0, Math.min(bytes.length >> 2, 4000))], { to });
    if (cut.completion.status === "complete") return;
    expect((await CLIENTS[to](cut.bytes)).error).toBe(cut.completion.errors.at(-1).message);
  });
});

test("an AG-UI run has the client's ids and the usage, and no two answers share a message id", () => {
  const run = (options) => eventsOf(transcodeChunks([syntheticBody("anthropic")], { to: "ag-ui", ...options }).text);
  const [first, second] = [run({ threadId: "t", runId: "r" }), run()];
  expect([first[0], first.at(-1)]).toMatchObject([
    { type: "RUN_STARTED", threadId: "t", runId: "r" },
    { type: "RUN_FINISHED", threadId: "t", runId: "r", usage: [{ inputTokens: 21, outputTokens: 34 }] },
  ]);
  const ids = new Set(first.flatMap((event) => event.messageId ?? []));
  expect(second.filter((event) => ids.has(event.messageId))).toStrictEqual([]);
});

test("the AI SDK's stream ends with the finish reason and the usage", () => {
  const { text } = transcodeChunks([syntheticBody("anthropic")], { to: "ai-sdk-ui" });
  expect(eventsOf(text).at(-1)).toMatchObject({
    type: "finish",
    finishReason: "tool-calls",
    messageMetadata: { model: "demo-1", usage: { inputTokens: 21, outputTokens: 34 } },
  });
  expect(text.endsWith("data: [DONE]\n\n")).toBe(true);
});
