import { expect, test } from "vitest";
import { decode } from "../support/decode.js";
import { callStart, chunk, finish, says } from "../support/events.js";
import { text } from "../support/parts.js";
import { callsOf, codesOf, folding, letters, textOf, thought } from "./support.js";

const fold = folding("openai-chat");
const WORDS = "A run of deltas that is long enough to be matched.";
const choice = (fields) => ({ choices: [{ index: 0, ...fields }] });
const data = (event) => `data: ${JSON.stringify(event)}`;
const frames = [...letters(WORDS).map(says), finish()].map(data);

test.each([
  ["a byte-order mark and lone CRs", `\ufeff${frames.join("\r\r")}`],
  ["no space after the colon", frames.map((frame) => frame.replace(": ", ":")).join("\n\n")],
  ["no blank lines", frames.join("\n")],
  ["a doubled prefix", frames.map((frame) => `data: event: x\n\ndata: : hi\n\ndata: ${frame}\n\n`).join("")],
  ["keep-alive words", frames.join("\n\nPING\n\ndata: Keep-Alive\n\nkeepalive\ndata: heartbeat\n\n")],
  ["event names that are wrong", frames.join("\n\nevent: ping\n")],
  ["chunks that say nothing", frames.join(`\n\ndata: {"choices":[]}\n\n${data(choice({}))}\n\ndata: {}\n\n`)],
])("%s make no difference", (_, body) => {
  expect(decode(body).completion).toMatchObject({ status: "complete", choice: [text(WORDS)], errors: [] });
});

test.each([
  ["outside any data line", '{"error":{"message":"Lost"}}\n'],
  ["as an event's name", "event: error\ndata: Lost\n\n"],
  ["as a name that follows its data", 'data: {"message":"Lost"}\nevent: error\n\n'],
  ["inside a choice", `${data(choice({ error: { message: "Lost" } }))}\n\n`],
  ["inside a delta", `${data(chunk({ error: "Lost" }))}\n\n`],
  ["after the finish reason", `${data(finish())}\n\ndata: {"error":"Lost"}\n\n`],
])("an error %s fails the stream, whatever follows", (_, error) => {
  const body = `${frames.slice(0, -1).join("\n\n")}\n\n${error}${frames.at(-1)}\n\ndata: [DONE]\n\n`;
  expect(decode(body).completion).toMatchObject({
    status: "failed",
    choice: [text(WORDS)],
    errors: [{ code: "provider", message: "Lost" }],
  });
});

test.each([
  ...["reasoning_content", "reasoning", "reasoning_text", "thinking"].map((name) => [
    name,
    (word) => ({ [name]: word }),
  ]),
  ["two fields", (word) => ({ reasoning: word, thinking: word })],
  ["details and a field", (word) => ({ reasoning: word, reasoning_details: [{ type: "reasoning.text", text: word }] })],
])("reasoning in %s counts once", (_, delta) => {
  const events = letters(WORDS).map((letter) => chunk(delta(letter)));
  expect(fold(events, says("Hi"), finish()).choice).toStrictEqual([thought(WORDS), text("Hi")]);
});

test("reasoning_opaque is kept once, however often it comes", () => {
  const run = letters(WORDS).map((content) => chunk({ content, reasoning_opaque: "c2VhbGVk" }));
  expect(fold(chunk({ reasoning_text: "Hm" }), run, finish()).choice).toStrictEqual([
    thought("Hm"),
    {
      type: "reasoning",
      content: [{ type: "encrypted", data: "c2VhbGVk" }],
      additionalParams: { field: "reasoning_opaque" },
    },
    text(WORDS),
  ]);
});

test("a choice without a delta is read from its message or text, unless deltas came", () => {
  const message = (content) => choice({ message: { content } });
  expect(textOf(fold(letters(WORDS).map(message), finish()))).toBe(WORDS);
  expect(
    textOf(
      fold(
        letters(WORDS).map((letter) => choice({ text: letter })),
        finish(),
      ),
    ),
  ).toBe(WORDS);
  expect(textOf(fold(letters(WORDS).map(says), message(WORDS), finish()))).toBe(WORDS);
});

test("[DONE] is no end if only another choice finished", () => {
  expect(fold(says("a"), { choices: [{ index: 1, delta: {}, finish_reason: "stop" }] }, "[DONE]").status).toBe(
    "truncated",
  );
  expect(fold(says("a"), "[DONE]").status).toBe("complete");
});

test("a failure that only native_finish_reason names delivers no open call", () => {
  const ending = choice({ delta: {}, finish_reason: "stop", native_finish_reason: "MALFORMED_FUNCTION_CALL" });
  const completion = fold(callStart(0, "x", "f", '{"a":1}'), ending, "[DONE]");
  expect([callsOf(completion), codesOf(completion)]).toStrictEqual([[], ["incomplete-tool-call", "provider"]]);
});

const withId = (id, content) => chunk({ role: "assistant", content }, null, { id });

test.each([2, WORDS.length])("a role with a new id after %i chunks is a second generation", (length) => {
  const first = letters(WORDS.slice(0, length)).map((letter) => withId("a", letter));
  const completion = fold(first, withId("b", "!"), finish(), "[DONE]");
  expect([completion.status, textOf(completion)]).toStrictEqual(["failed", WORDS.slice(0, length)]);
});

test.each([
  ["on every chunk", letters(WORDS).map((letter, at) => withId(`id${at}`, letter))],
  ["without a role", letters(WORDS).map((letter, at) => ({ ...says(letter), id: at < 30 ? "a" : "b" }))],
  ["before any output", [withId("a", ""), withId("a", ""), withId("b", WORDS)]],
  ["on the finish chunk", [withId("a", WORDS), withId("a", ""), chunk({ role: "assistant" }, "stop", { id: "b" })]],
])("a new id %s means nothing", (_, events) => {
  expect(fold(events, finish())).toMatchObject({ status: "complete", choice: [text(WORDS)] });
});
