// What is known of hosts and models, as it shows in the requests that they are sent.
import { expect, test } from "vitest";
import { profileOf } from "../../bindings/hosts/resolve.js";
import { requestOf, translated } from "../gateway/exchange-support.js";
import { write } from "../request/support.js";

const SWITCHES = [
  "reasoning_effort",
  "reasoning",
  "thinking",
  "enable_thinking",
  "thinking_budget",
  "chat_template_kwargs",
];
const switchesIn = (body) => Object.fromEntries(Object.entries(body).filter(([name]) => SWITCHES.includes(name)));
const limitIn = (body) =>
  body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens ?? body.inferenceConfig?.maxTokens;

// biome-ignore format: a table
test.each([
  ["openai-chat", "openrouter", "openai/gpt-4o", 16384],
  ["openai-chat", "openai", "ft:gpt-4.1:acme:claude:a1", 32768],
  ["openai-chat", "anthropic", "claude-haiku-4-5", 64000],
  ["openai-chat", "openrouter", "anthropic/claude-3.5-haiku", 8192],
  ["openai-chat", "gemini", "models/gemini-2.5-flash", 65536],
  ["anthropic", "vertex", "claude-opus-4-1@20250805", 32000],
  ["bedrock", "bedrock", "arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-opus-4-20250514-v1:0", 32000],
  ["bedrock", "bedrock", "eu.amazon.nova-lite-v1:0", 10000],
])("on %s at %s, %s writes at most %i tokens", (wire, provider, model, limit) => {
  expect(limitIn(write({ maxOutputTokens: 200_000 }, wire, model, { provider }).body)).toBe(limit);
  expect(limitIn(write({ maxOutputTokens: 200_000 }, wire, model, { provider, host: { maxOutputTokens: 150_000 } }).body)).toBe(150_000);
});

// biome-ignore format: a table
test.each([
  ["openrouter", "qwen/qwen3", { reasoning: { enabled: false } }, { reasoning: { effort: "high" } }],
  ["deepseek", "deepseek-v4-flash", { thinking: { type: "disabled" } }, { thinking: { type: "enabled" }, reasoning_effort: "high" }],
  ["moonshot", "kimi-k2.5", { thinking: { type: "disabled" } }, { thinking: { type: "enabled" } }],
  ["zai", "glm-4.7", { thinking: { type: "disabled" } }, { thinking: { type: "enabled" } }],
  ["dashscope", "qwen-plus", { enable_thinking: false }, { enable_thinking: true, thinking_budget: 16384 }],
  ["together", "zai-org/GLM-4.7", { reasoning: { enabled: false } }, { reasoning: { enabled: true } }],
  ["cerebras", "zai-glm-4.7", { reasoning_effort: "none" }, { reasoning_effort: "high" }],
  ["fireworks", "accounts/fireworks/models/glm-4p7", { reasoning_effort: "none" }, { reasoning_effort: "high" }],
  ["groq", "qwen/qwen3-32b", { reasoning_effort: "none" }, {}],
  ["mistral", "mistral-small-latest", { reasoning_effort: "none" }, { reasoning_effort: "high" }],
  ["mistral", "codestral-latest", {}, {}],
  ["xai", "grok-4.3", { reasoning_effort: "none" }, { reasoning_effort: "high" }],
  ["llamacpp", "m", { chat_template_kwargs: { enable_thinking: false } }, { chat_template_kwargs: { enable_thinking: true }, reasoning_effort: "high" }],
  ["openai", "gpt-5-pro", { reasoning_effort: "high" }, { reasoning_effort: "high" }],
])("%s switches the reasoning of %s in its own way", (provider, model, off, high) => {
  const target = { wire: "openai-chat", provider, model };
  const across = (effort) => switchesIn(write({ reasoning: { effort } }, "openai-chat", model, target).body);
  expect([across("none"), across("high")]).toStrictEqual([off, high]);
  // OpenRouter reads `reasoning_effort` too, so its clients keep that.
  const atHome = switchesIn(translated(requestOf("openai-chat", { reasoning_effort: "none" }), target).sent);
  expect(atHome).toStrictEqual(provider === "openrouter" ? { reasoning_effort: "none" } : off);
});

test("a switch that joins a client's own group leaves the rest of it", () => {
  const request = requestOf("openai-chat", { reasoning_effort: "none", chat_template_kwargs: { style: "terse" } });
  expect(switchesIn(translated(request, { wire: "openai-chat", provider: "vllm" }).sent)).toStrictEqual({
    chat_template_kwargs: { style: "terse", enable_thinking: false },
  });
});

const loop = (thinking) => [
  { role: "assistant", content: [...thinking, { type: "tool_use", id: "toolu_1", name: "read", input: {} }] },
  { role: "user", content: [{ type: "tool_result", tool_use_id: "toolu_1", content: "ok" }] },
];

// biome-ignore format: a table
test.each([
  ["moonshot", "kimi-k2-thinking", { reasoning_content: "Look first." }],
  ["deepseek", "deepseek-v4-flash", { reasoning_content: "Look first." }],
  ["zai", "glm-4.7", { reasoning_content: "Look first." }],
  ["openrouter", "moonshotai/kimi-k2.5", { reasoning: "Look first." }],
  ["custom", "GLM-4.7", { reasoning_content: "Look first." }],
  ["minimax", "MiniMax-M2", { content: "<think>Look first.</think>\n\n" }],
  ["groq", "moonshotai/kimi-k2-instruct", {}],
  ["openai", "gpt-5.2", {}],
])("%s gets readable reasoning back if %s needs it, and never another's signature", (provider, model, members) => {
  const history = loop([{ type: "thinking", thinking: "Look first.", signature: "CLAUDES" }]);
  const { tool_calls: _, ...message } = translated(requestOf("anthropic", { history }), { wire: "openai-chat", provider, model }).sent.messages[1];
  expect(message).toStrictEqual({ role: "assistant", content: null, ...members });
});

test("llama.cpp gets a pattern without anchors in words", () => {
  const properties = {
    a: { type: "string", pattern: "\\S" },
    b: { type: "string", pattern: "^b+$" },
    pattern: { type: "string" },
  };
  const tools = [{ type: "function", function: { name: "f", parameters: { type: "object", properties } } }];
  const { sent, changes } = translated(requestOf("openai-chat", { tools, stream: false }), {
    wire: "openai-chat",
    provider: "llamacpp",
  });
  expect(sent.tools[0].function.parameters.properties).toStrictEqual({
    ...properties,
    a: { type: "string", description: "(pattern: \\S)" },
  });
  expect(changes).toMatchObject([{ kind: "rewritten", what: "tool" }]);
});

test("a long label, as a client can put in an envelope, is not remembered", () => {
  const label = "p".repeat(1000);
  expect(profileOf("anthropic", label)).not.toBe(profileOf("anthropic", label));
});
