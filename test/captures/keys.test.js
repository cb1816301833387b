import { describe, expect, test } from "vitest";
import { KeyMask, MaskedDecoder, readCapture } from "../../bindings/captures/index.js";
import { createDecoder } from "../../bindings/index.js";
import { syntheticBody } from "../support/bodies.js";
import { curled, joined } from "../support/captures.js";
import {
  anthropicBody,
  block,
  callPiece,
  callStart,
  chatBody,
  chunk,
  finish,
  messageEnd,
  messageStart,
  says,
} from "../support/events.js";
import { CAPTURES_WITH_KEYS, leakOf } from "../support/keys.js";
import { WIRES } from "../support/synthetic.js";

/** Each stream's label, items and completion. */
function shown(capture) {
  const keys = new KeyMask();
  return readCapture(joined(capture), keys).map(({ label = "", response, pieces }) => {
    const decoder = new MaskedDecoder(createDecoder({ response }), keys);
    const items = [...pieces.flatMap((piece) => decoder.push(piece)), ...decoder.end()];
    return { label: keys.text(label), items, completion: decoder.completion() };
  });
}
const messageIn = (capture) => shown(capture)[0].completion.errors.at(-1).message;

test.each(CAPTURES_WITH_KEYS)("a key is masked in %s", (_, key, capture) => {
  const text = JSON.stringify(shown(capture));
  expect(leakOf(key, text)).toBeUndefined();
  expect(text).toContain("[key]");
});

describe.each([
  ["a vendor's key", "", "sk-ant-api03-MadeUp0123456789_abcdefgh"],
  ["the request's key", "> x-api-key: opensesame-made-up\n", "opensesame-made-up"],
])("%s that a model writes", (_, before, key) => {
  test.each([1, 2, 3, 7, 20])("in deltas of %i characters is masked, and no item is lost", (size) => {
    const deltas = (text) => text.match(new RegExp(`.{1,${size}}`, "g"));
    const [words, json] = [deltas(`Use ${key} now`), deltas(`{"a":"${key}"}`)];
    const body = chatBody(
      words.map((reasoning) => chunk({ reasoning })),
      words.map((text) => says(text)),
      callStart(0, "a", "f", ""),
      json.map((text) => callPiece(0, text)),
      finish("tool_calls"),
    );
    const [{ items, completion }] = shown(joined(before, body));
    const texts = items.filter(({ type }) => type === "text").map(({ text }) => text);
    expect(texts).toHaveLength(words.length);
    // Its first letters go out while they could be any word's.
    expect(texts.join("")).toMatch(/^Use [a-z]{0,5}\[key\] now$/);
    const pieces = items.map((item) =>
      item.type === "reasoning-delta" ? item.reasoning : (item.content?.delta ?? ""),
    );
    expect(pieces.join("")).toMatch(/^Use [a-z]{0,5}\[key\] now\{"a":"[a-z]{0,5}\[key\]"\}$/);
    expect(completion.choice.slice(1)).toMatchObject([
      { text: "Use [key] now" },
      { function: { arguments: { a: "[key]" }, argumentsJson: '{"a":"[key]"}' } },
    ]);
  });
});

test.each(WIRES)("an error on %s keeps its other words", (wire) => {
  const refusal = curled("2 401", {}, '{"error":{"message":"Invalid API key: made-up-key. Ask for another."}}');
  expect(shown(joined(syntheticBody(wire), refusal)).map(({ completion }) => completion.errors[0]?.message)).toEqual([
    undefined,
    "HTTP 401: Invalid API key: [key]. Ask for another.",
  ]);
});

test.each([
  "Your API key has no access to claude-sonnet-4-5-20250929 or gpt-4o-mini-2024-07-18",
  "Invalid token (request id: 20260101120000123456789AbCdEfGh)",
  "API key authentication failed for req_011CMadeUp0123456789abcd",
  "Unknown key 'max_output_tokens' in generationConfig",
  "Incorrect API key provided: sk-proj-********************abcd.",
  "No tool output found for function call call_MadeUp0123456789abcdefgh.",
])("an error without a key is left as it is: %s", (message) => {
  expect(messageIn(chatBody({ error: { message } }))).toBe(message);
});

test("a hosted tool's links keep their parameters, but for a key", () => {
  const resultOf = (key) => ({
    type: "web_search_tool_result",
    content: [{ url: `https://example.com:8080/watch2?v=fzAVNg32R2M&token=${key}` }],
  });
  const [{ completion }] = shown(anthropicBody(messageStart(), block(0, resultOf("made-up-key")), messageEnd()));
  expect(JSON.stringify(completion)).toContain(JSON.stringify(resultOf("[key]")));
});

test("each of many keys that start alike is masked", () => {
  const keys = new KeyMask();
  const all = Array.from({ length: 2000 }, (_, at) => `made-up-${at * 7919}-key`);
  keys.add(all);
  expect(keys.text(`${all.join(" ")} made-up-words`)).toBe(`${"[key] ".repeat(2000)}made-up-words`);
});

test("dummy keys, public headers and code are not masked in an answer", () => {
  const request = [
    "> POST /v1/chat/completions?api-version=2025-01-01-preview HTTP/2",
    "> authorization: Bearer anything",
    "> x-model: gpt-4o-mini-2024-07-18",
    "> cookie: theme=dark-mode; tz=Europe/Amsterdam",
    "> content-type: application/json\n",
  ];
  const text = `anything on gpt-4o-mini-2024-07-18 (2025-01-01-preview) in dark-mode, Europe/Amsterdam, application/json,
    apiKey: process.env.OPENAI_API_KEY, the task-0123456789abcdefgh of sk-learn-pipeline-examples`;
  expect(shown(joined(request.join("\n"), chatBody(says(text), finish())))[0].completion.choice).toMatchObject([
    { text },
  ]);
});
