// The two laws of the one path, over seeded requests on all four client wires.
import { describe, expect, test } from "vitest";
import { openExchange } from "../../bindings/gateway/index.js";
import { utf8 } from "../support/bodies.js";
import { validate } from "../support/validators.js";
import { CLIENT_WIRES, clientBody } from "./client-bodies.js";

const SEEDS = Array.from({ length: 150 }, (_, seed) => seed);
const historyOf = (body) => body.messages ?? body.input ?? body.contents;
const numbersIn = (value, pattern) =>
  Array.from(JSON.stringify(value).matchAll(pattern), ([, number]) => Number(number)).sort((a, b) => a - b);
const upTo = (length) => Array.from({ length }, (_, at) => at);
const roles = (body) => historyOf(body).map(({ role }) => role);
const toolNames = (body) => JSON.stringify(body.tools ?? body.toolConfig).match(/(?<="name":")[^"]+/g);
const hasPlainNames = (body, most) => toolNames(body).every((name) => /^[\w-]+$/.test(name) && name.length <= most);

/** Each target, with what its host is known to demand beyond a valid history. */
// biome-ignore format: a table
const TARGETS = [
  [{ wire: "openai-chat", model: "gpt-5" }, (body) => hasPlainNames(body, 64) && !body.max_tokens && (body.temperature ?? 1) === 1 && !["none", "max"].includes(body.reasoning_effort)],
  [{ wire: "openai-chat", model: "gpt-4o" }, (body) => (body.max_tokens ?? body.max_completion_tokens) <= 16384 && !body.reasoning_effort],
  [{ wire: "openai-chat", provider: "mistral", model: "mistral-large-latest" }, (body) => !body.max_completion_tokens && !body.stream_options && !(body.temperature > 1.5) && roles(body).lastIndexOf("system") <= 0 && !roles(body).includes("developer") && (roles(body).at(-1) !== "assistant" || body.messages.at(-1).prefix)],
  [{ wire: "openai-chat", provider: "vllm", model: "Qwen/Qwen3.5-9B" }, (body) => roles(body).lastIndexOf("system") <= 0 && !roles(body).includes("developer") && body.reasoning_effort !== "none"],
  [{ wire: "openai-chat", provider: "relay", model: "m" }, (body) => !body.stream || body.stream_options.include_usage],
  [{ wire: "openai-responses", model: "gpt-5.2" }, (body) => hasPlainNames(body, 128) && body.max_output_tokens >= 16 && body.reasoning?.effort !== "max"],
  [{ wire: "openai-responses", provider: "chatgpt", model: "gpt-5.2" }, (body) => body.stream && body.store === false && !body.max_output_tokens && !body.temperature && !roles(body).includes("system")],
  [{ wire: "anthropic", model: "claude-haiku-4-5" }, (body) => hasPlainNames(body, 128) && body.max_tokens <= 64000 && !(body.temperature > 1) && !roles(body).includes("system") && body.thinking?.type !== "adaptive" && (body.thinking?.type !== "enabled" || (body.thinking.budget_tokens < body.max_tokens && !body.tool_choice && !body.temperature))],
  [{ wire: "anthropic", model: "claude-opus-4-8" }, (body) => (body.temperature ?? 1) === 1 && body.thinking?.type !== "enabled" && roles(body).at(-1) !== "assistant" && !/(^|assistant,)system|system,user/.test(roles(body).join())],
  [{ wire: "gemini", model: "gemini-2.5-pro" }, (body) => !roles(body).includes("system") && !/thinking_?level|budget":(0|99999)\b|tokens":200000/i.test(JSON.stringify(body))],
  [{ wire: "bedrock", model: "us.amazon.nova-pro-v1:0" }, (body) => hasPlainNames(body, 64) && body.inferenceConfig.maxTokens <= 10000],
  [{ wire: "ollama", model: "qwen3" }, (body) => body.truncate === false],
];

