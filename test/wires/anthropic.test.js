import { expect, test } from "vitest";
import { block, messageEnd, messageStart } from "../support/events.js";
import { text } from "../support/parts.js";
import { callsOf, codesOf, folding, tokensOf } from "./support.js";

const fold = (...events) =>
  folding("anthropic")(messageStart({ input_tokens: 5, cache_read_input_tokens: 10, output_tokens: 1 }), ...events);
const use = { type: "tool_use", id: "a", name: "f", input: {} };
const json = (partial_json) => ({ type: "input_json_delta", partial_json });

test("a call without arguments waits for the stop reason", () => {
  expect(callsOf(fold(block(0, use), messageEnd("tool_use")))).toStrictEqual([["a", "f", "{}"]]);
  expect(codesOf(fold(block(0, use), messageEnd("max_tokens")))).toStrictEqual(["incomplete-tool-call"]);
});

test("a server's call is assembled, and is no call of the client's", () => {
  const server = { ...use, type: "server_tool_use" };
  const { choice, unknown } = fold(block(0, server, ...["{", '"q"', ":1", "}"].map(json)), messageEnd());
  expect([choice, unknown]).toStrictEqual([
    [],
    [{ position: 0, kind: server.type, value: { ...server, input: { q: 1 } } }],
  ]);
});

test("a fallback takes earlier calls back, and a retracted block leaves the message", () => {
  const [start, delta, stop] = block(1, text(""), { type: "text_delta", text: "gone" });
  const result = fold(
    block(0, use, json("{}")),
    start,
    delta,
    { ...stop, incomplete: true },
    block(1, { type: "fallback", to: { model: "next" } }),
    block(2, text("kept")),
    messageEnd(),
  );
  expect([result.choice, codesOf(result), result.model]).toStrictEqual([
    [text("kept")],
    ["retracted-tool-call"],
    "next",
  ]);
});

test("citations stay with their block, and redacted thinking is kept", () => {
  const cite = (citation) => ({ type: "citations_delta", citation });
  expect(
    fold(
      block(0, { type: "redacted_thinking", data: "d" }),
      block(1, text("a"), cite(1), cite(2)),
      block(2, text("b")),
      messageEnd(),
    ).choice,
  ).toStrictEqual([
    { type: "reasoning", content: [{ type: "redacted", data: "d" }] },
    text("a", { citations: [1, 2] }),
    text("b"),
  ]);
});

test("usage is overlaid, includes the cache, and survives a cut", () => {
  expect(tokensOf(fold(messageEnd("end_turn", { output_tokens: 7, input_tokens: null })))).toStrictEqual([
    15, 7, 22, 10, 0, 0,
  ]);
  expect(tokensOf(fold())).toStrictEqual([15, 1, 16, 10, 0, 0]);
});
