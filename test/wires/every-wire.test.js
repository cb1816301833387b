import { describe, expect, test } from "vitest";
import { bodyOf, syntheticBody } from "../support/bodies.js";
import { decode, decodeChunks } from "../support/decode.js";
import { syntheticEvents, WIRES } from "../support/synthetic.js";
import { callsOf, codesOf, folding, letters, reasoningOf, textOf } from "./support.js";

const WORDS = "A run of deltas that is long enough to be matched.";
const LONG = JSON.stringify({ note: WORDS });
const call = (id, text = LONG) => ({ id, name: "f", fragments: letters(text) });

const MEANINGS = {
  stop: "stop end_turn stop_sequence eos eos_token end",
  "tool-calls": "tool_calls function_call tool_use requires_action",
  length: "length max_tokens max_output_tokens model_length model_context_window_exceeded",
  "content-filter": "content_filter sensitive safety refusal",
  other: "unheard_of",
  failed:
    "error failed network_error abort cancelled insufficient_system_resource malformed_tool_use malformed_model_output malformed_function_call",
};
const REASON =
  /("(?:finish_reason|finishReason|stop_reason|stopReason|done_reason)":)"\w+"|("status":)"(?:completed|requires_action)"(?=,"(?:model|usage)")/;

/** The turn's events, with another finish reason. */
function endingIn(wire, turn, reason) {
  const text = JSON.stringify(syntheticEvents(wire, turn));
  expect(text).toMatch(REASON);
  return JSON.parse(text.replace(REASON, `$1$2"${reason}"`));
}

describe.each(WIRES)("%s", (wire) => {
  const fold = folding(wire);

  test("reads the finish reasons of other wires, in any case and with hyphens", () => {
    for (const [meaning, words] of Object.entries(MEANINGS)) {
      for (const word of words.split(" ").flatMap((word) => [word, word.toUpperCase().replaceAll("_", "-")])) {
        const { completion } = decodeChunks([bodyOf(wire, endingIn(wire, { text: ["Hi"] }, word))]);
        const { status, final, errors, usage } = completion;
        const native = final?.nativeFinishReason ?? errors[0].providerCode;
        expect([final?.finishReason ?? status, native, textOf(completion)]).toStrictEqual([meaning, word, "Hi"]);
        if (wire !== "openai-chat") expect(usage.outputTokens).toBe(34);
      }
    }
  });

  test("a call that repeats an earlier one emits nothing, and an equal call with its own id is kept", () => {
    const { items, completion } = decode(syntheticBody(wire, { calls: [call("x"), call("x"), call("y")] }));
    expect([...callsOf(completion), ...codesOf(completion)]).toStrictEqual([
      ["x", "f", LONG],
      ["y", "f", LONG],
    ]);
    expect(new Set(items.flatMap(({ internalCallId }) => internalCallId ?? [])).size).toBe(2);
  });

  test("surrogate halves join across deltas", () => {
    const halves = [...letters(WORDS), "\ud83c", "\udf26"];
    const completion = fold(syntheticEvents(wire, { reasoning: halves, text: halves }));
    expect([reasoningOf(completion), textOf(completion)]).toStrictEqual([`${WORDS}🌦`, `${WORDS}🌦`]);
  });

  test("a call's start that comes twice adds no call", () => {
    const events = syntheticEvents(wire, { calls: [call("x")] });
    const at = events.findIndex((event) => JSON.stringify(event).includes('"name":"f"'));
    const completion = fold(events.toSpliced(at, 0, events[at]));
    expect([...callsOf(completion), ...codesOf(completion)]).toStrictEqual([["x", "f", LONG]]);
  });
});

describe.each(["openai-chat", "anthropic", "gemini-interactions", "cohere", "bedrock"])("%s", (wire) => {
  const outcome = (calls, reason) => {
    const completion = folding(wire)(endingIn(wire, { calls }, reason));
    return [...callsOf(completion), ...codesOf(completion)];
  };

  test.each([
    ["end_turn", [["x", "f", "{}"]]],
    ["max_tokens", ["incomplete-tool-call"]],
    ["safety", ["incomplete-tool-call"]],
    ["unheard_of", ["incomplete-tool-call"]],
    ["abort", ["incomplete-tool-call", "provider"]],
  ])("a call without arguments under the reason %s", (reason, expected) => {
    expect(outcome([call("x", "")], reason)).toStrictEqual(expected);
  });

  test("a later whole call proves that a closed one had no arguments, but Chat closes none", () => {
    const [x, y] = [
      ["x", "f", "{}"],
      ["y", "f", LONG],
    ];
    expect(outcome([call("x", ""), call("y")], "max_tokens")).toStrictEqual(
      wire === "openai-chat" ? [y, "incomplete-tool-call"] : [x, y],
    );
  });

  test("bent arguments are read as on Chat", () => {
    for (const fragments of [["{}", ...letters(LONG)], [...letters(LONG), LONG], letters(JSON.stringify(LONG))]) {
      expect(outcome([{ ...call("x"), fragments }], "tool_use")).toStrictEqual([["x", "f", LONG]]);
    }
  });
});

test.each(["anthropic", "openai-responses"])("%s: a start with a new id fails the stream only after output", (wire) => {
  const fold = folding(wire);
  const first = syntheticEvents(wire, { text: letters(WORDS) });
  const second = JSON.parse(JSON.stringify(syntheticEvents(wire, { text: ["Again"] })).replaceAll("_synthetic", "_2"));
  const spliced = fold(first.slice(0, 40), second);
  expect([spliced.status, textOf(spliced)]).toStrictEqual(["failed", textOf(fold(first.slice(0, 40)))]);
  expect(fold(first[0], second)).toStrictEqual(fold(second));
  expect(textOf(fold(first.toSpliced(40, 0, first[0])))).toBe(WORDS);
});
