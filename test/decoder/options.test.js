import { describe, expect, test } from "vitest";
import { syntheticBody } from "../support/bodies.js";
import { decode } from "../support/decode.js";
import { callStart, chatBody, chunk, finish, says } from "../support/events.js";
import { text } from "../support/parts.js";
import { WIRES } from "../support/synthetic.js";

test("choice follows one of several, by index", () => {
  const from = (index, content, finish_reason) => ({ choices: [{ index, delta: { content }, finish_reason }] });
  const body = chatBody(
    [..."abcdef"].map((letter, at) => from(at % 2, letter)),
    from(1, "", "length"),
    from(0, "", "stop"),
  );
  const [first, second] = [0, 1].map((choice) => decode(body, { choice }).completion);
  expect([first.choice, first.final.finishReason]).toStrictEqual([[text("ace")], "stop"]);
  expect([second.choice, second.final.finishReason]).toStrictEqual([[text("bdf")], "length"]);
});

describe("thinkTags", () => {
  const choiceOf = (pieces, thinkTags = true) =>
    decode(chatBody(pieces.map(says), finish()), { thinkTags }).completion.choice;
  const source = "<think>a <b></think>c <thin d";

  test("moves reasoning out wherever the tags are split", () => {
    const splits = Array.from(source, (_, at) => [source.slice(0, at), source.slice(at)]);
    for (const pieces of [[...source], ...splits]) {
      expect(choiceOf(pieces)).toStrictEqual([{ type: "reasoning", content: [text("a <b>")] }, text("c <thin d")]);
    }
  });

  test("keeps half a tag at the end as text, and can be turned off", () => {
    expect(choiceOf(["a<thi"])).toStrictEqual([text("a<thi")]);
    expect(choiceOf([source], false)).toStrictEqual([text(source)]);
  });
});

test.each(WIRES)("content: false meters %s and keeps nothing", (wire) => {
  const whole = decode(syntheticBody(wire)).completion;
  expect(decode(syntheticBody(wire), { content: false }).completion).toStrictEqual({ ...whole, choice: [] });
});

test.each(WIRES)("events: false gives the same message on %s, and no items", (wire) => {
  expect(decode(syntheticBody(wire), { events: false })).toStrictEqual({ ...decode(syntheticBody(wire)), items: [] });
});

describe("past a limit the stream fails, naming it, and keeps what came before", () => {
  const nested = (depth) => `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`;
  const start = [..."abcd"].map(says);

  test.each([
    ["frameBytes", 200, [says("x".repeat(200))], []],
    ["contentBytes", 7, [..."éxyz"].map(says), [text("abcdéx")]],
    ["parts", 3, [0, 1, 2].map((index) => callStart(index, `c${index}`)), []],
    ["depth", 5, [callStart(0, "a", "f", nested(6))], []],
  ])("%s", (name, value, events, kept) => {
    const { status, choice, errors } = decode(chatBody(start, events, finish()), {
      limits: { [name]: value },
    }).completion;
    expect([status, choice]).toStrictEqual(["failed", kept.length > 0 ? kept : [text("abcd")]]);
    expect(errors.at(-1)).toStrictEqual({
      fatal: true,
      code: "limit",
      message: `The stream exceeds limits.${name} (${value})`,
    });
  });

  test("a frame that never ends", () => {
    expect(decode(`data: ${"x".repeat(5000)}`, { limits: { frameBytes: 1000 } }).completion.errors[0].code).toBe(
      "limit",
    );
  });

  test("nesting that would overflow the stack", () => {
    const frame = JSON.stringify(chunk({ images: ["?"] })).replace('"?"', nested(100_000));
    expect(decode(chatBody(frame)).completion.errors[0].message).toContain("limits.depth (512)");
  });

  test("a flood of malformed frames", () => {
    const { errors } = decode(chatBody(start, Array(50).fill("{")), { limits: { parts: 10 } }).completion;
    expect([errors.length, errors.at(-1).code]).toStrictEqual([10, "limit"]);
  });
});
