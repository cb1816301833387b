// The refusals here are synthetic, in the words that hosts use.
import { describe, expect, test } from "vitest";
import { cureFor } from "../../bindings/hosts/index.js";
import { requestOf, translated } from "../gateway/exchange-support.js";
import { loadRefusals } from "../support/recordings.js";

async function errorOf(request, target, body, status = 400) {
  const { respond, completion } = translated(request, target);
  await respond(Response.json(body, { status }));
  return (await completion).errors.at(-1);
}

const relay = (wire) => ({ wire, provider: "relay", model: "m" });
const said = (role, more) => ({ role, content: "Words", ...more });
const call = { id: "call_1", type: "function", function: { name: "f", arguments: "{}" } };
const loop = [{ role: "assistant", tool_calls: [call] }, said("tool", { tool_call_id: "call_1" })];
const tools = [{ type: "function", function: { name: "f", parameters: { type: "object" } } }];
const roles = ({ messages }) => messages.map(({ role }) => role).join();

// biome-ignore format: a table
test.each([
  ["max_tokens is too large: 32000. This model supports at most 16384 completion tokens, whereas you provided 32000.", { max_tokens: 32000 }, (sent) => sent.max_tokens === 16384],
  ["max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens for m", { max_tokens: 32000 }, (sent) => sent.max_tokens === 8192],
  ["`max_completion_tokens` must be less than or equal to `8192`, the maximum value for `max_completion_tokens` is less than the `context_window` for this model", { max_completion_tokens: 32000 }, (sent) => sent.max_completion_tokens === 8192],
  ["Range of max_tokens should be [1, 16,384]", { max_tokens: 32000 }, (sent) => sent.max_tokens === 16384],
  ["The maximum tokens you requested exceeds the model limit of 5120. Try again with a maximum tokens value that is lower than 5120.", { max_tokens: 32000 }, (sent) => sent.max_tokens === 5120],
  ["Unable to submit request because it has a maxOutputTokens value of 32000 but the supported range is from 1 (inclusive) to 8193 (exclusive).", { max_tokens: 32000 }, (sent) => sent.max_tokens === 8192],
  ["This model's maximum context length is 32768 tokens. However, you requested 42000 tokens (10000 in the messages, 32000 in the completion).", { max_tokens: 32000 }, (sent) => sent.max_tokens === 22768],
  ["Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.", { max_tokens: 9 }, (sent) => sent.max_completion_tokens === 9 && !sent.max_tokens],
  ["Unrecognized request argument supplied: max_completion_tokens", { max_completion_tokens: 9 }, (sent) => sent.max_tokens === 9 && !sent.max_completion_tokens],
  ["Unsupported value: 'temperature' does not support 0.2 with this model. Only the default (1) value is supported.", { temperature: 0.2 }, (sent) => !("temperature" in sent)],
  ["Unsupported parameter: 'temperature' is not supported with this model.", { temperature: 1 }, (sent) => !("temperature" in sent)],
  ["temperature: range: 0..1", { temperature: 1.5 }, (sent) => sent.temperature === 1],
  ["`temperature` and `top_p` cannot both be specified for this model. Please use only one.", { temperature: 0.5, top_p: 0.5 }, (sent) => sent.temperature === 0.5 && !sent.top_p],
  ["Argument not supported on this model: stop", { stop: ["x"] }, (sent) => !sent.stop],
  ["Invalid 'stop': array too long. Expected an array with maximum length 2, but got an array with length 3 instead.", { stop: ["x", "y", "z"] }, (sent) => sent.stop.length === 2],
  ["Unsupported value: 'reasoning_effort' does not support 'none' with this model. Supported values are: 'low', 'medium', and 'high'.", { reasoning_effort: "none" }, (sent) => sent.reasoning_effort === "low"],
  ["This model does not support effort level 'xhigh'. Supported levels: high, low, medium.", { reasoning_effort: "xhigh" }, (sent) => sent.reasoning_effort === "high"],
  ['"m" does not support thinking', { reasoning_effort: "low" }, (sent) => !sent.reasoning_effort],
  ["Unrecognized request argument supplied: reasoning_effort", { reasoning_effort: "low" }, (sent) => !sent.reasoning_effort],
  ["thinking is enabled but reasoning_content is missing in assistant tool call message at index 1", { history: loop, tools }, (sent) => sent.messages[1].reasoning_content === ""],
  ["Thinking mode does not support this tool_choice", { tools, tool_choice: "required" }, (sent) => sent.tool_choice === "required" && sent.thinking?.type === "disabled"],
  ["'messages.1' : for 'role:assistant' the following must be satisfied[('messages.1' : property 'reasoning_content' is unsupported)]", { history: [said("assistant", { reasoning_content: "So." }), said("user")] }, (sent) => !sent.messages[1].reasoning_content],
  ["'messages.1' : for 'role:user' the following must be satisfied[('messages.1' : property 'cache_id' is unsupported)]", { history: [said("user", { cache_id: 1 })] }, (sent) => !sent.messages[1].cache_id],
  ["Unknown parameter: 'messages[1].content[0].extra'.", { history: [{ role: "user", content: [{ type: "text", text: "a", extra: 1 }] }] }, (sent) => !sent.messages[1].content[0].extra],
  ["context_management: Extra inputs are not permitted", { context_management: {} }, (sent) => !sent.context_management],
  ['{"detail":[{"type":"extra_forbidden","loc":["body","stream_options"],"msg":"Extra inputs are not permitted"}]}', {}, (sent) => !sent.stream_options],
  ['Invalid JSON payload received. Unknown name "safetyIdentifier": Cannot find field.', { safetyIdentifier: "a" }, (sent) => !sent.safetyIdentifier],
  ["Failed to deserialize the JSON body: messages[1].role: unknown variant `developer`, expected one of `system`, `user`", { history: [said("developer")] }, (sent) => roles(sent) === "user,system"],
  ["Unsupported value: 'messages[1].role' does not support 'system' with this model.", { history: [said("system")] }, (sent) => roles(sent) === "user,developer"],
  ["System message must be at the beginning.", { history: [said("system")] }, (sent) => roles(sent) === "user,user"],
  ["Conversation roles must alternate user/assistant/user/assistant/...", { history: [said("user")] }, (sent) => roles(sent) === "user"],
  ["max_tokens: Must be less than 8193", { max_tokens: 32000 }, (sent) => sent.max_tokens === 8192],
  ["invalid params, model[m] does not support max tokens > 16384", { max_tokens: 32000 }, (sent) => sent.max_tokens === 16384],
  ["max_tokens (32000) exceeds model's maximum output tokens (16384)", { max_tokens: 32000 }, (sent) => sent.max_tokens === 16384],
  ["#/max_tokens: 32000 is not less or equal to 8192", { max_tokens: 32000 }, (sent) => sent.max_tokens === 8192],
  ["max_tokens=32000 cannot be greater than max_model_len=max_total_tokens=8192.", { max_tokens: 32000 }, (sent) => sent.max_tokens === 4096],
  ["This model's maximum context length is 32768 tokens. However, you requested 74000 tokens (10000 in the messages, 64000 in the completion).", { max_tokens: 64000 }, (sent) => sent.max_tokens === 22768],
  ["This endpoint's maximum context length is 32768 tokens. However, you requested about 45000 tokens (10000 of text input, 3000 of tool input, 32000 in the output).", { max_tokens: 32000 }, (sent) => sent.max_tokens === 19768],
  ["This model's maximum context length is 32768 tokens. However, you requested 32000 output tokens and your prompt contains at least 769 input tokens, for a total of at least 32769 tokens.", { max_tokens: 32000 }, (sent) => sent.max_tokens === 15999],
  ["`inputs` tokens + `max_new_tokens` must be <= 8193. Given: 1000 `inputs` tokens and 32000 `max_new_tokens`", { max_tokens: 32000 }, (sent) => sent.max_tokens === 7193],
  ["Unknown parameter: 'max_tokens'.", { max_tokens: 9 }, (sent) => sent.max_completion_tokens === 9],
  ["The thinking budget 32768 is invalid. Please choose a value between 512 and 24576.", { enable_thinking: true, thinking_budget: 32768 }, (sent) => sent.thinking_budget === 24576],
  ["Thinking level MINIMAL is not supported for this model.", { reasoning_effort: "minimal" }, (sent) => sent.reasoning_effort === "low"],
  ["Your organization must be verified to generate reasoning summaries.", { reasoning: { summary: "auto", effort: "low" } }, (sent) => !sent.reasoning.summary && sent.reasoning.effort === "low"],
  ["This model doesn't support the temperature field.", { temperature: 1 }, (sent) => !("temperature" in sent)],
  ["invalid top_p: only 0.95 is allowed for this model", { top_p: 1 }, (sent) => !("top_p" in sent)],
  ["Temperature should be in [0.0, 2.0)", { temperature: 2 }, (sent) => sent.temperature === 1.99],
  ["top_p must be in (0, 1], got 0.0.", { top_p: 0 }, (sent) => sent.top_p === 0.01],
  ["'stop' : maximum number of items is 2", { stop: ["x", "y", "z"] }, (sent) => sent.stop.length === 2],
  ["Argument not supported on this model: presencePenalty", { presence_penalty: 1 }, (sent) => !sent.presence_penalty],
  ["Penalty is not enabled for models/m", { frequency_penalty: 1 }, (sent) => !sent.frequency_penalty],
  ["Unrecognized request arguments supplied: store, metadata", { store: true, metadata: {} }, (sent) => !sent.store && !sent.metadata],
  ["relay does not support parameters: ['store', 'user'], for model=m", { store: true, user: "a" }, (sent) => !sent.store && !sent.user],
  ['Unknown name "topLogits" at \'generation_config\': Cannot find field.', { generationConfig: { topLogits: 1 } }, (sent) => !sent.generationConfig.topLogits],
  ["System role not supported", { history: [said("system")] }, (sent) => roles(sent) === "user,user"],
  ["Unexpected message role.", { history: [said("developer")] }, (sent) => roles(sent) === "user,user"],
  ["Last message must have role `user`.", { history: [said("assistant")] }, (sent) => roles(sent) === "user,assistant,user"],
  ["the message at position 1 with role 'assistant' must not be empty", { history: [said("assistant", { content: "" }), said("user")] }, (sent) => roles(sent) === "user,user"],
  ["Invalid 'tools[0].function.name': string too long. Expected a string with maximum length 20.", { tools: [{ function: { name: "f".repeat(30) } }] }, (sent) => sent.tools[0].function.name.length === 20],
  ["Tool choice must be auto", { tools, tool_choice: "required" }, (sent) => !sent.tool_choice && sent.tools.length === 1],
  ["json mode cannot be combined with tool/function calling", { tools, response_format: { type: "json_object" } }, (sent) => !sent.response_format && sent.tools.length === 1],
  ["Store must be set to false", { store: true }, (sent) => sent.store === false],
])("%s", async (message, members, isCured) => {
  const request = requestOf("openai-chat", members);
  const target = relay("openai-chat");
  const error = await errorOf(request, target, { error: { message } });
  const cure = cureFor(error, target);
  const [before, after] = [target, cure].map((each) => translated(request, each));
  expect([Boolean(isCured(before.sent)), Boolean(isCured(after.sent)), after.changes.length > before.changes.length]).toStrictEqual([false, true, true]);
  if (error.kind !== "context-length") expect(JSON.stringify(cureFor(error, cure) ?? cure)).toBe(JSON.stringify(cure));
});

