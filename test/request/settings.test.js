import { describe, expect, test } from "vitest";
import { callOf, completionOf } from "./generate.js";
import { hello, messagesOf, refusalOf, search, write } from "./support.js";

const high = { reasoning: { effort: "high" } };
const off = { reasoning: { effort: "none" } };
const forced = { tools: [search], toolChoice: "required" };
const foreignLoop = [
  hello,
  {
    role: "assistant",
    completion: completionOf([callOf("a", "search", {})]),
    results: [{ toolCallId: "a", content: "" }],
  },
];
const budget = (budget_tokens) => ({ type: "enabled", budget_tokens });
const FRAME = ["model", "messages", "input", "contents", "tools", "store", "include"];

// biome-ignore format: a table
test.each([
  ["anthropic", "claude-haiku-4-5", { ...high, maxOutputTokens: 4000, temperature: 0 }, { max_tokens: 4000, thinking: budget(2000) }],
  ["anthropic", "claude-haiku-4-5", { ...high, maxOutputTokens: 500 }, { max_tokens: 500, thinking: { type: "disabled" } }],
  ["anthropic", "claude-haiku-4-5", { ...high, ...forced }, { max_tokens: 16000, thinking: { type: "disabled" }, tool_choice: { type: "any" } }],
  ["anthropic", "claude-haiku-4-5", { ...high, turns: foreignLoop }, { max_tokens: 16000, thinking: { type: "disabled" } }],
  ["anthropic", "claude-haiku-4-5", { maxOutputTokens: 128000, temperature: 1.5, topP: 0.5, stop: [" ", "x"] }, { max_tokens: 64000, temperature: 1, stop_sequences: ["x"] }],
  ["anthropic", "claude-opus-4-7", { reasoning: { budgetTokens: 9000, summary: true }, topK: 5 }, { max_tokens: 16000, thinking: { type: "adaptive", display: "summarized" }, output_config: { effort: "medium" } }],
  ["anthropic", "claude-opus-5-5", { ...off, ...forced }, { max_tokens: 16000, thinking: { type: "adaptive" }, output_config: { effort: "low" } }],
  ["openai-chat", "gpt-4o", { ...high, seed: 1, topK: 5 }, { seed: 1 }],
  ["openai-chat", "o3", { ...off, maxOutputTokens: 9, temperature: 0, stop: ["x"] }, { max_completion_tokens: 9, reasoning_effort: "low" }],
  ["openai-chat", "gpt-5.6", { tools: [search], temperature: 0 }, { temperature: 0, reasoning_effort: "none" }],
  ["openai-responses", "gpt-5", { reasoning: { effort: "max", summary: true }, maxOutputTokens: 1, seed: 1 }, { max_output_tokens: 16, reasoning: { effort: "high", summary: "auto" } }],
  ["gemini", "gemini-2.5-pro", off, { generationConfig: { thinkingConfig: { includeThoughts: true, thinkingBudget: 128 } } }],
  ["gemini", "gemini-2.5-flash", off, { generationConfig: { thinkingConfig: { thinkingBudget: 0 } } }],
  ["gemini", "gemini-3-pro", { reasoning: { effort: "minimal" } }, { generationConfig: { thinkingConfig: { includeThoughts: true, thinkingLevel: "LOW" } } }],
  ["cohere", "command-a-reasoning", { ...high, topP: 1 }, { p: 0.99, thinking: { type: "enabled", token_budget: 16384 } }],
  ["ollama", "qwen3", high, { stream: false, truncate: false, shift: false, think: true }],
  ["bedrock", "anthropic.claude-opus-4-6", { ...high, maxOutputTokens: 9 }, { inferenceConfig: { maxTokens: 9 }, additionalModelRequestFields: { thinking: { type: "adaptive" }, output_config: { effort: "high" } } }],
])("%s %s reconciles %j", (wire, model, members, settings) => {
  const { body } = write(members, wire, model);
  expect(Object.fromEntries(Object.entries(body).filter(([name]) => !FRAME.includes(name)))).toStrictEqual(settings);
});

test("each setting that changes is listed by its name", () => {
  expect(
    messagesOf(write({ ...high, temperature: 0, topK: 3, seed: 1, stop: ["x"] }, "openai-responses", "gpt-5.2")),
  ).toStrictEqual([
    "temperature is not sent: the model takes none while it reasons",
    "topK is not sent: the model takes none while it reasons",
    "The target takes 0 of the 1 stop sequences",
    "seed is not sent: the target has no such setting",
  ]);
});

