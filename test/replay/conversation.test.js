import { describe, expect, test } from "vitest";
import { replay } from "../../bindings/replay/index.js";
import { syntheticBody } from "../support/bodies.js";
import { text } from "../support/parts.js";
import { WIRES } from "../support/synthetic.js";
import { validate } from "../support/validators.js";
import { answered, call, completionOf, labels, made, user } from "./support.js";

const wire = "anthropic";
const twoCalls = made(wire, [call("a"), call("b")]);
const withResults = (results, completion = twoCalls) => ({ role: "assistant", completion, results });
const blocks = (turns, role) =>
  replay(turns, { wire }).messages.flatMap((message) => (message.role === role ? message.content : []));

describe("ids", () => {
  test("one that is unfit or repeated is replaced, alike in the call and its result", () => {
    const turns = [answered(made("openai-chat", [call("functions.f:0"), call("a")])), answered(twoCalls)];
    const ids = blocks(turns, "assistant").map((block) => block.id);
    expect(ids).toStrictEqual([expect.stringMatching(/^\w{9}$/), "a", expect.stringMatching(/^\w{9}$/), "b"]);
    expect(blocks(turns, "user").map((block) => block.tool_use_id)).toStrictEqual(ids);
    expect(labels(replay(turns, { wire }).changes)).toStrictEqual(["0 rewritten id", "1 rewritten id"]);
  });

  test("long ids that differ only at the end stay apart", () => {
    const ids = Array.from({ length: 2000 }, (_, index) => `${"x".repeat(80)}${index}`);
    const turn = answered(
      made(
        "gemini",
        ids.map((id) => call(id)),
      ),
    );
    expect(new Set(blocks([turn], "assistant").map((block) => block.id)).size).toBe(2000);
  });

  test.each(WIRES)("a minted one reaches %s only if the wire requires an id", (target) => {
    const turns = [answered(made(target, [call("minted", { provider: undefined })]))];
    const isSent = JSON.stringify(replay(turns, { wire: target }).messages).includes("minted");
    expect(isSent).toBe(!["gemini", "ollama"].includes(target));
  });
});

describe("results", () => {
  test("follow in call order, with an error for a call that has none", () => {
    expect(blocks([withResults([{ toolCallId: "b", content: { z: 1, a: [2] } }])], "user")).toStrictEqual([
      {
        type: "tool_result",
        tool_use_id: "a",
        content: "The call was interrupted, and has no result.",
        is_error: true,
      },
      { type: "tool_result", tool_use_id: "b", content: '{"a":[2],"z":1}' },
    ]);
  });

  test("are awaited only by the last turn", () => {
    expect(blocks([withResults(undefined)], "user")).toStrictEqual([]);
    expect(labels(replay([withResults(undefined), user("Hi")], { wire }).changes)).toStrictEqual([
      "0 filled result",
      "0 filled result",
    ]);
  });

  test.each([
    ["openai-chat", {}, '"content":"Error: no"'],
    ["openai-responses", {}, '"output":"Error: no"'],
    ["gemini", {}, '"response":{"error":"no"}'],
    ["gemini-interactions", {}, '"result":"no","is_error":true'],
    ["bedrock", { model: "amazon.nova-pro" }, '[{"text":"no"}],"status":"error"'],
    ["bedrock", { model: "meta.llama4" }, '[{"text":"Error: no"}]}'],
  ])("show a failure to %s %o", (target, options, expected) => {
    const turn = withResults([{ toolCallId: "a", content: new Error("no"), isError: true }], made(wire, [call("a")]));
    expect(JSON.stringify(replay([turn], { wire: target, ...options }).messages)).toContain(expected);
  });
});

test("a big integer stays exact as text, and is reported where it must be rounded", () => {
  const turns = [answered(made(wire, [call("a", {}, '{"n":12345678901234567891,"s":"12345678901234567891"}')]))];
  expect(JSON.stringify(replay(turns, { wire: "openai-chat" }).messages)).toContain('n\\":12345678901234567891');
  expect(labels(replay(turns, { wire }).changes)).toStrictEqual(["0 rewritten call"]);
});

test.each(WIRES)("later turns leave earlier ones as they were on %s", (target) => {
  const turns = WIRES.flatMap((from) => [
    user(from),
    answered(completionOf(syntheticBody(from))),
    answered(made(from, [text("Done")])),
  ]);
  const frozen = structuredClone(turns);
  const whole = replay(turns, { wire: target }).messages;
  validate(whole, { wire: target });
  for (let length = 0; length < turns.length; length++) {
    const { messages } = replay(turns.slice(0, length), { wire: target });
    expect(whole.slice(0, messages.length)).toStrictEqual(messages);
  }
  expect(turns).toStrictEqual(frozen);
});

test.each([
  [null, "it is not an object"],
  [{ role: "tool", text: "x" }, 'role must be "user", "assistant" or "system", got "tool"'],
  [user(" "), "the text is blank"],
  [{ role: "assistant", completion: "{}" }, "an assistant turn needs a completion"],
  [withResults([], { ...twoCalls, version: 2 }), "the completion has version 2"],
  [withResults([], made(wire, [text("a"), { type: "image" }])), "choice[1] is not text"],
  [withResults([{ id: "a" }]), "results must be an array of { toolCallId, content }"],
  [withResults([{ toolCallId: "c", content: "" }]), 'the result for "c" answers no call'],
  [withResults(["x", "y"].map((content) => ({ toolCallId: "a", content }))), 'the call "a" has two results'],
  [withResults([{ toolCallId: "a", content: 1n }]), 'the result for "a" is not JSON'],
])("bad turn %# is named with its cause", (turn, cause) => {
  expect(() => replay([user("Hi"), turn], { wire })).toThrow(`turns[1]: ${cause}`);
});

test("an unknown wire is named", () => {
  expect(() => replay([], { wire: "openai" })).toThrow("wire must be one of openai-chat, openai-responses");
});
