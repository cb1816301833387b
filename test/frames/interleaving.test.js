import { expect, test } from "vitest";
import { toFrames } from "../../bindings/frames/index.js";
import { stream, UnknownPayload } from "../../bindings/index.js";
import * as wire from "../support/events.js";
import { text } from "../support/parts.js";
import { collect } from "../support/sources.js";
import { toolCall } from "./support.js";

const { anthropicBody, block, callPiece, callStart, chatBody, finish, messageEnd, messageStart, says } = wire;
const textBlock = (index, words, ...more) =>
  block(index, { type: "text" }, { type: "text_delta", text: words }, ...more);

/** Partial transcripts, and calls as `<id>`, until the frames end or throw. */
async function spoken(items) {
  const frames = [];
  await collect(toFrames(items), frames).catch(() => frames.push({ transcript: { text: "<throws>" } }));
  return frames.flatMap(({ frame, transcript }) =>
    frame?.toolCall ? `<${frame.toolCall.id}>` : transcript && !transcript.final ? transcript.text : [],
  );
}

async function* itemsOf(...items) {
  yield* items;
}

test.each([
  [
    "follows a Chat call that is delivered at the finish reason",
    chatBody(says("A."), callStart(0, "a", "f", "{}"), says("B."), callStart(1, "b", "f", "{}"), says("C"), finish()),
    ["A.", "<a>", "A. B.", "<b>", "A. B. C"],
  ],
  [
    "follows an Anthropic call with no arguments",
    anthropicBody(
      messageStart(),
      textBlock(0, "A."),
      block(1, { type: "tool_use", id: "a", name: "f", input: {} }),
      textBlock(2, "B"),
      messageEnd("tool_use"),
    ),
    ["A.", "<a>", "A. B"],
  ],
  [
    "is not split by the fragments of a call that it overlaps",
    chatBody(callStart(0, "a", "f", "{"), says("Hel"), callPiece(0, "}"), says("lo"), finish()),
    ["<a>", "Hel", "Hello"],
  ],
  ["comes out when the call fails", chatBody(callStart(0, "a", "f", "{"), says("B"), finish(), "[DONE]"), ["B"]],
  ["comes out when the stream is cut", chatBody(callStart(0, "a", "f", "{"), says("B")), ["B", "<throws>"]],
])("text after a call %s", async (_, body, expected) => {
  expect(await spoken(stream(body))).toEqual(expected);
});

const begins = (id) => ({ type: "tool-call-delta", internalCallId: id, content: { type: "name", name: "lookup" } });
const whole = (id) => ({ type: "tool-call", internalCallId: id, toolCall: toolCall(id) });
const retracts = (id) => ({ type: "error", error: { fatal: false, code: "retracted-tool-call", internalCallId: id } });
const thinks = { type: "reasoning-delta", id: "r", reasoning: "Hm" };
const thought = { type: "reasoning", id: "r", reasoning: { content: [] } };
const unknown = (value) => ({ type: "unknown", payload: new UnknownPayload(value) });

test.each([
  ["goes at once past an open call", [begins("a"), whole("b"), whole("a")], ["<b>", "<a>"]],
  ["stays behind text that waits", [begins("a"), text("A"), whole("b"), whole("a")], ["<a>", "A", "<b>"]],
  ["is dropped if retracted while it waits", [begins("a"), text("A"), whole("b"), retracts("b")], ["A"]],
])("a whole call %s", async (_, items, expected) => {
  expect(await spoken(itemsOf(...items))).toEqual(expected);
});

test.each([
  ["a call", [text("A"), whole("a"), text("B")], "A B"],
  ["reasoning", [text("A"), thinks, text("B")], "A B"],
  ["an unknown item", [text("A"), unknown({ type: "server_tool_use" }), text("B")], "A B"],
  ["a new message", [text("A"), { ...text("B"), starts: true }], "A B"],
  ["a call, with white space before it", [text("A\n"), whole("a"), text("B")], "A\nB"],
  ["a call, with white space after it", [text("A"), whole("a"), text(" B")], "A B"],
  ["nothing, after a first call", [whole("a"), text("A"), text("B")], "AB"],
  ["the end of earlier reasoning", [thinks, text("A"), thought, text("B")], "AB"],
  ["a progress event", [text("A"), unknown({ type: "response.audio.delta" }), text("B")], "AB"],
])("two texts with %s between them", async (_, items, expected) => {
  expect((await spoken(itemsOf(...items))).at(-1)).toBe(expected);
});

test("adjacent cited blocks gain no space", async () => {
  const cited = textBlock(1, "Oslo", { type: "citations_delta", citation: { url: "https://example.com" } });
  const body = anthropicBody(messageStart(), textBlock(0, "("), cited, textBlock(2, ")."), messageEnd());
  expect((await spoken(stream(body))).at(-1)).toBe("(Oslo).");
});

test("a second Responses message is parted from the first", async () => {
  const message = (output_index, delta) => [
    wire.response("output_item.added", { output_index, item: { type: "message", id: `msg_${output_index}` } }),
    wire.response("output_text.delta", { output_index, content_index: 0, delta }),
  ];
  const body = wire.responsesBody(
    message(0, "Let me check."),
    message(1, "It is"),
    wire.response("completed", { response: {} }),
  );
  expect((await spoken(stream(body))).at(-1)).toBe("Let me check. It is");
});