test.each([
  [400, "This model does not support tools", "tools"],
  [400, "Unsupported parameter: 'tools' is not supported with this model.", "tools"],
  [400, "Unknown parameter: 'messages[0].content[1].image_url'."],
  [400, "image input is not supported"],
  [400, "library/kimi-k2-thinking:latest does not support tools"],
  [400, "Audio is not supported for the model qwen3-thinking"],
  [400, "Invalid schema for function 'think': 'oneOf' is not allowed."],
  [400, "tool call validation failed: parameters for tool oven did not match schema: temperature must be <= 30"],
  [400, "Unknown parameter: 'input[3].call_id'.", "input[3].call_id"],
  [400, `Unknown name "googleSearch" at 'tools[0]': Cannot find field.`],
  [400, 'Unknown name "cachedContent": Cannot find field.'],
  [400, "prompt is too long: 250000 tokens > 200000 maximum"],
  [
    400,
    "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens (8100 in the messages, 900 in the completion).",
  ],
  [429, "Rate limit reached: max_tokens must be at most 100 a minute"],
  [401, "Unsupported parameter: 'key'"],
  [500, "Unknown field: store"],
])("%i %s has no cure", async (status, message, param) => {
  const target = relay("openai-chat");
  expect(
    cureFor(await errorOf(requestOf("openai-chat"), target, { error: { message, param } }, status), target),
  ).toBeUndefined();
});

