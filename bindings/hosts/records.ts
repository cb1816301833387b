// One record a host. The build sets WITH_ADDRESSES only for the entries that reach hosts by name, so that the others
// carry no origins or variables.
import { GROK_REASONER, TAKES_UNSIGNED } from "./families.js";
import {
  ALL_MEDIA,
  ANY,
  CHAT_MEDIA,
  CLAUDE_MEDIA,
  DOCUMENTS,
  type HostRecord,
  type HostWire,
  IMAGES,
  LEVELS,
  PLAIN_NAME,
  SHORT_ID,
} from "./profile.js";

declare const WITH_ADDRESSES: boolean;

const inMessages = (...names: string[]): string[] => names.map((name) => `messages.${name}`);
/** What clients copy from answers into their messages, and hosts that check every member refuse. */
const ECHOED = inMessages("reasoning_details", "refusal", "annotations", "audio", "parsed", "tool_calls.extra_content");
const SWITCHES = ["reasoning", "thinking", "enable_thinking"];
const SHARED = ["service_tier", "prompt_cache_key", "prompt_cache_retention", "safety_identifier", "user"];

// biome-ignore format: several members to a line
const OPENAI: HostWire = {
  checksSignatures: true, hostedTools: true, customTools: true, legacyFunctions: true, callId: SHORT_ID,
  toolName: PLAIN_NAME, toolSchemas: "openai", strictSchemas: "openai", maxTemperature: 2, jsonNeedsMention: true,
  sharedMembers: SHARED, precautions: { toolSchemas: "all" },
};
const MARKS_FROM_5_6 = { family: "gpt", from: 5.6, precautions: { cacheMarks: "prompt_cache_breakpoint" } } as const;
// biome-ignore format: several members to a line
const OPENAI_CHAT: HostWire = {
  ...OPENAI, checksSignatures: false, maxStops: 4, maxToolName: 64, minOutputTokens: 1, choiceNeedsTools: true,
  markedRoles: ["system", "user"], isLossy: /-pro\b|codex|deep-research/,
  precautions: { toolSchemas: "all", customTools: false },
  models: [
    { family: "gpt", media: CHAT_MEDIA, resultMedia: [], maxTopK: 0, effortField: "reasoning_effort", customTools: false,
      refusedMembers: SWITCHES, exactForms: true },
    { match: /audio/, media: [...CHAT_MEDIA, "audio"] },
    { family: "gpt", match: /^(o\d|gpt-[5-9](?!.*(chat|search)))/, tokenLimitField: "max_completion_tokens" },
    { family: "gpt", match: /^o\d/, serialCalls: false },
    { family: "gpt", from: 5, customTools: true, sharedMembers: [...SHARED, "verbosity"] },
    { family: "gpt", from: 5.4, match: /^(?!.*(chat|search))/, toolsWhileReasoning: false },
    MARKS_FROM_5_6,
  ],
};
// biome-ignore format: several members to a line
const OPENAI_RESPONSES: HostWire = {
  ...OPENAI, namespaces: true, toolsInTurns: true, minOutputTokens: 16, maxToolName: 128, media: [...DOCUMENTS, "text"],
  resultMedia: [...DOCUMENTS, "text"], sharedMembers: [...SHARED, "metadata"], exactForms: true,
  // The SDK's stream helper adds these to what it gives its caller.
  refusedMembers: ["input.parsed_arguments", "input.content.parsed"],
  precautions: { toolSchemas: "all", maxToolName: 64, media: DOCUMENTS, resultMedia: DOCUMENTS },
  models: [
    { family: "gpt", match: /^(gpt-[34]|o\d)/, customTools: false },
    { family: "gpt", from: 5, sharedMembers: [...SHARED, "metadata", "text.verbosity"] },
    MARKS_FROM_5_6,
  ],
};
const CLAUDE: HostWire = { issuer: "anthropic", checksSignatures: true, hostedTools: true, billingLine: true };
/** Features of Anthropic's own accounts and cache. */
const ANTHROPICS_OWN = /^(oauth|prompt-caching)/;
const GEMINI: HostWire = { checksSignatures: true, hostedTools: true };
const GEMINI_CHAT: HostWire = { requiresCallSignature: true, isLossy: true, refusedMembers: ["store"] };
/** Most hosts that offer Anthropic's wire beside their own take one key in one way on both. */
const BEARER: HostWire = { keyHeader: "authorization" };
const LOSSY: HostWire = { isLossy: true };
/** `thinking.type` switches reasoning. Only some of these hosts' models have levels too. */
const THINKING_SWITCH: HostWire = { effortField: "thinking", budgetTokens: null, precautions: { efforts: [] } };
/** What a host with open models has of OpenAI's Chat: an older form, with its reasoning as `reasoning_content`. */
// biome-ignore format: several members to a line
const OLDER_CHAT: HostWire = {
  reasoningField: "reasoning_content", wantsReasoning: true, instructionRoles: ["system"], tokenLimitField: "max_tokens",
};
/** A server that runs open models applies each model's own chat template, and many take only one system message. */
// biome-ignore format: several members to a line
const TEMPLATES: HostWire = {
  models: [
    { family: "qwen", from: 3.5, lateSystem: false, instructionRoles: ["system"] },
    { family: "gemma", lateSystem: false, alternatesRoles: true },
  ],
};
const SELF_HOSTED = { maxTemperature: ANY, maxTopK: ANY, media: [...IMAGES, "audio" as const] };
const CUT_IN_SILENCE: HostWire = { isLossy: true, hidesCuts: true };

