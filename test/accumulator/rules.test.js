import { describe, expect, test } from "vitest";
import { createAccumulator } from "../../bindings/index.js";
import { ENGINES } from "../support/decode.js";
import { text } from "../support/parts.js";
import { accumulate } from "./support.js";

const say = (text, key) => ({ type: "text-delta", text, key });
const think = (key, text) => ({ type: "reasoning-delta", key, text });
const sign = (key, signature) => ({ type: "reasoning-signature", key, signature });
const endThought = (key) => ({ type: "reasoning-end", key });
const restate = (key, text, id) => ({ type: "reasoning", key, reasoning: { id, content: [piece(text)] } });
const begin = (key, callId, text = "") => ({ type: "tool-call-delta", key, name: "f", callId, arguments: text });
const more = (key, text) => ({ type: "tool-call-delta", key, arguments: text });
const endCall = (key, ending, restated) => ({ type: "tool-call-end", key, ending, restated });
const whole = (callId) => ({ type: "tool-call", name: "f", callId, argumentsJson: "{}" });
const final = (finishReason = "stop") => ({ type: "final", finishReason });

const piece = (words, signature) => (signature ? { ...text(words), signature } : text(words));
const thought = (...content) => ({ type: "reasoning", content });
const toolCall = (id, argumentsJson = "{}") => ({
  id,
  provider: { callId: id },
  function: { name: "f", arguments: JSON.parse(argumentsJson), argumentsJson },
});
const call = (...args) => ({ type: "tool-call", ...toolCall(...args) });
const named = (internalCallId) => ({ type: "tool-call-delta", internalCallId, content: { type: "name", name: "f" } });
const grown = (internalCallId, delta) => ({
  type: "tool-call-delta",
  internalCallId,
  content: { type: "delta", delta },
});
const shown = (id, reasoning) => ({ type: "reasoning-delta", id, reasoning });
const upsert = (id, ...content) => ({ type: "reasoning", id, reasoning: { content } });

