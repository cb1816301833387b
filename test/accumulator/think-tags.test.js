import { describe, expect, test } from "vitest";
import { createDecoder } from "../../bindings/index.js";
import { framesOf } from "../support/bodies.js";
import { countFastFrames } from "../support/decode.js";
import { callStart, chunk, finish, says } from "../support/events.js";
import { text } from "../support/parts.js";
import { folding, letters, thought } from "../wires/support.js";

const QUOTE = "Write <think> to start.";

test.each([
  [{}, "\n<think>Hm</think>Hi", [thought("Hm"), text("Hi")]],
  [{}, QUOTE, [text(QUOTE)]],
  [{}, `<think>Hm</think>${QUOTE}`, [thought("Hm"), text(QUOTE)]],
  [{}, "<thin", [text("<thin")]],
  [{}, "<think>Cut </thi", [thought("Cut </thi")]],
  [{ tag: "reason" }, "<reason><think></reason>Hi", [thought("<think>"), text("Hi")]],
  [{ start: "implied" }, "Hm</think>Hi</think>", [thought("Hm"), text("Hi</think>")]],
  [{ start: "implied" }, "<think>Hm</think>Hi", [thought("Hm"), text("Hi")]],
  [true, "A<think>Hm</think>B</think>", [text("A"), thought("Hm"), text("B</think>")]],
])("the tags %j read %j, wherever it is cut", (tags, words, expected) => {
  for (const deltas of [[words], letters(words)]) {
    expect(
      folding("openai-chat", tags === true ? { thinkTags: true } : { reasoningTags: tags })(deltas.map(says), finish())
        .choice,
    ).toStrictEqual(expected);
  }
});

const line = (content, done = false) => ({ model: "m", message: { content }, done });
const TURNS = {
  "openai-chat": (deltas) => [...deltas.map(says), finish()],
  ollama: (deltas) => [...deltas.map((delta) => line(delta)), line("", true)],
};

describe.each(Object.entries(TURNS))("by default on %s", (wire, turn) => {
  test.each([
    [`<think>a < b </b></think>${QUOTE}`, [thought("a < b </b>"), text(QUOTE)]],
    [" \n<think>Hm</think>Hi", [thought("Hm"), text("Hi")]],
    ["<think></think>Hi", [text("Hi")]],
    ["<think>Cut", [thought("Cut")]],
    [" <thing>", [text(" <thing>")]],
    ["\n\n", [text("\n\n")]],
    [QUOTE, [text(QUOTE)]],
  ])("%j is read wherever it is cut", (words, expected) => {
    for (const deltas of [[words], letters(words)]) {
      expect(folding(wire)(turn(deltas)).choice).toStrictEqual(expected);
      expect(folding(wire, { thinkTags: false })(turn(deltas)).choice).toStrictEqual([text(words)]);
    }
  });

  test.each([[[]], [["\n", "A"]], [["<think>"]], [["<think>", "Hm", "</think>"]]])(
    "the fast path holds after %j",
    (start) => {
      const frames = framesOf(wire, turn([...start, ...Array(100).fill("word ")]));
      expect(countFastFrames(frames)).toBeGreaterThan(96);
    },
  );
});

test("text that might have begun a tag keeps its place before a call", () => {
  const { choice } = folding("openai-chat")(says("\n"), callStart(0, "a", "f", "{}"), finish("tool_calls"));
  expect(choice.map((part) => part.text ?? part.type)).toStrictEqual(["\n", "tool-call"]);
});

test("other wires leave a leading tag in the text", () => {
  const candidates = [{ content: { parts: [{ text: "<think>Hm</think>" }] }, finishReason: "STOP" }];
  expect(folding("gemini")({ candidates }).choice).toStrictEqual([text("<think>Hm</think>")]);
});

test("an implied tag does not apply once reasoning has come in a field of its own", () => {
  const fold = folding("openai-chat", { reasoningTags: { start: "implied" } });
  expect(fold(chunk({ reasoning: "Hm" }), says("Hi"), finish()).choice).toStrictEqual([thought("Hm"), text("Hi")]);
});

test("Gemini's signatures stay on the parts that they came on", () => {
  const parts = [{ text: "A", thoughtSignature: "s1" }, { text: "B" }, { text: "", thoughtSignature: "s2" }];
  const { choice } = folding("gemini", { thinkTags: true })({
    candidates: [{ content: { parts }, finishReason: "STOP" }],
  });
  expect(choice).toStrictEqual([text("A", { signature: "s1" }), text("B"), text("", { signature: "s2" })]);
});

test.each([
  [{ tag: "<think>" }, "reasoningTags.tag must be"],
  [{ start: "first" }, "reasoningTags.start must be one of leading, implied, anywhere"],
])("reasoningTags %j is the caller's mistake", (reasoningTags, message) => {
  expect(() => createDecoder({ reasoningTags })).toThrow(message);
});