// biome-ignore format: several members to a line
export const HOSTS: readonly HostRecord[] = [
  {
    name: "openai", aliases: ["openaichat", "openairesponses"],
    address: WITH_ADDRESSES && { origin: "https://api.openai.com", keys: ["OPENAI_API_KEY"] },
    wires: { "openai-responses": OPENAI_RESPONSES, "openai-chat": OPENAI_CHAT },
  },
  {
    name: "anthropic",
    address: WITH_ADDRESSES && { origin: "https://api.anthropic.com", keys: ["ANTHROPIC_API_KEY"], tokens: ["ANTHROPIC_AUTH_TOKEN"] },
    wires: { anthropic: CLAUDE, "openai-chat": LOSSY },
  },
  {
    name: "gemini", aliases: ["google", "googleai"], labels: /^(gemini|google)/,
    address: WITH_ADDRESSES && {
      origin: "https://generativelanguage.googleapis.com", baseUrls: ["GOOGLE_GEMINI_BASE_URL"],
      keys: ["GOOGLE_API_KEY", "GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
    },
    wires: { gemini: GEMINI, "gemini-interactions": GEMINI, "openai-chat": { ...GEMINI_CHAT, pathPrefix: "/v1beta/openai" } },
  },
  {
    name: "azure", aliases: ["azureopenai"], labels: /^azure/,
    address: WITH_ADDRESSES && {
      origin: "https://RESOURCE.openai.azure.com", baseUrls: ["AZURE_OPENAI_ENDPOINT"],
      keys: ["AZURE_OPENAI_API_KEY", "AZURE_API_KEY"], tokens: ["AZURE_OPENAI_AD_TOKEN"],
      locate: (setting, { base }) => (base ? {} : { origin: `https://${setting(["AZURE_RESOURCE_NAME"])}.openai.azure.com` }),
    },
    all: { pathPrefix: "/openai/v1", keyHeader: "api-key", exactForms: true },
    wires: {
      "openai-responses": OPENAI_RESPONSES,
      "openai-chat": OPENAI_CHAT,
      anthropic: {
        ...CLAUDE, serves: "claude", pathPrefix: "/anthropic/v1", keyHeader: "x-api-key",
        address: WITH_ADDRESSES && {
          baseUrls: ["ANTHROPIC_FOUNDRY_BASE_URL", "AZURE_OPENAI_ENDPOINT"],
          keys: ["ANTHROPIC_FOUNDRY_API_KEY", "AZURE_API_KEY", "AZURE_OPENAI_API_KEY"],
          locate(setting, { base }) {
            const resource = base ? /^([\w-]+)\.openai\.azure\.com$/.exec(base.host)?.[1] : setting(["ANTHROPIC_FOUNDRY_RESOURCE", "AZURE_RESOURCE_NAME"]);
            return resource ? { origin: `https://${resource}.services.ai.azure.com` } : {};
          },
        },
      },
    },
  },
  {
    name: "vertex", aliases: ["vertexai", "googlevertex"], labels: /^(google)?vertex/,
    address: WITH_ADDRESSES && {
      origin: "https://REGION-aiplatform.googleapis.com", baseUrls: ["GOOGLE_VERTEX_BASE_URL"],
      keys: ["GOOGLE_VERTEX_API_KEY", "GOOGLE_CLOUD_API_KEY", "VERTEX_API_KEY", "GOOGLE_API_KEY"], tokens: ["VERTEX_ACCESS_TOKEN"],
      // An API key stands for its project.
      locate(setting, { hasToken, base }) {
        const location = hasToken ? setting(["GOOGLE_CLOUD_LOCATION", "CLOUD_ML_REGION"], "global") : undefined;
        const name = !location || location === "global" ? "aiplatform" : /^(us|eu)$/.test(location) ? `aiplatform.${location}.rep` : `${location}-aiplatform`;
        const project = location && setting(["GOOGLE_CLOUD_PROJECT", "ANTHROPIC_VERTEX_PROJECT_ID"]);
        return { origin: base ? undefined : `https://${name}.googleapis.com`, project, location };
      },
    },
    all: { keyHeader: "x-goog-api-key", refusedBetas: ANTHROPICS_OWN },
    wires: {
      gemini: { ...GEMINI, pathPrefix: "/v1/publishers/google", projectPrefix: "/v1beta1{project}/publishers/google" },
      anthropic: {
        ...CLAUDE, ...BEARER, serves: "claude", pathPrefix: "/v1/publishers/anthropic", projectPrefix: "/v1{project}/publishers/anthropic",
        paths: ["/models/{model}:rawPredict", "/models/{model}:streamRawPredict"], headers: {},
        members: { anthropic_version: "vertex-2023-10-16", model: null },
        address: WITH_ADDRESSES && { keys: [], baseUrls: ["ANTHROPIC_VERTEX_BASE_URL"] },
      },
      "openai-chat": {
        ...GEMINI_CHAT, ...BEARER, pathPrefix: "/v1/endpoints/openapi", projectPrefix: "/v1{project}/endpoints/openapi",
        address: WITH_ADDRESSES && { keys: [] },
      },
    },
  },
  {
    name: "bedrock",
    address: WITH_ADDRESSES && {
      origin: "https://bedrock-runtime.REGION.amazonaws.com", keys: ["AWS_BEARER_TOKEN_BEDROCK"],
      baseUrls: ["ANTHROPIC_BEDROCK_BASE_URL", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME"],
      locate: (setting, { base }) => (base ? {} : { origin: `https://bedrock-runtime.${setting(["AWS_REGION", "AWS_DEFAULT_REGION"])}.amazonaws.com` }),
    },
    all: { refusedBetas: ANTHROPICS_OWN },
    wires: {
      bedrock: { hostedTools: true, models: [{ family: "claude", issuer: "anthropic" }, { match: /^(gpt-oss|qwen3|glm)/, maxStops: 0 }] },
      anthropic: {
        ...CLAUDE, ...BEARER, serves: "claude", billingLine: false, pathPrefix: "", headers: {}, betasIn: ["anthropic_beta"],
        paths: ["/model/{model}/invoke", "/model/{model}/invoke-with-response-stream"],
        members: { anthropic_version: "bedrock-2023-05-31", model: null, stream: null },
      },
      "openai-responses": mantle(),
      "openai-chat": mantle(),
    },
  },
  {
    name: "openrouter",
    address: WITH_ADDRESSES && { origin: "https://openrouter.ai", keys: ["OPENROUTER_API_KEY"] },
    all: { ...BEARER, pathPrefix: "/api/v1", hostedTools: true },
    wires: {
      "openai-chat": {
        budgetTokens: [1, ANY], maxTopK: ANY, media: ALL_MEDIA, cachesTools: true,
        precautions: { effortField: "reasoning", reasoningField: "reasoning", cacheMarks: "cache_control" },
      },
      anthropic: { models: [{ family: "claude", issuer: "anthropic" }] },
    },
  },
  {
    name: "groq",
    address: WITH_ADDRESSES && { origin: "https://api.groq.com", keys: ["GROQ_API_KEY"] },
    all: { pathPrefix: "/openai/v1" },
    wires: {
      "openai-chat": {
        media: IMAGES, maxStops: 4, maxTemperature: 2, maxTopK: 0, reasons: "never", effortField: "reasoning_effort",
        reasoningField: "none", wantsReasoning: false, cacheMarks: "none", legacyFunctions: true,
        refusedMembers: [...ECHOED, "messages.reasoning_content", ...SWITCHES, "prompt_cache_key", "verbosity"],
        models: [
          { family: "gpt-oss", reasons: "always", reasoningField: "reasoning", precautions: { reasoningField: "none" } },
          { family: "qwen", reasons: "by-default", efforts: [], reasoningField: "reasoning", precautions: { reasoningField: "none" } },
        ],
      },
    },
  },
  {
    name: "deepseek",
    address: WITH_ADDRESSES && { origin: "https://api.deepseek.com", keys: ["DEEPSEEK_API_KEY"] },
    all: {
      ...BEARER, pathPrefix: "", adjacentResults: true, forcedCalls: "unless-reasoning",
      models: [{ match: /v4|reasoner/, reasons: "by-default" }],
    },
    wires: {
      "openai-chat": {
        ...OLDER_CHAT, requiresReasoning: true, media: [], resultMedia: [], maxStops: 16, jsonOutput: ["object"],
        jsonNeedsMention: true, effortField: "thinking", maxTemperature: 2,
        models: [{ match: /\br1\b/, reasoningField: "none", requiresReasoning: false, wantsReasoning: false }],
      },
      anthropic: { ...TAKES_UNSIGNED, pathPrefix: "/anthropic/v1" },
      "openai-responses": { isLossy: true, callsEndTurn: true },
    },
  },
  {
    name: "mistral", aliases: ["mistralai"], labels: /^mistral(?!rs)/,
    address: WITH_ADDRESSES && { origin: "https://api.mistral.ai", keys: ["MISTRAL_API_KEY"] },
    wires: {
      "openai-chat": {
        nineCharacterIds: true, userAfterResult: false, instructionRoles: ["system"], lateSystem: false, emptyTurns: false,
        prefill: "prefix", streamOptions: false, tokenLimitField: "max_tokens", seedField: "random_seed", seeds: [0, ANY],
        maxTopK: 0, maxTemperature: 1.5, documentPart: "document_url", media: [...CLAUDE_MEDIA, "audio"],
        reasoningField: "content", cacheMarks: "none", effortField: "reasoning_effort", reasons: "never",
        refusedMembers: [...ECHOED, ...inMessages("reasoning", "reasoning_content"), ...SWITCHES, "stream_options", "store", "user", "logprobs", "top_logprobs", "logit_bias"],
        models: [{ match: /^mistral-(small|medium)-(latest|2[6-9]|3-5|[4-9])/, reasons: "if-asked", efforts: ["high"], impliedEffort: "high" }],
      },
    },
  },
  {
    name: "xai",
    address: WITH_ADDRESSES && { origin: "https://api.x.ai", keys: ["XAI_API_KEY"] },
    all: {
      storesReasoning: true, hostedTools: true,
      models: [{ match: GROK_REASONER, refusedMembers: ["presence_penalty", "frequency_penalty"] }],
    },
    wires: { "openai-responses": { checksSignatures: true }, "openai-chat": {} },
  },
  {
    name: "cerebras",
    address: WITH_ADDRESSES && { origin: "https://api.cerebras.ai", keys: ["CEREBRAS_API_KEY"] },
    wires: {
      "openai-chat": {
        reasoningField: "reasoning", effortField: "reasoning_effort", reasons: "never", maxStops: 4, maxTopK: 0,
        cacheMarks: "none", refusedMembers: [...ECHOED, "messages.reasoning_content", ...SWITCHES, "store"],
        models: [{ family: "gpt-oss", reasons: "always" }, { match: /^(glm|kimi|gemma-4)/, reasons: "by-default", efforts: LEVELS }],
      },
    },
  },
  {
    name: "together", aliases: ["togetherai"],
    address: WITH_ADDRESSES && { origin: "https://api.together.xyz", keys: ["TOGETHER_API_KEY", "TOGETHER_AI_API_KEY"] },
    wires: {
      "openai-chat": {
        effortField: "reasoning", efforts: [], maxTopK: ANY, tokenLimitField: "max_tokens", instructionRoles: ["system"],
        models: [{ family: "gpt-oss", effortField: "reasoning_effort", efforts: LEVELS }],
      },
    },
  },
  {
    name: "fireworks", aliases: ["fireworksai"],
    address: WITH_ADDRESSES && { origin: "https://api.fireworks.ai", keys: ["FIREWORKS_API_KEY"] },
    all: { ...BEARER, pathPrefix: "/inference/v1" },
    wires: { "openai-chat": { maxTopK: 100, precautions: { efforts: LEVELS, reasoningField: "reasoning_content" } }, anthropic: {} },
  },
  {
    name: "moonshot", aliases: ["moonshotai"],
    address: WITH_ADDRESSES && { origin: "https://api.moonshot.ai", keys: ["MOONSHOT_API_KEY", "MOONSHOTAI_API_KEY"] },
    all: BEARER,
    wires: {
      "openai-chat": {
        ...OLDER_CHAT, ...THINKING_SWITCH, maxTemperature: 1, maxStops: 5, emptyTurns: false,
        models: [
          { match: /^(moonshot-v1|kimi-k2-(\d{4}|turbo))/, reasons: "never" },
          { match: /^kimi-k(2-[5-9](?!\d)|[3-9])/, reasons: "by-default", sampling: "never", maxTopP: 0, forcedCalls: "unless-reasoning", requiresReasoning: true },
          { match: /thinking/, reasons: "always", requiresReasoning: true },
          { match: /^kimi-k[3-9]/, effortField: "reasoning_effort", efforts: "unknown" },
        ],
      },
      anthropic: { ...TAKES_UNSIGNED, pathPrefix: "/anthropic/v1" },
    },
  },
  {
    name: "zai", aliases: ["zhipu", "zhipuai"],
    address: WITH_ADDRESSES && { origin: "https://api.z.ai", keys: ["ZAI_API_KEY", "ZHIPU_API_KEY"] },
    all: BEARER,
    wires: {
      "openai-chat": { ...OLDER_CHAT, ...THINKING_SWITCH, pathPrefix: "/api/paas/v4", reasons: "by-default", maxTemperature: 1 },
      anthropic: { ...TAKES_UNSIGNED, pathPrefix: "/api/anthropic/v1" },
    },
  },
  {
    name: "dashscope", aliases: ["alibaba"],
    address: WITH_ADDRESSES && { origin: "https://dashscope-intl.aliyuncs.com", keys: ["DASHSCOPE_API_KEY", "ALIBABA_API_KEY"] },
    all: BEARER,
    wires: {
      "openai-chat": {
        pathPrefix: "/compatible-mode/v1", instructionRoles: ["system"], effortField: "enable_thinking", efforts: [],
        budgetTokens: [1, ANY], forcedCalls: "unless-reasoning", maxTopK: ANY, jsonNeedsMention: true,
        seeds: [0, 2 ** 31 - 1], precautions: { reasoningField: "reasoning_content" },
      },
      anthropic: { ...TAKES_UNSIGNED, pathPrefix: "/apps/anthropic/v1" },
    },
  },
  {
    name: "minimax",
    address: WITH_ADDRESSES && { origin: "https://api.minimax.io", keys: ["MINIMAX_API_KEY"] },
    wires: {
      anthropic: { ...TAKES_UNSIGNED, pathPrefix: "/anthropic/v1", precautions: { adaptiveThinking: true, budgetTokens: null, efforts: [] } },
      "openai-chat": { instructionRoles: ["system"], precautions: { reasoningField: "think" } },
    },
  },
  {
    name: "perplexity",
    address: WITH_ADDRESSES && { origin: "https://api.perplexity.ai", keys: ["PERPLEXITY_API_KEY"] },
    wires: { "openai-chat": { pathPrefix: "", alternatesRoles: true, lateSystem: false, instructionRoles: ["system"] } },
  },
  {
    name: "cohere",
    address: WITH_ADDRESSES && { origin: "https://api.cohere.com", keys: ["CO_API_KEY", "COHERE_API_KEY"], baseUrls: ["CO_BASE_URL"] },
    wires: { cohere: { hostedTools: true }, "openai-chat": { pathPrefix: "/compatibility/v1", isLossy: true } },
  },
  {
    name: "huggingface",
    address: WITH_ADDRESSES && { origin: "https://router.huggingface.co", keys: ["HF_TOKEN", "HUGGINGFACE_API_KEY"] },
    wires: { "openai-chat": {}, "openai-responses": LOSSY },
  },
  {
    name: "ollama",
    address: WITH_ADDRESSES && { origin: "http://localhost:11434", keys: ["OLLAMA_API_KEY"], isKeyOptional: true, baseUrls: ["OLLAMA_HOST"] },
    all: BEARER,
    // Only its own wire can stop it from dropping turns that outgrow its context.
    wires: {
      ollama: { hostedTools: true },
      "openai-chat": { isLossy: true, tokenLimitField: "max_tokens", precautions: { efforts: LEVELS, reasoningField: "reasoning" } },
      "openai-responses": CUT_IN_SILENCE,
      anthropic: LOSSY,
    },
  },
  {
    name: "llamacpp",
    address: WITH_ADDRESSES && { origin: "http://localhost:8080", keys: ["LLAMACPP_API_KEY", "LLAMA_API_KEY"], isKeyOptional: true },
    all: { ...TEMPLATES, anchoredPatterns: true },
    wires: {
      "openai-chat": {
        reasoningField: "reasoning_content", effortField: "chat_template_kwargs", lateSystem: false,
        precautions: { ...SELF_HOSTED, resultMedia: IMAGES },
      },
      "openai-responses": CUT_IN_SILENCE,
      anthropic: LOSSY,
    },
  },
  {
    name: "vllm",
    address: WITH_ADDRESSES && { origin: "http://localhost:8000", keys: ["VLLM_API_KEY"], isKeyOptional: true },
    all: { ...TEMPLATES, ...BEARER },
    wires: {
      "openai-chat": { effortField: "chat_template_kwargs", precautions: { ...SELF_HOSTED, reasoningField: "reasoning" } },
      "openai-responses": LOSSY,
      anthropic: LOSSY,
    },
  },
  {
    name: "lmstudio",
    address: WITH_ADDRESSES && { origin: "http://localhost:1234", keys: ["LM_API_TOKEN", "LMSTUDIO_API_KEY"], isKeyOptional: true },
    all: { ...TEMPLATES, ...BEARER },
    wires: { "openai-chat": { precautions: { maxTopK: ANY } }, "openai-responses": {}, anthropic: {} },
  },
  {
    name: "custom",
    address: WITH_ADDRESSES && { origin: "", keys: ["CUSTOM_API_KEY"], isKeyOptional: true },
    wires: { "openai-chat": {} },
  },
  {
    name: "chatgpt",
    wires: {
      "openai-responses": {
        ...OPENAI_RESPONSES, pathPrefix: "/backend-api/codex", streamsOnly: true, textInput: false, members: { store: false },
        instructionRoles: ["developer"], maxOutputTokens: 0, sampling: "never",
        refusedMembers: ["input.parsed_arguments", "input.content.parsed", "user", "metadata", "safety_identifier", "prompt_cache_retention"],
      },
    },
  },
  { name: "copilot", all: { pathPrefix: "" }, wires: { "openai-responses": OPENAI_RESPONSES } },
  { name: "venice", wires: { "openai-chat": { pathPrefix: "/api/v1" } } },
  { name: "snowflake", wires: { "openai-chat": { pathPrefix: "/api/v2/cortex/v1" } } },
  { name: "doubleword", wires: { "openai-chat": { precautions: { reasoningField: "reasoning_content" } } } },
];

/** Bedrock serves OpenAI's wires at a second origin, for some models. */
function mantle(): HostWire {
  return {
    isLossy: true,
    address: WITH_ADDRESSES && {
      baseUrls: [],
      locate: (setting, { base }) =>
        base ? {} : { origin: `https://bedrock-mantle.${setting(["AWS_REGION", "AWS_DEFAULT_REGION"])}.api.aws` },
    },
  };
}
