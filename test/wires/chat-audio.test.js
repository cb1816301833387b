import { expect, test } from "vitest";
import { mediaOf } from "../../bindings/index.js";
import { decode } from "../support/decode.js";
import { chatBody, chunk, finish } from "../support/events.js";
import { ofType } from "../support/parts.js";

const base64 = (text) => Buffer.from(text).toString("base64");
const PIECES = [
  { id: "a1", transcript: "Good " },
  { data: base64("a") },
  { data: base64("bcde"), transcript: "day" },
  { expires_at: 9 },
];
const WHOLE = { id: "a1", data: base64("abcde"), transcript: "Good day", expires_at: 9 };
const KEPT = [{ position: 0, kind: "audio", value: WHOLE }];
const chunks = PIECES.map((audio) => chunk({ audio }));

test("streamed audio is passed on in pieces, and kept as a whole response has it", () => {
  const { items, completion } = decode(chatBody(chunks, finish(), "[DONE]"));
  const whole = decode(JSON.stringify({ choices: [{ message: { audio: WHOLE }, finish_reason: "stop" }] }));
  expect(ofType(items, "unknown")).toHaveLength(PIECES.length + 1);
  expect([completion.unknown, whole.completion.unknown]).toStrictEqual([KEPT, KEPT]);
  expect(mediaOf(completion)).toStrictEqual([{ type: "media", data: WHOLE.data }]);
});

test("the audio of a cut stream is kept", () => {
  expect(decode(chatBody(chunks)).completion).toMatchObject({ status: "truncated", unknown: KEPT });
});

test("audio past the content limit fails the stream, and what came before is kept", () => {
  const body = chatBody(chunks, chunk({ audio: { data: "A".repeat(400) } }), finish());
  expect(decode(body, { limits: { contentBytes: 200 } }).completion).toMatchObject({
    errors: [{ code: "limit" }],
    unknown: KEPT,
  });
});

test("audio that is not kept does not count against the limit", () => {
  const body = chatBody(chunk({ audio: { data: "A".repeat(400) } }), finish());
  const { status, unknown } = decode(body, { keepUnknown: false, limits: { contentBytes: 200 } }).completion;
  expect([status, unknown]).toStrictEqual(["complete", []]);
});
