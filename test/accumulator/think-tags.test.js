import { expect, test } from "vitest";
import { createDecoder } from "../../bindings/index.js";
import { chunk, finish, says } from "../support/events.js";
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
