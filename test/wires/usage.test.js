import { expect, test } from "vitest";
import { chunk, finish, messageEnd, messageStart, response } from "../support/events.js";
import { folding, letters, tokensOf } from "./support.js";

const chat = (...reports) =>
  folding("openai-chat")(
    reports.map((usage) => chunk({ content: "a" }, null, { usage })),
    finish(),
  );
const responses = (usage) => folding("openai-responses")(response("completed", { response: { usage } }));
const anthropic = (first, last) => folding("anthropic")(messageStart(first), messageEnd("end_turn", last));
const NONE = {
  inputTokens: 0,
  outputTokens: 0,
  totalTokens: 0,
  cachedInputTokens: 0,
  cacheWriteTokens: 0,
  reasoningTokens: 0,
};

test.each([
  {
    prompt_tokens: 20,
    completion_tokens: 8,
    prompt_tokens_details: { cached_tokens: 5 },
    completion_tokens_details: { reasoning_tokens: 3 },
  },
  {
    input_tokens: "20",
    output_tokens: "8",
    input_tokens_details: { cached_tokens: "5" },
    output_tokens_details: { reasoning_tokens: "3" },
  },
  {
    prompt_tokens: 0,
    completion_tokens: 8,
    input_tokens: 20,
    output_tokens: 0,
    prompt_cache_hit_tokens: 5,
    reasoning_tokens: 3,
  },
])("Chat and Responses both read %j", (usage) => {
  for (const fold of [chat, responses]) expect(tokensOf(fold(usage))).toStrictEqual([20, 8, 28, 5, 0, 3]);
});

test.each([
  [{ prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 }, [20, 4, 24, 5, 0, 0]],
  [{ prompt_tokens: 0, completion_tokens: 8, total_tokens: 8 }, [20, 8, 28, 5, 0, 0]],
  [{ completion_tokens: 8, total_tokens: 28 }, [20, 8, 28, 5, 0, 0]],
  [{ prompt_tokens: 21, completion_tokens: 0 }, [21, 4, 25, 0, 0, 0]],
])("a later report of %j leaves the side that it does not count", (later, expected) => {
  const first = { prompt_tokens: 20, completion_tokens: 4, prompt_tokens_details: { cached_tokens: 5 } };
  expect(tokensOf(chat(first, later))).toStrictEqual(expected);
});

test("the last real count of a long run survives the zeros that follow it", () => {
  const counted = letters("a".repeat(40)).map((_, at) => ({ prompt_tokens: 20, completion_tokens: at + 1 }));
  const zeros = counted.map(() => ({ prompt_tokens: 0, completion_tokens: 0 }));
  expect(tokensOf(chat(...counted, ...zeros))).toStrictEqual([20, 40, 60, 0, 0, 0]);
});

test("Gemini's last report may have only the output", () => {
  const report = (usageMetadata) => ({ candidates: [{ finishReason: "STOP" }], usageMetadata });
  const completion = folding("gemini")(report({ promptTokenCount: 20 }), report({ candidatesTokenCount: 8 }));
  expect(tokensOf(completion)).toStrictEqual([20, 8, 28, 0, 0, 0]);
});

test("Anthropic's zero input changes nothing, but one cache counter may fall to zero", () => {
  const first = { input_tokens: 20, cache_read_input_tokens: 100, output_tokens: 1 };
  const last = { input_tokens: 0, cache_read_input_tokens: 0, output_tokens: 8 };
  expect(tokensOf(anthropic(first, last))).toStrictEqual([120, 8, 128, 100, 0, 0]);
  expect(tokensOf(anthropic(first, { ...last, input_tokens: 7 }))).toStrictEqual([7, 8, 15, 0, 0, 0]);
});

test("one-hour cache writes are a share of all writes, on Anthropic and Bedrock", () => {
  const expected = {
    ...NONE,
    inputTokens: 52,
    outputTokens: 8,
    totalTokens: 60,
    cacheWriteTokens: 50,
    cacheWrite1hTokens: 30,
  };
  const counts = { input_tokens: 2, cache_creation_input_tokens: 50, output_tokens: 8 };
  expect(anthropic({ ...counts, cache_creation: { ephemeral_1h_input_tokens: 30 } }, counts).usage).toStrictEqual(
    expected,
  );
  const cacheDetails = [
    { ttl: "5m", inputTokens: 20 },
    { ttl: "1h", inputTokens: 30 },
  ];
  const usage = { inputTokens: 2, outputTokens: 8, cacheWriteInputTokens: 50, cacheDetails };
  const events = [{ messageStart: {} }, { messageStop: { stopReason: "end_turn" } }, { metadata: { usage } }];
  expect(folding("bedrock")(events).usage).toStrictEqual(expected);
});

test("passes that the counters leave out are listed, and the answer's own are not", () => {
  const pass = (type, model) => ({ type, model, input_tokens: 100, output_tokens: 10 });
  const passesOf = (...iterations) =>
    anthropic({ input_tokens: 5 }, { output_tokens: 8, iterations }).usage.extraPasses;
  const counts = { ...NONE, inputTokens: 100, outputTokens: 10, totalTokens: 110 };
  expect(passesOf(pass("message"))).toBeUndefined();
  expect(passesOf(pass("compaction"), pass("message"), pass("advisor_message", "large"))).toStrictEqual([
    { ...counts, kind: "compaction" },
    { ...counts, kind: "advisor_message", model: "large" },
  ]);
  expect(passesOf(pass("message", "first"), pass("fallback_message"))).toStrictEqual([
    { ...counts, kind: "message", model: "first" },
  ]);
});

test.each([
  [{ cached_tokens: 5 }, { cachedInputTokens: 5 }],
  [{ cached_tokens: 50 }, { cachedInputTokens: 0 }],
  [{ prompt_tokens_details: { cache_creation_input_tokens: 8 } }, { cacheWriteTokens: 8 }],
  [
    { cache_read_input_tokens: 3, cache_creation_input_tokens: 4 },
    { cachedInputTokens: 3, cacheWriteTokens: 4 },
  ],
])("a host's own names %j give %j", (own, counts) => {
  const usage = { prompt_tokens: 10, completion_tokens: 1, ...own };
  expect(folding("openai-chat")({ choices: [{ finish_reason: "stop" }], usage }).usage).toMatchObject(counts);
});
