import { describe, expect, test } from "vitest";
import { readRequest, writeRequest } from "../../bindings/request/index.js";
import { reverseKeys } from "../replay/support.js";
import { validate } from "../support/validators.js";
import { CLIENT_TARGETS, conversation, PNG, TARGETS } from "./generate.js";

const SEEDS = Array.from({ length: 120 }, (_, seed) => seed);
const named = (targets) => targets.map((target) => [`${target.wire} ${target.model}`, target]);
const historyOf = (body) => body.messages ?? body.input ?? body.contents;
const tagsIn = (value) => Array.from(JSON.stringify(value).matchAll(/<(\d+)>/g), ([, tag]) => Number(tag));
const count = (value, text) => JSON.stringify(value).split(text).length - 1;

describe.each(named(TARGETS))("%s", (_, target) => {
  test("every text, call, result and image arrives once, in order, in a valid history", () => {
    for (const seed of SEEDS) {
      const { request, tags } = conversation(seed, { untidy: true });
      const { body } = writeRequest(request, target);
      validate(historyOf(body), target);
      const instructions = body.system ?? body.instructions ?? body.systemInstruction ?? body.system_instruction ?? "";
      expect([seed, tagsIn([instructions, historyOf(body)]), count(body, PNG)]).toStrictEqual([
        seed,
        Array.from({ length: tags }, (_, tag) => tag),
        count(request, PNG),
      ]);
    }
  });

  test("a longer conversation leaves the bytes of earlier turns alone", () => {
    for (const seed of SEEDS) {
      const { request } = conversation(seed, { untidy: true });
      const textUpTo = (end) =>
        JSON.stringify(
          historyOf(writeRequest({ ...request, turns: request.turns.slice(0, end) }, { ...target, cache: false }).body),
        );
      const whole = textUpTo(request.turns.length);
      for (const [index, { role }] of request.turns.entries()) {
        if (role !== "assistant") continue;
        const earlier = textUpTo(index).slice(0, -1);
        expect([seed, whole.slice(0, earlier.length)]).toStrictEqual([seed, earlier]);
      }
    }
  });

  test("stored turns give the same bytes whatever the order of their keys, and are not changed", () => {
    for (const seed of SEEDS) {
      const { request } = conversation(seed, { untidy: true });
      const before = JSON.stringify(request);
      const written = JSON.stringify(writeRequest(request, target));
      expect(JSON.stringify(writeRequest({ ...request, turns: reverseKeys(request.turns) }, target))).toBe(written);
      expect(JSON.stringify(request)).toBe(before);
    }
  });
});

/** What a conversation says, without its ids and the form of its content. */
function meaningOf({ turns, tools, maxOutputTokens }) {
  const partOf = ({ text, mediaType, data }) => text ?? { mediaType, data };
  const turnOf = ({ role, content, completion, results = [] }) => {
    if (!completion) return { role, parts: typeof content === "string" ? [content] : content.map(partOf) };
    const resultOf = ({ id }) => results.find(({ toolCallId }) => toolCallId === id).content;
    return { role, parts: completion.choice.map((part) => part.text ?? { ...part.function, result: resultOf(part) }) };
  };
  return {
    turns: turns.map(turnOf),
    tools: tools.map(({ name, description, parameters }) => ({ name, description, parameters })),
    maxOutputTokens,
  };
}

describe.each(named(CLIENT_TARGETS))("%s", (_, target) => {
  const { wire } = target;

  test("reading back what was written gives the same conversation", () => {
    for (const seed of SEEDS) {
      const { request } = conversation(seed);
      const { body, path } = writeRequest(request, target);
      expect(meaningOf(readRequest(JSON.stringify(body), { wire, path }))).toStrictEqual(meaningOf(request));
    }
  });

  test("what was read back is written as the same body, also after it was stored", () => {
    for (const seed of SEEDS) {
      const { body, path } = writeRequest(conversation(seed, { untidy: true }).request, target);
      const stored = JSON.parse(JSON.stringify(readRequest(body, { wire, path })));
      expect(writeRequest(stored, target).body).toStrictEqual(body);
    }
  });
});
