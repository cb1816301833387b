import { expect, test } from "vitest";
import { createAccumulator } from "../../bindings/index.js";
import { text } from "../support/parts.js";
import { accumulate } from "./support.js";

test.each([
  [null, "There is no raw event of type undefined"],
  [{ type: "constructor" }, 'There is no raw event of type "constructor"'],
  [{ type: "text-delta", text: 1 }, "In a text-delta event, text must be a string"],
  [{ type: "text-delta", text: "a", key: {} }, "In a text-delta event, key must be a string or a number"],
  [{ type: "reasoning-end" }, "In a reasoning-end event, key must be a string or a number"],
  [
    { type: "reasoning", key: 0, reasoning: { content: [{ type: "text" }] } },
    "In a reasoning event, reasoning must be { content: ReasoningContent[] }",
  ],
  [{ type: "tool-call-delta", key: 0, arguments: {} }, "In a tool-call-delta event, arguments must be a string"],
  [
    { type: "tool-call-end", key: 0, restated: { argumentsJson: {} } },
    "In a tool-call-end event, argumentsJson must be a string",
  ],
  [
    { type: "final", finishReason: "end_turn" },
    "In a final event, finishReason must be one of stop, length, tool-calls, content-filter, other",
  ],
])("%j throws, and the stream goes on", (event, message) => {
  const accumulator = createAccumulator();
  expect(() => accumulator.push(event)).toThrow(new TypeError(message));
  accumulator.push({ type: "text-delta", text: "Hi" });
  accumulator.push({ type: "final" });
  expect(accumulator.completion()).toMatchObject({ status: "complete", choice: [text("Hi")], errors: [] });
});

test("members that an event does not have are ignored, as when a provider's object is spread into it", () => {
  const native = { id: 7, name: "f", arguments: { a: 1 }, message: {} };
  const { completion } = accumulate([{ ...native, type: "tool-call", argumentsJson: '{"a":1}' }]);
  expect(completion.choice[0].function).toStrictEqual({ name: "f", arguments: { a: 1 }, argumentsJson: '{"a":1}' });
});
