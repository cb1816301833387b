// A signature returns to the host that issued it, whichever wires are between, and reaches no other.
import { expect, test } from "vitest";
import { utf8 } from "../support/bodies.js";
import { callingTurn, REASONING, SIGNATURE, signedFrames } from "../support/scripted-upstream.js";
import { HISTORY_OF, requestOf, translated, upstreamOf } from "./exchange-support.js";

const CALLING = callingTurn({ name: "read", input: { path: "note.txt" } });
const at = (wire, provider, model) => ({ wire, provider, model });
const CLAUDE = at("anthropic", "anthropic", "claude-sonnet-4-5");
const KIMI = at("anthropic", "moonshot", "kimi-k2-thinking");
const OPENAI = at("openai-responses", "openai", "gpt-5.2");
const AZURE = at("openai-responses", "azure", "gpt-5.2");
const GEMINI = at("gemini", "gemini", "gemini-3-pro");
const VERTEX = at("gemini", "vertex", "gemini-3-pro");
const CONVERSE = at("bedrock", "bedrock", "us.anthropic.claude-sonnet-4-5-20250929-v1:0");
const THINKS = {
  anthropic: {
    thinking: { type: "enabled", budget_tokens: 2000 },
    tools: [{ name: "read", input_schema: { type: "object" } }],
  },
  "openai-chat": { reasoning_effort: "low", tools: [{ type: "function", function: { name: "read" } }] },
};

async function secondTurn(wire, first, second, options) {
  const frames = signedFrames(first.wire, CALLING).map((frame) => utf8(frame.replaceAll("demo-1", first.model)));
  const response = await translated(requestOf(wire, { stream: false, ...THINKS[wire] }), first, options).respond(
    upstreamOf(frames),
  );
  const history = HISTORY_OF[wire](await response.json());
  const { sent, changes } = translated(requestOf(wire, { history, ...THINKS[wire] }), second, options);
  return { text: JSON.stringify(sent), changes, isSealed: JSON.stringify(history).includes("dfoldE") };
}

// biome-ignore format: a table
test.each([
  ["anthropic", KIMI, KIMI, true],
  ["anthropic", KIMI, CLAUDE, false],
  ["anthropic", CLAUDE, at("anthropic", "vertex", "claude-sonnet-4-5@20250929"), true],
  ["anthropic", at("anthropic", "azure", "claude-sonnet-4-5"), CLAUDE, true],
  ["anthropic", CLAUDE, CONVERSE, true],
  ["anthropic", CLAUDE, { ...CONVERSE, model: "us.amazon.nova-pro-v1:0" }, false],
  ["openai-chat", CLAUDE, CONVERSE, true],
  ["openai-chat", CLAUDE, { ...CONVERSE, model: "us.anthropic.claude-opus-4-8" }, false],
  ["openai-chat", CLAUDE, KIMI, false],
  ["openai-chat", { ...OPENAI, provider: undefined }, OPENAI, true],
  ["openai-responses", OPENAI, AZURE, false],
  ["openai-responses", AZURE, AZURE, true],
  ["openai-responses", AZURE, OPENAI, false],
  ["openai-responses", { ...AZURE, provider: "azure-east" }, { ...AZURE, provider: "azure-west" }, false],
  ["gemini", GEMINI, VERTEX, false],
  ["gemini", VERTEX, VERTEX, true],
  ["gemini", VERTEX, GEMINI, false],
  ["gemini", GEMINI, { ...GEMINI, provider: "google" }, true],
])("for a client on %s, the signature of %j reaches %j: %s", async (wire, first, second, arrives) => {
  const { text, changes } = await secondTurn(wire, first, second);
  expect([text.includes(SIGNATURE), text.includes("dfoldE")]).toStrictEqual([arrives, false]);
  expect(changes.some(({ kind, what }) => kind === "dropped" && /signature|reasoning/.test(what))).toBe(!arrives);
});

test("the vendor's own signatures stay bare, and without envelopes so do all, which then go to any host on their wire", async () => {
  const [vendors, others, unsealed] = await Promise.all([
    secondTurn("openai-responses", OPENAI, OPENAI),
    secondTurn("openai-responses", AZURE, AZURE),
    secondTurn("openai-responses", OPENAI, AZURE, { envelopes: false }),
  ]);
  expect([vendors.isSealed, others.isSealed, unsealed.isSealed, unsealed.text.includes(SIGNATURE)]).toStrictEqual([
    false,
    true,
    false,
    true,
  ]);
});

test("a host that needs reasoning gets what can be read of another's", async () => {
  const { text } = await secondTurn("anthropic", at("anthropic", "deepseek", "deepseek-v4-flash"), KIMI);
  expect(JSON.parse(text).messages[1].content[0]).toStrictEqual({
    type: "thinking",
    thinking: REASONING.join(""),
    signature: "",
  });
});
