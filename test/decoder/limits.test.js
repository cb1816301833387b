import { expect, test, vi } from "vitest";
import { decode, decodeChunks } from "../support/decode.js";
import { callPiece, callStart, chatBody, chunk, finish, says } from "../support/events.js";
import { text } from "../support/parts.js";

const zeros = (length) => Array(length).fill(0);
const refused = (name, limit) => ({
  fatal: true,
  code: "limit",
  message: `The stream exceeds limits.${name} (${limit})`,
});

test.each([
  ["one frame", [chunk({}, null, { padding: zeros(200) })]],
  [
    "one call's arguments",
    [callStart(0, "x", "f", '{"a":[0'), ...zeros(200).map(() => callPiece(0, ",0")), callPiece(0, "]}")],
  ],
  [
    "several calls together",
    [0, 1, 2].map((index) => callStart(index, `x${index}`, "f", JSON.stringify({ a: zeros(40) }))),
  ],
  ["repeats of a call", [0, 1, 2].map((index) => callStart(index, "x", "f", JSON.stringify({ a: zeros(40) })))],
  ["a text's metadata", zeros(20).map(() => chunk({ annotations: zeros(10) }))],
])("limits.values counts %s, and what came before is kept", (_, events) => {
  const body = chatBody(says("Hi"), events, finish(), "[DONE]");
  const { status, choice, errors } = decode(body, { limits: { values: 100 } }).completion;
  expect([status, choice[0].text, errors.at(-1)]).toStrictEqual(["failed", "Hi", refused("values", 100)]);
  expect(decode(body, { limits: { values: 1000 } }).completion.status).toBe("complete");
});

test("commas inside a string are no values", () => {
  const words = "1,".repeat(500);
  expect(decode(chatBody(says(words), finish()), { limits: { values: 100 } }).completion.choice).toStrictEqual([
    text(words),
  ]);
});

test("ids that are held only to read the stream count, also when metering", () => {
  const body = chatBody(callStart(0, "x".repeat(80_000)), finish());
  expect(decode(body, { content: false, limits: { parts: 10 } }).completion.errors.at(-1)).toStrictEqual(
    refused("parts", 10),
  );
  expect(decode(body, { content: false, limits: { parts: 1000 } }).completion.errors).toStrictEqual([]);
});

const opening = Buffer.from(chatBody(says("Hi"))).toString();

test.each([
  ["data lines of one event", "data: x\n".repeat(101), "values"],
  ["data lines of an error event", `event: error\n${"data: x\n".repeat(101)}`, "values"],
  ["lines of bare JSON", `{"a":[\n${"1,\n".repeat(100)}`, "values"],
  ["opening braces", "{\n".repeat(30), "parts"],
  ["broken objects after a torn frame", `{"a":[\n${"{x}\n".repeat(30)}`, "parts"],
  ["broken objects inside a torn frame", `{"a":[\n${"{x}\n,\n".repeat(30)}`, "parts"],
])("endless %s meet a limit long before frameBytes", (_, lines, name) => {
  const limits = { values: 100, parts: 20 };
  const { choice, errors } = decode(opening + lines, { limits }).completion;
  expect([choice, errors.at(-1)]).toStrictEqual([[text("Hi")], refused(name, limits[name])]);
});

test("a frame that spans lines is read after a torn one, however many spaces follow it", () => {
  const indented = JSON.stringify(chunk({ content: "!" }, "stop"), null, 1);
  const body = `${opening}{"choices":[{"ind\n${indented}\n{\n}${" ".repeat(500_000)}x\n`;
  const { status, choice, errors } = decode(body).completion;
  expect([status, choice, errors.map((error) => error.code)]).toStrictEqual([
    "complete",
    [text("Hi!")],
    ["malformed-frame", "malformed-frame"],
  ]);
});

test("of many wide calls, only those up to limits.values are parsed", () => {
  const wide = JSON.stringify({ a: zeros(600) });
  const calls = zeros(50).map((_, index) => callStart(index, `x${index}`, "f", wide));
  const parse = vi.spyOn(JSON, "parse");
  const { errors } = decodeChunks([chatBody(calls, finish())], { limits: { values: 2000 } }).completion;
  const parsed = parse.mock.calls.filter(([source]) => source === wide).length;
  parse.mockRestore();
  expect([parsed, errors.at(-1)]).toStrictEqual([4, refused("values", 2000)]);
});

const LONG = "n".repeat(100_000);

test("a model, an id and a finish reason are cut to their bounds", () => {
  const { final } = decode(chatBody(chunk({ content: "Hi" }, LONG, { id: LONG, model: LONG }))).completion;
  expect([final.model, final.responseId, final.nativeFinishReason].map(({ length }) => length)).toStrictEqual([
    256, 2048, 256,
  ]);
});

test("a call with a very long name is not delivered, and its error quotes only the start", () => {
  const { items, completion } = decode(chatBody(callStart(0, "x", LONG, "{}"), finish("tool_calls")));
  expect([completion.choice, completion.errors[0].code]).toStrictEqual([[], "malformed-tool-call"]);
  expect(JSON.stringify(items).length).toBeLessThan(3000);
});

test("the escapes of a free-text call count as content", () => {
  const call = (input) =>
    chunk({ tool_calls: [{ id: "x", type: "custom", custom: { name: "f", input } }] }, "tool_calls");
  const errorsOf = (input) => decode(chatBody(call(input)), { limits: { contentBytes: 2000 } }).completion.errors;
  expect(errorsOf("a".repeat(1000))).toStrictEqual([]);
  expect(errorsOf("\x01".repeat(1000)).at(-1)).toStrictEqual(refused("contentBytes", 2000));
});
