// How wires, hosts and model generations differ. Every row that matches a target applies, and later rows win.
import type { HostProfile, MediaForm } from "../model/host-profile.js";

export interface Row {
  wire?: RegExp;
  /** Tested on the label in lower-case letters and digits, so that `llama.cpp` and `LlamaCpp` are one host. */
  provider?: RegExp;
  model?: RegExp;
  /** The row holds from this generation of a family on: Claude Sonnet 4.5 is `["claude", 4.5]`. */
  from?: [family: "claude" | "gpt" | "gemini", generation: number];
  set: Partial<HostProfile>;
}

const ANY = Number.POSITIVE_INFINITY;
const IMAGES: MediaForm[] = ["image", "image-url"];
const CLAUDE_MEDIA: MediaForm[] = [...IMAGES, "pdf", "pdf-url", "file"];
const RESPONSES_MEDIA: MediaForm[] = [...CLAUDE_MEDIA, "text-url", "office", "office-url", "other", "other-url"];
const ALL_MEDIA: MediaForm[] = [...RESPONSES_MEDIA, "text", "audio", "audio-url", "video", "video-url"];
const CHAT_MEDIA: MediaForm[] = [...IMAGES, "pdf", "file"];

export const DEFAULTS: HostProfile = {
  reasoningField: "none",
  requiresReasoning: false,
  requiresSignedReasoning: false,
  requiresCallSignature: false,
  storesReasoning: false,
  nineCharacterIds: false,
  userAfterResult: true,
  alternatesRoles: false,
  errorStatus: false,
  instructionRoles: ["system", "developer"],
  lateSystem: true,
  prefill: true,
  media: IMAGES,
  resultMedia: [],
  documentPart: "file",
  cacheMarks: "none",
  cachesTools: false,
  pathPrefix: "/v1",
  streamsOnly: false,
  streamOptions: true,
  tokenLimitField: "either",
  minOutputTokens: 1,
  maxOutputTokens: ANY,
  sampling: "always",
  maxTemperature: 2,
  maxTopP: 1,
  maxTopK: 0,
  temperatureWithTopP: true,
  maxStops: ANY,
  blankStops: true,
  seedField: "seed",
  reasons: "if-asked",
  efforts: "unknown",
  budgetTokens: null,
  effortField: "reasoning_effort",
  adaptiveThinking: false,
  toolsWhileReasoning: true,
  maxToolName: 64,
  forcedCalls: "always",
  serialCalls: false,
  customTools: false,
  namespaces: false,
  strictSchemas: "none",
  plainPropertyNames: false,
  jsonOutput: ["schema", "object"],
  jsonWithTools: true,
  hostedWithFunctions: true,
};

const CHAT = /chat/;
const RESPONSES = /responses/;
const OPENAI_WIRES = /^openai/;
const CLAUDE_WIRES = /anthropic|bedrock/;
const GOOGLE_WIRES = /^gemini/;
/** No label, or the wire's name, means the wire's own vendor. */
const OPENAI = /^(openai(chat|responses)?|azure\w*|chatgpt|)$/;
const MISTRAL = /(mi[sx]|magis|minis|codes|devs|pix)tral/i;
const REASONER = /^(o\d|gpt-[5-9](?!.*(chat|search)))/;
const LEVELS = ["low", "medium", "high"] as const;
/** Mistral's chat templates make the same demands wherever its models run. */
const MISTRAL_TEMPLATE = { nineCharacterIds: true, userAfterResult: false };