describe.each(ENGINES)("on %s", (engine) => {
  const run = (...events) => {
    const { items, completion } = accumulate(events, { engine });
    return { items, choice: completion.choice };
  };
  const choiceOf = (...events) => run(...events).choice;
  const completionOf = (events, options) => accumulate(events, { engine, ...options }).completion;

  describe("three kinds of id", () => {
    test("a key is never visible, and a correlator never enters the message", () => {
      expect(run(think("key", "a"), begin("key", "c1", "{}"), endCall("key"))).toStrictEqual({
        items: [
          shown("#0", "a"),
          named("#1"),
          grown("#1", "{}"),
          { type: "tool-call", toolCall: toolCall("c1"), internalCallId: "#1" },
        ],
        choice: [thought(piece("a")), call("c1")],
      });
    });

    test("correlators differ between streams", () => {
      const ids = Array.from({ length: 100 }, () => createAccumulator({ engine }).push(think(0, "a"))[0].id);
      expect(new Set(ids).size).toBe(100);
    });

    test("a call whose id is empty or taken gets a minted one, and keeps only what was issued", () => {
      const { provider: _, ...unissued } = call("minted-0");
      expect(choiceOf(whole(""), whole("a"), whole("a"))).toStrictEqual([
        unissued,
        call("a"),
        { ...call("a"), id: "minted-1" },
      ]);
    });
  });

  describe("order", () => {
    test("text and reasoning take their place when they open, and a call when it is delivered", () => {
      const events = [begin(0, "a", "{}"), think(0, "x"), say("y"), think(0, "z"), endCall(0)];
      expect(choiceOf(...events)).toStrictEqual([thought(piece("xz")), text("y"), call("a")]);
    });

    test("calls that finish together keep the order in which they began", () => {
      expect(choiceOf(begin(9, "a"), begin(1, "b", "{}"), more(9, "{}"), final())).toStrictEqual([
        call("a"),
        call("b"),
      ]);
    });

    test("a call that waits for the finish reason keeps the place where it closed", () => {
      const events = [begin(0, "a"), endCall(0, "undecided"), say("y")];
      expect(choiceOf(...events, final())).toStrictEqual([call("a"), text("y")]);
      expect(choiceOf(...events, final("length"))).toStrictEqual([text("y")]);
    });

    test("empty deltas emit nothing", () => {
      expect(run(say(""), think(0, ""), more(0, ""), sign(0, ""))).toStrictEqual({ items: [], choice: [] });
    });
  });

  describe("text", () => {
    test("extends the active block, which new reasoning or a delivered call ends", () => {
      expect(
        choiceOf(
          say("a"),
          begin(0, "c"),
          say("b"),
          think(0, "x"),
          say("c"),
          think(0, "y"),
          say("d"),
          endCall(0),
          say("e"),
        ),
      ).toStrictEqual([text("ab"), thought(piece("xy")), text("cd"), call("c"), text("e")]);
    });

    test("resumes the block whose key it names", () => {
      expect(choiceOf(say("a", 1), say("b", 2), say("c", 1), say("d"))).toStrictEqual([text("acd"), text("b")]);
    });

    test("leaves out a block with no text and no metadata", () => {
      const additionalParams = { a: 1 };
      expect(choiceOf({ type: "text-start", key: 0 }, { type: "text-start", key: 1, additionalParams })).toStrictEqual([
        { ...text(""), additionalParams },
      ]);
    });

    test("merges metadata deeply: arrays append, and other values replace", () => {
      const params = (additionalParams) => ({ type: "text-params", additionalParams });
      expect(
        choiceOf(
          say("a"),
          params({ list: [1], deep: { x: 1, y: [1] }, n: 1 }),
          params({ list: [2], deep: { y: [2] }, n: 2 }),
        ),
      ).toStrictEqual([{ ...text("a"), additionalParams: { list: [1, 2], deep: { x: 1, y: [1, 2] }, n: 2 } }]);
    });

    test("holds a high surrogate back for its pair, and repairs one that has none", () => {
      const { items, choice } = run(say("a\ud83d"), say("\ude00"), say("\ude00b\ud83d"), final());
      expect([items.slice(0, -1), choice]).toStrictEqual([
        ["a", "😀", "\ufffdb", "\ufffd"].map((words) => text(words)),
        [text("a😀\ufffdb\ufffd")],
      ]);
    });
  });

  describe("a whole reasoning block", () => {
    test("replaces its deltas in place, under their correlator", () => {
      expect(run(think(0, "dra"), say("y"), think(0, "ft"), restate(0, "whole"))).toStrictEqual({
        items: [shown("#0", "dra"), text("y"), shown("#0", "ft"), upsert("#0", piece("whole"))],
        choice: [thought(piece("whole")), text("y")],
      });
    });

    test.each([
      [undefined, "rs_1"],
      ["", "rs_1"],
      ["rs_2", "rs_2"],
    ])("with the id %j has the id %s", (brought, id) => {
      const start = { type: "reasoning-start", key: 0, providerId: "rs_1" };
      expect(choiceOf(start, restate(0, "a", brought))).toStrictEqual([{ ...thought(piece("a")), id }]);
    });

    test("or deltas, under a finished key, open a new part", () => {
      expect(run(restate(0, "a"), restate(0, "b"), think(0, "c"))).toStrictEqual({
        items: [upsert("#0", piece("a")), upsert("#1", piece("b")), shown("#2", "c")],
        choice: ["a", "b", "c"].map((words) => thought(piece(words))),
      });
    });
  });

  describe("a signature", () => {
    test("joins a part that has closed, which is emitted again", () => {
      expect(run(think(0, "a"), endThought(0), say("y"), sign(0, "s"))).toStrictEqual({
        items: [shown("#0", "a"), upsert("#0", piece("a")), text("y"), upsert("#0", piece("a", "s"))],
        choice: [thought(piece("a", "s")), text("y")],
      });
    });

    test("goes on the last unsigned text", () => {
      expect(choiceOf(think(0, "a"), sign(0, "s"), think(0, "b"), sign(0, "t"))).toStrictEqual([
        thought(piece("a", "s"), piece("b", "t")),
      ]);
    });

    test("never overwrites another, and needs no text", () => {
      expect(choiceOf(think(0, "a"), sign(0, "s"), sign(0, "t"), sign(1, "u"))).toStrictEqual([
        thought(piece("a", "s")),
        thought(piece("", "t")),
        thought(piece("", "u")),
      ]);
    });

    test("and its reasoning are kept when the stream ends with the part open", () => {
      const { items, choice } = run(think(0, "a"), sign(0, "s"), { type: "error", message: "no" });
      expect([items[1], choice]).toStrictEqual([upsert("#0", piece("a", "s")), [thought(piece("a", "s"))]]);
    });
  });

  describe("a call", () => {
    test("is restated under the correlator of its fragments, and the restatement wins", () => {
      expect(
        run(begin(0, "a", '{"n"'), endCall(0, "finished", { callId: "b", argumentsJson: '{"m":1}' })).items,
      ).toStrictEqual([
        named("#0"),
        grown("#0", '{"n"'),
        { type: "tool-call", toolCall: toolCall("b", '{"m":1}'), internalCallId: "#0" },
      ]);
    });

    test("ends once, and new fragments under its key begin another", () => {
      const again = endCall(0, "finished", { name: "g", argumentsJson: '{"x":1}' });
      expect(choiceOf(begin(0, "a"), endCall(0), again, begin(0, "b"), endCall(0))).toStrictEqual([
        call("a"),
        call("b"),
      ]);
    });

    test.each([
      ['{"a":', "finished", "malformed-tool-call"],
      ["[1]", "finished", "malformed-tool-call"],
      ['{"a":', "incomplete", "incomplete-tool-call"],
      ["", "incomplete", "incomplete-tool-call"],
    ])("with the arguments %j, %s, is never repaired", (argumentsJson, ending, code) => {
      const { choice, errors } = completionOf([begin(0, "a", argumentsJson), endCall(0, ending)]);
      expect([choice, errors]).toStrictEqual([
        [],
        [{ fatal: false, code, message: expect.any(String), internalCallId: "#0", name: "f", argumentsJson }],
      ]);
    });

    test.each([
      ["stop", "tool-calls"],
      ["length", "length"],
      ["other", "other"],
    ])("turns the reason %s into %s", (given, reason) => {
      expect(completionOf([whole("a"), final(given)]).final.finishReason).toBe(reason);
    });
  });

  test("an unknown item is emitted verbatim, and has a position but no place in the message", () => {
    const events = [
      say("a"),
      { type: "unknown", value: { x: 1 }, kind: "search" },
      { type: "unknown", value: 2 },
      say("b"),
    ];
    expect(run(...events)).toStrictEqual({
      items: [text("a"), { type: "unknown", payload: { x: 1 } }, { type: "unknown", payload: 2 }, text("b")],
      choice: [text("a"), text("b")],
    });
    expect(completionOf(events, { keepUnknown: false }).unknown).toStrictEqual([{ position: 1, kind: "search" }]);
    expect(completionOf(events).unknown).toStrictEqual([{ position: 1, kind: "search", value: { x: 1 } }]);
  });

  test("metadata reaches the final", () => {
    const metadata = { type: "metadata", model: "m", messageId: "id", usage: { inputTokens: 1, outputTokens: 2 } };
    const usage = {
      inputTokens: 1,
      outputTokens: 2,
      totalTokens: 3,
      cachedInputTokens: 0,
      cacheWriteTokens: 0,
      reasoningTokens: 0,
    };
    expect(completionOf([metadata, final()], { provider: "own" })).toStrictEqual({
      version: 1,
      status: "complete",
      provider: "own",
      model: "m",
      choice: [],
      unknown: [],
      usage,
      errors: [],
      final: { provider: "own", usage, finishReason: "stop", model: "m", messageId: "id" },
    });
  });

  test("an event outside the grammar throws", () => {
    expect(() => createAccumulator({ engine }).push({ type: "txt" })).toThrow('no raw event of type "txt"');
  });
});