test("a signature that is not accepted is withheld, with thinking switched off if the loop needs that", async () => {
  const content = [
    { type: "thinking", thinking: "So.", signature: "STALE" },
    { type: "tool_use", id: "a", name: "f", input: {} },
  ];
  const history = [
    { role: "assistant", content },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: "ok" }] },
  ];
  const request = requestOf("anthropic", { history, thinking: { type: "enabled", budget_tokens: 2000 } });
  const target = { wire: "anthropic", model: "claude-sonnet-4-5" };
  const error = await errorOf(request, target, {
    error: { message: "messages.1.content.0: Invalid `signature` in `thinking` block" },
  });
  const { sent } = translated(request, cureFor(error, target));
  expect([error.kind, sent.messages[1].content, sent.thinking]).toStrictEqual([
    "signature",
    content.slice(1),
    { type: "disabled" },
  ]);
});

test("Ollama's overflow asks for a larger context each time, and keeps the other options", async () => {
  const request = requestOf("anthropic");
  const target = relay("ollama");
  const error = await errorOf(request, target, { error: "the prompt is longer than the context length" });
  const once = cureFor(error, target);
  expect([once, cureFor(error, once)].map((each) => translated(request, each).sent.options)).toStrictEqual([
    { num_predict: 4096, num_ctx: 32768 },
    { num_predict: 4096, num_ctx: 131072 },
  ]);
});

