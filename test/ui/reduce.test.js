import { expect, test, vi } from "vitest";
import { UnknownPayload } from "../../bindings/index.js";
import { GrowingValue } from "../../bindings/partial/growing-value.js";
import { cancelView, emptyView, reduceItem } from "../../bindings/ui/index.js";
import { decodeChunks } from "../support/decode.js";
import { callStart, chatBody, finish, says } from "../support/events.js";
import { text } from "../support/parts.js";

const viewOf = (...items) => items.reduce(reduceItem, emptyView);
const decoded = (...events) => viewOf(...decodeChunks([chatBody(...events)]).items);
const outline = ({ parts }) => parts.map((part) => [part.type, part.state, part.text ?? part.name]);
const thinks = (id, reasoning) => ({ type: "reasoning-delta", id, reasoning });
const thought = (id, ...content) => ({ type: "reasoning", id, reasoning: { content } });
const named = (name) => ({ type: "tool-call-delta", internalCallId: "c", content: { type: "name", name } });
const piece = (delta) => ({ type: "tool-call-delta", internalCallId: "c", content: { type: "delta", delta } });
const unknown = (value) => ({ type: "unknown", payload: new UnknownPayload(value) });
const final = { type: "final", final: { usage: { inputTokens: 1 } } };

test("text grows in one part until another part begins", () => {
  const items = [text("A"), text("B"), thinks("r", "Hm"), text("C"), { ...text("D"), starts: true }];
  expect(viewOf(...items, text("No", { refusal: true })).parts).toStrictEqual([
    { key: "text-0", state: "done", type: "text", text: "AB" },
    { key: "reasoning-r", state: "streaming", type: "reasoning", text: "Hm" },
    { key: "text-2", state: "done", type: "text", text: "C" },
    { key: "text-3", state: "done", type: "text", text: "D" },
    { key: "text-4", state: "streaming", type: "text", text: "No", refusal: true },
  ]);
});

test("whole reasoning replaces its deltas in place, and a late signature changes nothing", () => {
  const view = viewOf(thinks("r", "Hm"), text("A"), thought("r", text("Well")), text("B"));
  expect(outline(view)).toStrictEqual([
    ["reasoning", "done", "Well"],
    ["text", "streaming", "AB"],
  ]);
  expect(reduceItem(view, thought("r", { ...text("Well"), signature: "c2ln" }))).toBe(view);
});

test("retracted reasoning leaves the view", () => {
  expect(viewOf(thinks("r", "Hm"), thought("r"))).toStrictEqual(emptyView);
});

test("keys stay unique after a part has left", () => {
  const { parts } = viewOf(thinks("r", "Hm"), text("A"), thought("r"), { ...text("B"), starts: true });
  expect(parts.map((part) => [part.key, part.text])).toStrictEqual([
    ["text-1", "A"],
    ["text-2", "B"],
  ]);
});

test("a call shows its latest name and its live arguments", () => {
  expect(viewOf(named("get"), piece('{"city":"Os'), named("get_weather")).parts).toStrictEqual([
    {
      key: "call-c",
      state: "streaming",
      type: "tool-call",
      name: "get_weather",
      argumentsText: '{"city":"Os',
      arguments: { city: "Os" },
    },
  ]);
});

test("the free text of a custom call is not read as JSON", () => {
  const [{ arguments: value, argumentsText }] = viewOf(named("run"), piece("1 + 2")).parts;
  expect([value, argumentsText]).toStrictEqual([undefined, "1 + 2"]);
});

test("a call with broken arguments fails, and is not shown as repaired", () => {
  const view = decoded(callStart(0, "a", "f", '{"path":"/tmp'), finish("tool_calls"), "[DONE]");
  expect([view.status, view.errors.map(({ code }) => code), view.parts]).toStrictEqual([
    "complete",
    ["malformed-tool-call"],
    [{ key: expect.any(String), state: "failed", type: "tool-call", name: "f", argumentsText: '{"path":"/tmp' }],
  ]);
});

test("a retracted call loses its toolCall", () => {
  const toolCall = { id: "a", function: { name: "f", arguments: {}, argumentsJson: "{}" } };
  const error = { fatal: false, code: "retracted-tool-call", message: "", internalCallId: "c", argumentsJson: "{}" };
  expect(viewOf({ type: "tool-call", internalCallId: "c", toolCall }, { type: "error", error }).parts).toStrictEqual([
    { key: "call-c", state: "failed", type: "tool-call", name: "f", argumentsText: "{}" },
  ]);
});

test.each([
  ["truncated", () => decoded(says("Hel"))],
  ["failed", () => decoded(says("Hel"), { error: "Overloaded" })],
  ["cancelled", () => cancelView(viewOf(text("Hel")))],
])("a %s stream keeps its text as failed, and takes no more items", (status, make) => {
  const view = make();
  expect([view.status, outline(view)]).toStrictEqual([status, [["text", "failed", "Hel"]]]);
  expect(cancelView(reduceItem(view, text("lo")))).toBe(view);
});

test("the final item finishes open parts and brings the usage", () => {
  expect(viewOf(text("Hi"), final)).toStrictEqual({
    status: "complete",
    parts: [{ key: "text-0", state: "done", type: "text", text: "Hi" }],
    usage: { inputTokens: 1 },
    errors: [],
  });
});

test.each([
  ["as it is", (item) => item],
  ["after JSON", (item) => JSON.parse(JSON.stringify(item))],
  ["after structuredClone", structuredClone],
])("an unknown item is named %s, and a progress event is not shown", (_, carry) => {
  const values = [{ type: "web_search_call" }, { thoughtSignature: "c2ln", executableCode: {} }];
  const progress = [{ type: "response.web_search_call.searching" }, { audio: { data: "AA==" } }];
  expect(viewOf(...[...progress, ...values].map(unknown).map((item) => carry(item))).parts).toStrictEqual([
    { key: "unknown-0", state: "done", type: "unknown", name: "web_search_call", value: values[0] },
    { key: "unknown-1", state: "done", type: "unknown", name: "executableCode", value: values[1] },
  ]);
});

test("an item of the server's own is passed over", () => {
  expect(viewOf({ type: "heartbeat" })).toBe(emptyView);
});

test("two different items after one view do not disturb each other", () => {
  const view = viewOf(piece('{"a":"x'));
  const [one, other] = [reduceItem(view, piece('y"}')), reduceItem(view, piece('z"}'))];
  expect([one, other, view].map(({ parts }) => parts[0].arguments)).toStrictEqual([
    { a: "xy" },
    { a: "xz" },
    { a: "x" },
  ]);
});

test("finished members of live arguments keep their identity", () => {
  const view = viewOf(piece('{"a":[1],"b":"'));
  const { a } = view.parts[0].arguments;
  expect(reduceItem(view, piece("x")).parts[0].arguments.a).toBe(a);
});

test("each fragment is parsed once under strict mode, and only views that are read take a snapshot", () => {
  const [opens, snapshots] = ["open", "snapshot"].map((name) => vi.spyOn(GrowingValue.prototype, name));
  let view = viewOf(piece('{"rows":['));
  for (let row = 1; row <= 1000; row++) {
    reduceItem(view, piece("{},"));
    view = reduceItem(view, piece("{},"));
    if (row % 100 === 0) expect(view.parts[0].arguments.rows).toHaveLength(row);
  }
  expect([opens.mock.calls.length, snapshots.mock.calls.length]).toStrictEqual([1002, 10]);
  vi.restoreAllMocks();
});