// biome-ignore format: one row to a line or two
export const ROWS: Row[] = [
  // Wires
  { wire: OPENAI_WIRES, set: { serialCalls: true, strictSchemas: "openai" } },
  { wire: CHAT, set: { media: [...CHAT_MEDIA, "audio", "video", "video-url"] } },
  { wire: RESPONSES, set: { media: RESPONSES_MEDIA, resultMedia: RESPONSES_MEDIA, minOutputTokens: 16, maxStops: 0 } },
  { wire: RESPONSES, set: { seedField: "none", customTools: true, namespaces: true } },
  { wire: CLAUDE_WIRES, set: { maxTemperature: 1, seedField: "none", lateSystem: false, blankStops: false, jsonOutput: ["schema"] } },
  { wire: /anthropic/, set: { media: CLAUDE_MEDIA, resultMedia: CLAUDE_MEDIA, cacheMarks: "cache_control", cachesTools: true } },
  { wire: /anthropic/, set: { maxTopK: ANY, budgetTokens: [1024, ANY], serialCalls: true, maxToolName: 128, strictSchemas: "claude" } },
  { wire: GOOGLE_WIRES, set: { pathPrefix: "/v1beta", media: ALL_MEDIA, resultMedia: ["image", "pdf", "text", "file"], lateSystem: false } },
  { wire: GOOGLE_WIRES, set: { maxStops: 5, maxToolName: 128, efforts: LEVELS, reasons: "by-default" } },
  { wire: /^gemini$/, set: { maxTopK: ANY, budgetTokens: [1, ANY] } },
  { wire: /interactions/, set: { resultMedia: IMAGES, prefill: false, reasons: "always" } },
  { wire: /ollama/, set: { pathPrefix: "/api", media: ["image"], maxTemperature: ANY, maxTopK: ANY, efforts: [], forcedCalls: "never" } },
  { wire: /ollama/, model: /gpt-oss/, set: { efforts: LEVELS, reasons: "always" } },
  { wire: /cohere/, set: { pathPrefix: "/v2", maxTopP: 0.99, maxTopK: 500, maxStops: 5, prefill: false, jsonWithTools: false } },
  { wire: /cohere/, set: { efforts: [], budgetTokens: [1, ANY] } },
  { wire: /cohere/, model: /^command-(r|a-03|a-vision)/, set: { reasons: "never", maxOutputTokens: 8000 } },
  { wire: /cohere/, model: /^command-r/, set: { maxOutputTokens: 4000 } },
  { wire: /bedrock/, set: { pathPrefix: "", media: ["image", "pdf", "office", "audio", "video", "file"], reasons: "never" } },
  { wire: /bedrock/, model: /claude|nova/, set: { errorStatus: true, cacheMarks: "cachePoint", resultMedia: ["image", "pdf", "office"] } },
  { wire: /bedrock/, model: /gpt-oss/, set: { reasons: "always", efforts: LEVELS } },
  { wire: /bedrock/, model: /claude/, set: { media: ["image", "pdf", "office"], cachesTools: true, maxTopK: ANY, strictSchemas: "claude" } },

  // Claude
  { model: /claude/, set: { requiresSignedReasoning: true, plainPropertyNames: true } },
  { wire: CLAUDE_WIRES, model: /claude/, set: { reasons: "if-asked", sampling: "unless-reasoning", budgetTokens: [1024, ANY] } },
  { wire: CLAUDE_WIRES, from: ["claude", 3], set: { reasons: "never", efforts: [], maxOutputTokens: 4096, jsonOutput: [], strictSchemas: "none" } },
  { wire: CLAUDE_WIRES, from: ["claude", 3.5], set: { maxOutputTokens: 8192 } },
  { wire: CLAUDE_WIRES, from: ["claude", 3.7], set: { reasons: "if-asked", maxOutputTokens: 64000 } },
  { wire: CLAUDE_WIRES, from: ["claude", 4], model: /opus/, set: { maxOutputTokens: 32000 } },
  { from: ["claude", 4.1], set: { temperatureWithTopP: false } },
  { wire: CLAUDE_WIRES, from: ["claude", 4.5], set: { maxOutputTokens: 64000, jsonOutput: ["schema"], strictSchemas: "claude" } },
  { wire: CLAUDE_WIRES, model: /claude-opus-4-5/, set: { efforts: LEVELS } },
  { wire: CLAUDE_WIRES, from: ["claude", 4.6], set: { adaptiveThinking: true, efforts: [...LEVELS, "max"], maxOutputTokens: 128000 } },
  { from: ["claude", 4.6], set: { prefill: false } },
  { from: ["claude", 4.7], set: { sampling: "never" } },
  { wire: CLAUDE_WIRES, from: ["claude", 4.7], set: { budgetTokens: null, efforts: [...LEVELS, "xhigh", "max"] } },
  { wire: /anthropic/, from: ["claude", 4.8], set: { lateSystem: true } },
  { model: /claude-(fable|mythos)/, set: { reasons: "always" } },
  { from: ["claude", 5.1], model: /^(?!.*haiku)/, set: { reasons: "always", forcedCalls: "never" } },

  // GPT
  { wire: CHAT, provider: OPENAI, set: { maxStops: 4 } },
  { wire: CHAT, provider: OPENAI, model: /^(gpt-|o\d)/, set: { media: CHAT_MEDIA } },
  { wire: CHAT, provider: OPENAI, model: /audio/, set: { media: [...CHAT_MEDIA, "audio"] } },
  { wire: OPENAI_WIRES, model: /^gpt-[34]/, set: { reasons: "never", customTools: false } },
  { wire: OPENAI_WIRES, model: /^gpt-[5-9].*chat/, set: { reasons: "never" } },
  { model: /^gpt-4o/, set: { maxOutputTokens: 16384 } },
  { model: /^gpt-(4o-2024-05-13|4-turbo|4-1106|3\.5-turbo-1106)/, set: { maxOutputTokens: 4096 } },
  { model: /^o[13](?!\d)/, set: { maxOutputTokens: 100000 } },
  { model: /^gpt-4\.1/, set: { maxOutputTokens: 32768 } },
  { model: REASONER, set: { reasons: "always", efforts: LEVELS, sampling: "unless-reasoning" } },
  { model: REASONER, provider: OPENAI, set: { tokenLimitField: "max_completion_tokens" } },
  { model: /^o\d/, set: { customTools: false } },
  { model: /^o1-mini/, set: { instructionRoles: [], reasons: "never", sampling: "never", maxOutputTokens: 65536 } },
  { model: /^(o3(?!-mini)|o4|gpt-[5-9])/, set: { maxStops: 0 } },
  { wire: CHAT, provider: OPENAI, from: ["gpt", 5], set: { customTools: true } },
  { model: REASONER, from: ["gpt", 5], set: { efforts: ["minimal", ...LEVELS] } },
  { model: REASONER, from: ["gpt", 5.1], set: { reasons: "if-asked", efforts: LEVELS } },
  { model: REASONER, from: ["gpt", 5.2], set: { efforts: [...LEVELS, "xhigh"] } },
  { model: REASONER, from: ["gpt", 5.6], set: { reasons: "by-default", efforts: [...LEVELS, "xhigh", "max"] } },
  { model: REASONER, from: ["gpt", 5.4], wire: CHAT, provider: OPENAI, set: { toolsWhileReasoning: false } },
  { wire: OPENAI_WIRES, provider: OPENAI, from: ["gpt", 5.6], set: { cacheMarks: "prompt_cache_breakpoint" } },

  // Gemini
  { wire: GOOGLE_WIRES, from: ["gemini", 1], set: { reasons: "never", resultMedia: [], jsonWithTools: false, hostedWithFunctions: false } },
  { wire: GOOGLE_WIRES, from: ["gemini", 1], set: { maxOutputTokens: 8192 } },
  { wire: GOOGLE_WIRES, from: ["gemini", 2.5], set: { reasons: "by-default", maxOutputTokens: 65536 } },
  { wire: /^gemini$/, model: /gemini-2\.5/, set: { efforts: [], budgetTokens: [1, 24576] } },
  { wire: /^gemini$/, model: /gemini-2\.5.*-lite/, set: { budgetTokens: [512, 24576] } },
  { wire: /^gemini$/, model: /gemini-2\.5.*-pro/, set: { reasons: "always", budgetTokens: [128, 32768] } },
  { wire: GOOGLE_WIRES, from: ["gemini", 3], set: { jsonWithTools: true, hostedWithFunctions: true, resultMedia: IMAGES } },
  { wire: /^gemini$/, from: ["gemini", 3], set: { requiresCallSignature: true, resultMedia: ["image", "pdf", "text", "file"] } },
  { wire: GOOGLE_WIRES, from: ["gemini", 3], model: /flash/, set: { efforts: ["minimal", ...LEVELS] } },
  { wire: GOOGLE_WIRES, from: ["gemini", 3], model: /-pro/, set: { reasons: "always" } },
  { wire: /interactions/, from: ["gemini", 2.5], set: { reasons: "always" } },
  { from: ["gemini", 3.6], set: { prefill: false } },
  { model: /gemini-3\.5-flash-lite/, set: { prefill: false } },

  // Compatible hosts
  { wire: CHAT, provider: /^(gemini|google|vertex)/, set: { requiresCallSignature: true, pathPrefix: "/v1beta/openai" } },
  { wire: OPENAI_WIRES, provider: /^azure/, set: { pathPrefix: "/openai/v1" } },
  { wire: OPENAI_WIRES, provider: /^(copilot|deepseek)$/, set: { pathPrefix: "" } },
  { wire: CHAT, provider: /^perplexity$/, set: { pathPrefix: "" } },
  { wire: CHAT, provider: /^venice$/, set: { pathPrefix: "/api/v1" } },
  { wire: CHAT, provider: /^zai$/, set: { pathPrefix: "/api/paas/v4" } },
  { wire: CHAT, provider: /^snowflake$/, set: { pathPrefix: "/api/v2/cortex/v1" } },
  { provider: /^chatgpt$/, set: { pathPrefix: "/backend-api/codex", streamsOnly: true, instructionRoles: ["developer"] } },
  { provider: /^chatgpt$/, set: { maxOutputTokens: 0, sampling: "never" } },
  { provider: /^(xai|deepseek|groq|vllm|llamacpp|ollama|lmstudio|mistralrs)$/, set: { customTools: false, namespaces: false } },
  { model: MISTRAL, set: MISTRAL_TEMPLATE },
  { provider: MISTRAL, set: MISTRAL_TEMPLATE },
  { wire: CHAT, provider: /^mistral(ai)?$/, set: { instructionRoles: ["system"], lateSystem: false, prefill: "prefix", streamOptions: false } },
  { wire: CHAT, provider: /^mistral(ai)?$/, set: { tokenLimitField: "max_tokens", seedField: "random_seed", maxTemperature: 1.5 } },
  { wire: CHAT, provider: /^mistral(ai)?$/, set: { documentPart: "document_url", media: [...CLAUDE_MEDIA, "audio"] } },
  { provider: /^mistral/, set: { reasoningField: "content" } },
  { provider: /^groq$/, set: { pathPrefix: "/openai/v1", media: IMAGES, maxStops: 4, reasons: "never" } },
  { provider: /^groq$/, model: /gpt-oss/, set: { reasons: "always", efforts: LEVELS } },
  { provider: /^groq$/, model: /qwen/, set: { reasons: "by-default", efforts: [] } },
  { provider: /^deepseek$/, set: { reasoningField: "reasoning_content", requiresReasoning: true, forcedCalls: "unless-reasoning" } },
  { provider: /^deepseek$/, model: /\br1\b/i, set: { reasoningField: "none", requiresReasoning: false } },
  { provider: /^deepseek$/, model: /v4|reasoner/, set: { reasons: "by-default" } },
  { provider: /^deepseek$/, wire: CHAT, set: { media: [], instructionRoles: ["system"], jsonOutput: ["object"], maxStops: 16 } },
  { provider: /^deepseek$/, wire: CHAT, set: { effortField: "thinking", tokenLimitField: "max_tokens" } },
  { provider: /^deepseek$/, wire: /anthropic/, set: { pathPrefix: "/anthropic/v1" } },
  { provider: /^openrouter$/, set: { pathPrefix: "/api/v1" } },
  { provider: /^openrouter$/, wire: CHAT, set: { effortField: "reasoning", budgetTokens: [1, ANY], maxTopK: ANY, media: ALL_MEDIA } },
  { provider: /^openrouter$/, wire: CHAT, set: { cacheMarks: "cache_control", cachesTools: true } },
  { provider: /^(openrouter|vllm)$/, set: { reasoningField: "reasoning" } },
  { provider: /^(doubleword|llamacpp)$/, set: { reasoningField: "reasoning_content" } },
  { provider: /^(llamacpp|vllm)$/, wire: CHAT, set: { maxTemperature: ANY, maxTopK: ANY, media: [...IMAGES, "audio"] } },
  { provider: /^llamacpp$/, wire: CHAT, set: { resultMedia: IMAGES } },
  { provider: /^(llamacpp|vllm)$/, model: /qwen3\.[5-9]/i, set: { lateSystem: false, instructionRoles: ["system"] } },
  { provider: /^(llamacpp|vllm)$/, model: /gemma/i, set: { lateSystem: false, alternatesRoles: true } },
  { provider: /^perplexity$/, set: { alternatesRoles: true, lateSystem: false } },
  { provider: /^xai$/, set: { storesReasoning: true } },
  { model: /^grok-(3(?!-mini)|4(-|$)|4\.20-0309|code)/, set: { reasons: "never" } },
];