describe.skipIf(loadRefusals().length === 0)("the recorded refusals", () => {
  const CURABLE = [
    [/effort level 'xhigh'/, (sent) => sent.output_config.effort !== "xhigh"],
    [/temperature: range|Temperature must be between|'temperature': decimal above/, (sent) => sent.temperature <= 2],
    [/Thinking mode does not support this tool_choice/, (sent) => sent.thinking.type === "disabled"],
    [/Logprobs are not enabled/, (sent) => !sent.logprobs],
  ];

  test.each(loadRefusals())("$name", async ({ wire, provider, status, body, request }) => {
    // A label that no record has leaves the cure to do what the host's record would.
    const target = { wire, provider: `some-${provider}`, model: "m" };
    const cure = cureFor(await errorOf(requestOf("openai-chat"), target, body, status), target);
    const [, isCured] = CURABLE.find(([words]) => words.test(JSON.stringify(body))) ?? [];
    expect(cure !== undefined).toBe(isCured !== undefined);
    if (!cure) return;
    const { path } = requestOf(wire);
    expect(isCured(translated({ path, body: request }, cure).sent)).toBe(true);
  });
});

test.each([
  ["openai-chat", "openai", "o4-mini", { max_tokens: 128000 }, { max_completion_tokens: 100000 }],
  ["openai-chat", "openai", "gpt-5-chat-latest", { max_tokens: 32000 }, { max_tokens: 16384 }],
  ["openai-chat", "openai", "o4-mini", { tools, parallel_tool_calls: false }, { parallel_tool_calls: undefined }],
  ["openai-chat", "moonshot", "kimi-k2.5", { top_p: 1 }, { top_p: undefined }],
  [
    "bedrock",
    "bedrock",
    "openai.gpt-oss-120b-1:0",
    { stop: ["x"], max_tokens: 9 },
    { inferenceConfig: { maxTokens: 9 } },
  ],
])("a known refusal needs no cure: %s, %s, %s, %j", (wire, provider, model, members, expected) => {
  const { sent } = translated(requestOf("openai-chat", members), { wire, provider, model });
  expect(Object.keys(expected).map((name) => sent[name])).toStrictEqual(Object.values(expected));
});
