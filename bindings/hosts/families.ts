// What holds for a model on every host that serves it.
import {
  ALL_MEDIA,
  ANY,
  CLAUDE_MEDIA,
  type Family,
  IMAGES,
  LEVELS,
  type ModelLayer,
  PLAIN_ID,
  PLAIN_NAME,
} from "./profile.js";

// biome-ignore format: one layer to a line or two
const CLAUDE_THINKING: ModelLayer[] = [
  { claudeThinking: true, requiresSignedReasoning: true, trailingReasoning: false, budgetExcludes: true,
    trimsPrefill: true,    reasons: "if-asked", sampling: "unless-reasoning", maxTemperature: 1, budgetTokens: [1024, ANY], callId: PLAIN_ID,
    uniqueCallIds: true, toolName: PLAIN_NAME, toolSchemas: "claude", plainPropertyNames: true, strictSchemas: "claude",
    precautions: { toolSchemas: "all" } },
  { from: 3, reasons: "never", efforts: [], adaptiveThinking: false, jsonOutput: [], strictSchemas: "none" },
  { from: 3.7, reasons: "if-asked" },
  { from: 4.1, temperatureWithTopP: false },
  { from: 4.5, jsonOutput: ["schema"], strictSchemas: "claude" },
  { match: /opus-4-5/, efforts: LEVELS },
  { from: 4.6, adaptiveThinking: true, efforts: [...LEVELS, "max"] },
  { from: 4.7, sampling: "never", budgetTokens: null, efforts: [...LEVELS, "xhigh", "max"] },
  { match: /fable|mythos/, reasons: "always" },
  { from: 5.1, match: /^(?!.*haiku)/, reasons: "always" },
];

const GPT_REASONER = /^(o\d|gpt-[5-9](?!.*(chat|search)))/;

export const GROK_REASONER = /^grok-(3-mini|[4-9]|code)(?!.*non-reasoning)/;
/** These models lose their way in a tool loop, or refuse it, without the reasoning of its earlier steps. */
const ECHOES_REASONING: ModelLayer = { wantsReasoning: true, precautions: { reasoningField: "reasoning_content" } };
export const TAKES_UNSIGNED: ModelLayer = { wantsReasoning: true, requiresSignedReasoning: false };

// biome-ignore format: one layer to a line or two
const GEMINI_TOOLS: ModelLayer[] = [
  { from: 1, reasons: "never", resultMedia: [], jsonWithTools: false, hostedWithFunctions: false },
  { from: 2.5, reasons: "by-default" },
  { from: 2.5, match: /-pro/, reasons: "always" },
  { from: 3, jsonWithTools: true, hostedWithFunctions: true, resultMedia: IMAGES },
  { from: 3, match: /flash/, efforts: ["minimal", ...LEVELS] },
];