function translate(wire, body, target, engine) {
  const bytes = utf8(JSON.stringify(body));
  const written = openExchange(bytes, { wire, engine }).translate(target);
  return { bytes, sent: JSON.parse(new TextDecoder().decode(written.body)), changes: written.changes, written };
}

/** The validators know only camel case, one content a step, and results in the order of their calls. */
function comparable(history, wire) {
  if (wire !== "gemini") return history;
  const steps = [];
  for (const content of JSON.parse(JSON.stringify(history).replaceAll("function_response", "functionResponse"))) {
    if (content.role === "model" && steps.at(-1)?.role === "model") steps.at(-1).parts.push(...content.parts);
    else steps.push(content);
  }
  const nameOf = (part) => (part.functionCall ?? part.functionResponse)?.name ?? "";
  for (const { parts } of steps) parts.sort((a, b) => nameOf(a).localeCompare(nameOf(b)));
  return steps;
}

/** The ids of each turn's calls, and of the results that follow before the model speaks again, both sorted. */
function pairsOf(history) {
  const turns = [];
  JSON.stringify(history, (_, value) => {
    const result =
      value?.tool_call_id ?? value?.tool_use_id ?? (value?.type === "function_call_output" ? value.call_id : undefined);
    const call = result
      ? undefined
      : value?.type === "function_call"
        ? value.call_id
        : /^(function|tool_use)$/.test(value?.type)
          ? value.id
          : undefined;
    if (call && (turns.length === 0 || turns.at(-1).results.length > 0)) turns.push({ calls: [], results: [] });
    if (call) turns.at(-1).calls.push(call);
    if (result) turns.at(-1).results.push(result);
    return value;
  });
  return ["calls", "results"].map((name) => turns.map((turn) => turn[name].sort()));
}

describe.each(CLIENT_WIRES)("a client on %s", (wire) => {
  const atHome = TARGETS.map(([target]) => target).filter((target) => target.wire === wire);

  test.each(["wasm", "ts"])("has its bytes sent if no rule touches them, on the %s engine", (engine) => {
    for (const seed of SEEDS) {
      const { body } = clientBody(wire, seed, { unknown: true });
      const { bytes, written } = translate(wire, { ...body, model: "m" }, { wire, provider: "relay" }, engine);
      expect([seed, written.changes, Buffer.compare(written.body, bytes)]).toStrictEqual([seed, [], 0]);
    }
  });

  test.each(atHome)("keeps what no rule touched on the way to $provider $model", (target) => {
    let touched = 0;
    for (const seed of SEEDS) {
      const { body, members } = clientBody(wire, seed, { untidy: seed % 4 > 0, unknown: true });
      const { sent, changes } = translate(wire, body, target);
      // Of two messages that a rule has made one, the members of the first stay.
      const isJoined = changes.some(({ message }) => message.includes("between calls and their results"));
      if (!isJoined) expect([seed, numbersIn(sent, /\{(\d+)\}/g)]).toStrictEqual([seed, upTo(members)]);
      if (changes.length > 0) touched++;
      else expect([seed, { ...sent, model: "" }]).toStrictEqual([seed, { ...body, model: "" }]);
    }
    expect(touched).toBeGreaterThan(50);
  });

  test.each(TARGETS)("meets the demands of %j", (target, meetsDemands) => {
    for (const seed of SEEDS) {
      const { body, tags } = clientBody(wire, seed, { untidy: true });
      const { sent } = translate(wire, body, target);
      expect([seed, numbersIn(sent, /<(\d+)>/g), Boolean(meetsDemands(sent))]).toStrictEqual([seed, upTo(tags), true]);
      const history = comparable(historyOf(sent), target.wire);
      const [calls, results] = target.wire === "ollama" ? [] : pairsOf(history);
      expect([seed, results]).toStrictEqual([seed, calls]);
      const isParted = (message, at) => message.tool_calls && history[at + 1]?.role !== "tool";
      expect([seed, history.some(isParted)]).toStrictEqual([seed, false]);
      if (target.wire !== wire || wire === "gemini") validate(history, target);
    }
  });
});