describe("schemas", () => {
  const object = (properties, more) => ({ type: "object", properties, ...more });
  const sent = (parameters, more) =>
    write({ tools: [{ ...search, parameters, ...more }], maxOutputTokens: 9 }, "anthropic", "claude-haiku-4-5");
  const [string, number] = [{ type: "string" }, { type: "number" }];
  const tree = object({ children: { type: "array", items: { $ref: "#" } } }, { additionalProperties: false });

  test("a union at the root is flattened, and that is listed", () => {
    const written = sent({
      oneOf: [object({ a: string, b: string }, { required: ["a", "b"] }), object({ a: number }, { required: ["a"] })],
    });
    expect(written.body.tools[0].input_schema).toStrictEqual(
      object({ a: { anyOf: [string, number] }, b: string }, { required: ["a"] }),
    );
    expect(messagesOf(written)).toStrictEqual([
      "The schema of the tool search must be one object at its root, so it was flattened, and may admit more",
    ]);
  });

  test("types are spelled as JSON Schema spells them, and a property may be named type", () => {
    expect(sent({ type: "OBJECT", properties: { type: { type: "ARRAY" } } }).body.tools[0].input_schema).toStrictEqual(
      object({ type: { type: "array", items: {} } }),
    );
  });

  test("a tool is strict only if the target can enforce its schema as it is", () => {
    const closed = (value) => object({ a: value }, { additionalProperties: false });
    const strictness = [closed(number), closed({ ...number, minimum: 1 }), tree].map((each) =>
      sent(each, { strict: true }),
    );
    expect(strictness.map(({ body, changes }) => [body.tools[0].strict, changes.length])).toStrictEqual([
      [true, 0],
      [undefined, 1],
      [undefined, 1],
    ]);
  });

  test("Claude's output schema is closed, with its bounds in words", () => {
    const { body } = write(
      { output: { type: "json", schema: object({ a: { ...number, minimum: 1 } }) } },
      "anthropic",
      "claude-haiku-4-5",
    );
    expect(body.output_config.format.schema).toStrictEqual(
      object({ a: { ...number, description: "(minimum: 1)" } }, { additionalProperties: false }),
    );
  });

  test("an output that the target has no setting for is asked for in the instructions", () => {
    const { body } = write({ output: { type: "json", schema: tree } }, "anthropic", "claude-haiku-4-5");
    expect([body.output_config, body.system[0].text.endsWith(JSON.stringify(tree))]).toStrictEqual([undefined, true]);
  });

  test("OpenAI's JSON mode gets the word that it needs, once", () => {
    const messagesFor = (text) =>
      write({ turns: [{ role: "user", text }], output: { type: "json" } }, "openai-chat", "gpt-4o").body.messages
        .length;
    expect([messagesFor("Hi"), messagesFor("As JSON")]).toStrictEqual([2, 1]);
  });

  test("references that explode or only lead to each other are refused", () => {
    const to = (level) => ({ $ref: `#/$defs/${level}` });
    const $defs = Object.fromEntries(
      Array.from({ length: 60 }, (_, level) => [level, object({ a: to(level + 1), b: to(level + 1) })]),
    );
    const itself = object({});
    itself.properties.a = itself;
    const schemas = [
      object({ a: to(0) }, { $defs }),
      object({ a: to(0) }, { $defs: { 0: to(1), 1: { allOf: [to(0)] } } }),
      itself,
    ];
    expect(schemas.map((each) => refusalOf(() => sent(each)))).toStrictEqual([
      "400 The schema of the tool search has $refs that expand to more than 1000000 subschemas",
      "400 The schema of the tool search has a cycle of $refs that describes no value",
      "400 The schema of the tool search contains itself, or is nested more than 512 deep",
    ]);
  });
});

test.each([
  ["perplexity", "openai-chat", "/chat/completions"],
  ["perplexity", "openai-responses", "/v1/responses"],
  ["deepseek", "openai-responses", "/responses"],
  ["deepseek", "anthropic", "/anthropic/v1/messages"],
  ["venice", "openai-chat", "/api/v1/chat/completions"],
  ["zai", "openai-chat", "/api/paas/v4/chat/completions"],
  ["snowflake", "openai-chat", "/api/v2/cortex/v1/chat/completions"],
])("%s serves %s at %s", (provider, wire, path) => {
  expect(write({}, wire, "m", { provider }).path).toBe(path);
});

test.each([
  ["gpt-4o", 16384],
  ["gpt-4o-2024-05-13", 4096],
  ["gpt-4-turbo", 4096],
  ["o1-mini", 65536],
  ["o3", 100000],
])("%s writes at most %i tokens", (model, limit) => {
  expect(write({ maxOutputTokens: 200000 }, "openai-responses", model).body.max_output_tokens).toBe(limit);
});