// biome-ignore format: one layer to a line or two
export const FAMILIES: readonly Family[] = [
  {
    name: "claude", start: /claude/, version: /claude-(?:[a-z]+-)?(\d\d?)(?!\d)(?:-(\d)(?!\d))?/,
    models: [
      { precautions: { plainPropertyNames: true } },
      { from: 3, maxOutputTokens: 4096 },
      { from: 3.5, maxOutputTokens: 8192 },
      { from: 3.7, maxOutputTokens: 64000 },
      { from: 4, match: /opus/, maxOutputTokens: 32000 },
      { from: 4.1, precautions: { temperatureWithTopP: false } },
      { from: 4.5, maxOutputTokens: 64000 },
      { from: 4.6, maxOutputTokens: 128000, prefill: false },
      { from: 4.7, sampling: "never" },
      { match: /fable|mythos/, reasons: "always" },
      { from: 5.1, match: /^(?!.*haiku)/, reasons: "always", forcedCalls: "never" },
    ],
    wires: {
      anthropic: [
        ...CLAUDE_THINKING,
        { media: CLAUDE_MEDIA, resultMedia: CLAUDE_MEDIA, maxToolName: 128, reasoningBinding: "model" },
        { from: 4.8, lateSystem: true, toolsInTurns: true },
      ],
      bedrock: [
        ...CLAUDE_THINKING,
        { media: ["image", "pdf", "office"], resultMedia: ["image", "pdf", "office"], errorStatus: true,
          cacheMarks: "cachePoint", cachesTools: true, maxTopK: ANY,
          betasIn: ["additionalModelRequestFields", "anthropic_beta"] },
      ],
    },
  },
  {
    name: "gpt", start: /(?<![a-z\d])gpt-\d|(?<=^|[:.]|openai-)o\d(?![a-z\d])/, version: /^gpt-(\d)(?:-(\d))?(?!\d)/,
    models: [
      { match: /^gpt-([34]|[5-9].*chat)/, reasons: "never" },
      { match: /^gpt-4o/, maxOutputTokens: 16384 },
      { match: /^gpt-(4o-2024-05-13|4-turbo|4-1106|3-5-turbo-1106)/, maxOutputTokens: 4096 },
      { match: /^gpt-4-1(?!\d)/, maxOutputTokens: 32768 },
      { match: /^o[134]/, maxOutputTokens: 100000 },
      { match: /^gpt-5(-[12])?-chat/, maxOutputTokens: 16384 },
      { match: GPT_REASONER, reasons: "always", efforts: LEVELS, budgetTokens: null, sampling: "unless-reasoning" },
      { match: /^o1-mini/, instructionRoles: [], reasons: "never", sampling: "never", maxOutputTokens: 65536 },
      { match: /^(o3(?!-mini)|o4|gpt-[5-9])/, maxStops: 0 },
      { match: GPT_REASONER, from: 5, efforts: ["minimal", ...LEVELS] },
      { match: GPT_REASONER, from: 5.1, reasons: "if-asked", efforts: LEVELS },
      { match: GPT_REASONER, from: 5.2, efforts: [...LEVELS, "xhigh"] },
      { match: GPT_REASONER, from: 5.6, reasons: "by-default", efforts: [...LEVELS, "xhigh", "max"] },
      { match: GPT_REASONER, from: 6, reasons: "always" },
      { match: /^gpt-5(-[12])?-codex/, reasons: "always", efforts: LEVELS },
      { match: /^gpt-5-(1-codex-max|2-codex)/, efforts: [...LEVELS, "xhigh"] },
      { match: /^gpt-.*-pro\b/, from: 5, reasons: "always", efforts: ["high"] },
      { match: /^gpt-.*-pro\b/, from: 5.2, efforts: ["medium", "high", "xhigh"] },
    ],
  },
  {
    name: "gpt-oss", start: /gpt-oss/,
    models: [{ reasons: "always", efforts: LEVELS }],
  },
  {
    name: "gemini", start: /gemini-/, version: /gemini-(\d+)(?:-(\d)(?!\d))?/,
    models: [
      { from: 1, maxOutputTokens: 8192 },
      { from: 2.5, maxOutputTokens: 65536 },
      { from: 2.5, match: /-pro/, reasons: "always" },
      { match: /^gemini-pro-latest/, reasons: "always" },
      { match: /^gemini-\D*latest/, maxOutputTokens: 65536 },
      { from: 3.6, prefill: false },
      { match: /3-5-flash-lite/, prefill: false },
    ],
    wires: {
      gemini: [
        ...GEMINI_TOOLS,
        { match: /gemini-2-5/, efforts: [], budgetTokens: [1, 24576] },
        { match: /gemini-2-5.*-lite/, budgetTokens: [512, 24576] },
        { match: /gemini-2-5.*-pro/, budgetTokens: [128, 32768] },
        { from: 3, requiresCallSignature: true, resultMedia: ALL_MEDIA, precautions: { resultMedia: ["image", "pdf", "text", "file"] } },
      ],
      "gemini-interactions": [...GEMINI_TOOLS, { from: 2.5, reasons: "always" }],
    },
  },
  {
    // Mistral's chat templates make the same demands wherever its models run.
    name: "mistral", start: /(mi[sx]|magis|minis|codes|devs|pix)tral/,
    models: [{ nineCharacterIds: true, userAfterResult: false }],
  },
  {
    name: "grok", start: /grok-/,
    models: [
      { match: /^grok-(3(?!-mini)|4(-(?!\d\d?(-|$))|$)|4-1-fast|4-20|code)/, reasons: "never" },
      { match: /^grok-3-mini/, reasons: "always", efforts: ["low", "high"] },
      { match: /^grok-4-[3-9](?!\d)/, reasons: "by-default", efforts: LEVELS },
      { match: /^grok-4-[6-9](?!\d)/, efforts: [...LEVELS, "xhigh"] },
      { match: GROK_REASONER, maxStops: 0 },
    ],
  },
  {
    name: "kimi", start: /kimi-/,
    wires: {
      "openai-chat": [ECHOES_REASONING, { match: /thinking|^kimi-k(2-[5-9](?!\d)|[3-9])/, blankReasoning: " ", precautions: { requiresReasoning: true } }],
      anthropic: [TAKES_UNSIGNED],
    },
  },
  {
    name: "deepseek", start: /deepseek-/,
    wires: {
      "openai-chat": [ECHOES_REASONING, { match: /\br1\b/, wantsReasoning: false, precautions: { reasoningField: "none" } }],
      anthropic: [TAKES_UNSIGNED],
    },
  },
  { name: "glm", start: /glm-/, wires: { "openai-chat": [ECHOES_REASONING], anthropic: [TAKES_UNSIGNED] } },
  { name: "minimax", start: /minimax-/, wires: { "openai-chat": [ECHOES_REASONING], anthropic: [TAKES_UNSIGNED] } },
  {
    name: "command", start: /command-/,
    models: [{ match: /^command-(a-03|a-vision)/, reasons: "never", maxOutputTokens: 8000 }, { match: /^command-r/, reasons: "never", maxOutputTokens: 4000 }],
  },
  {
    name: "nova", start: /nova-/,
    models: [
      { match: /^nova-(micro|lite|pro)\b/, maxOutputTokens: 10000 },
      { match: /^nova-premier/, maxOutputTokens: 32000 },
      { match: /^nova-2/, maxOutputTokens: 65535 },
    ],
    wires: {
      bedrock: [
        { errorStatus: true, cacheMarks: "cachePoint", resultMedia: ["image", "pdf", "office"] },
        { match: /^nova-2/, reasons: "if-asked", efforts: LEVELS, effortField: "reasoningConfig", impliedEffort: "medium" },
      ],
    },
  },
  { name: "qwen", start: /qwen/, version: /qwen(\d)(?:-(\d)(?![\db]))?/ },
  { name: "gemma", start: /gemma/ },
];
