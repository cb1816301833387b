import { expect, test } from "vitest";
import { response } from "../support/events.js";
import { text } from "../support/parts.js";
import { callsOf, codesOf, folding } from "./support.js";

const fold = folding("openai-responses");
const added = (output_index, item) => response("output_item.added", { output_index, item });
const done = (output_index, item) => response("output_item.done", { output_index, item });
const completed = (output = []) => response("completed", { response: { status: "completed", output } });
const call = { type: "function_call", id: "fc_1", call_id: "a", name: "f", arguments: "{}" };

test("events pair by output index while item ids change, and the closed item wins", () => {
  const deltas = [..."abc"].map((delta) => response("output_text.delta", { output_index: 0, item_id: delta, delta }));
  const message = {
    type: "message",
    id: "msg_9",
    phase: "final_answer",
    content: [{ type: "output_text", text: "whole" }],
  };
  expect(fold(added(0, { type: "message", id: "msg_0" }), deltas, done(0, message), completed()).choice).toStrictEqual([
    text("whole", { itemId: "msg_9", phase: "final_answer" }),
  ]);
});

test("encrypted content comes from the closed item, and the final output only adds what is missing", () => {
  const reasoning = (encrypted_content) => ({ type: "reasoning", id: "rs_1", summary: [], encrypted_content });
  const { choice } = fold(
    added(0, reasoning("early")),
    done(0, reasoning("right")),
    completed([reasoning("late"), call]),
  );
  expect(choice).toMatchObject([
    { id: "rs_1", content: [{ type: "encrypted", data: "right" }] },
    { id: "a", provider: { callId: "a", itemId: "fc_1" } },
  ]);
});

test("a call that an incomplete response left open is dropped", () => {
  const open = { ...call, arguments: "" };
  const result = fold(
    added(0, open),
    response("incomplete", { response: { incomplete_details: { reason: "max_output_tokens" }, output: [open] } }),
  );
  expect([callsOf(result), codesOf(result), result.final.finishReason]).toStrictEqual([
    [],
    ["incomplete-tool-call"],
    "length",
  ]);
});

test("a hosted item is kept in position", () => {
  const search = { type: "web_search_call", id: "ws_1" };
  expect(fold(added(0, search), done(1, call), done(0, search), completed()).unknown).toStrictEqual([
    { position: 0, kind: search.type, value: search },
  ]);
});

test.each([
  response("failed", { response: { error: { code: "c", message: "No" } } }),
  { type: "error", code: "c", message: "No" },
  { type: "error", error: { code: "c", message: "No" } },
])("failure %# is the provider's", (event) => {
  expect(fold(response("created"), event).errors).toMatchObject([
    { code: "provider", providerCode: "c", message: "No" },
  ]);
});
