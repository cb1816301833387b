// What holds for every host on a wire.
import type { Wire } from "../model/wire.js";
import {
  ALL_MEDIA,
  ANY,
  ANY_TEXT,
  CHAT_MEDIA,
  CLAUDE_MEDIA,
  DOCUMENTS,
  IMAGES,
  type Layer,
  LEVELS,
  PLAIN_ID,
  PLAIN_NAME,
  type Profile,
  SHORT_ID,
} from "./profile.js";

/** A host of which nothing is known takes all that its wire can say, apart from what is the vendor's own. */
// biome-ignore format: several members to a line
export const DEFAULTS: Profile = {
  issuer: "", checksSignatures: false, takesSignatures: true, reasoningField: "any", wantsReasoning: false, requiresReasoning: false,
  requiresSignedReasoning: false, requiresCallSignature: false, storesReasoning: false, nineCharacterIds: false,
  adjacentResults: true, emptyTurns: true, userAfterResult: true, alternatesRoles: false, errorStatus: false,
  instructionRoles: ["system", "developer"], lateSystem: true, prefill: true, media: ALL_MEDIA, resultMedia: ALL_MEDIA,
  documentPart: "file", cacheMarks: "any", cachesTools: true,
  pathPrefix: "/v1", members: null, refusedMembers: [], streamsOnly: false, streamOptions: false, hidesCuts: false,
  tokenLimitField: "either", minOutputTokens: 0, maxOutputTokens: ANY, sampling: "always", maxTemperature: ANY,
  minTopP: 0, maxTopP: 1, maxTopK: ANY, temperatureWithTopP: true, maxStops: ANY, blankStops: true, seedField: "seed",
  reasons: "if-asked", efforts: "unknown", budgetTokens: [1, ANY], effortField: "any", adaptiveThinking: true,
  toolsWhileReasoning: true, maxToolName: ANY, forcedCalls: "always", serialCalls: false,
  hostedTools: false, customTools: false, namespaces: false, toolsInTurns: false, legacyFunctions: false,
  billingLine: false, toolSchemas: "any", strictSchemas: "any", anchoredPatterns: false, plainPropertyNames: false,
  jsonOutput: ["schema", "object"], jsonNeedsMention: false, jsonWithTools: true, hostedWithFunctions: true,

  paths: ["/chat", "/chat"], headers: {}, callId: ANY_TEXT, foreignCallId: null, uniqueCallIds: false,
  toolName: ANY_TEXT, lacksChoices: [], choiceNeedsTools: false, callsNeedTools: false, params: "all",
  instructions: "member", systemMessages: "never", refusedOpening: "nothing", turnForm: "blocks", resultForm: "own",
  blankText: true, blankResult: null, blankError: null, textBesideCalls: true, items: true, pairsItems: false,
  serverCalls: null, signsReasoning: false, trailingReasoning: true, reasoningBinding: "nothing",
  signsForeignCalls: false, claudeThinking: false, budgetExcludes: false, impliedEffort: null, effortWithBudget: true,
  markedRoles: [], needsMarks: false, namesDocuments: false, storesResponses: false, projectPrefix: null,
  keyHeader: "authorization", betasIn: null, sharedMembers: [], seeds: [-ANY, ANY], objectArguments: true,
  textInput: true, hostedItems: null, reasoningInFields: false, blankReasoning: "", trimsPrefill: false,
  jsonWithUnusedTools: true, callsEndTurn: false, exactForms: false, refusedBetas: null,
};

// biome-ignore format: several members to a line
export const PRECAUTIONS: Partial<Profile> = {
  reasoningField: "none", emptyTurns: false, media: IMAGES, resultMedia: [], cacheMarks: "none", cachesTools: false,
  minOutputTokens: 1, maxTemperature: 2, maxTopK: 0, budgetTokens: null,
  adaptiveThinking: false, maxToolName: 64, toolSchemas: "all", strictSchemas: "none", uniqueCallIds: true,
  toolName: PLAIN_NAME, choiceNeedsTools: true,
};

const ALL_ROLES = ["instructions", "system", "user", "assistant", "tool"];

// biome-ignore format: several members to a line
const MESSAGES: Layer = { instructions: "message", systemMessages: "anywhere", turnForm: "message" };
// biome-ignore format: several members to a line
const BLOCKS: Layer = {
  seedField: "none", lateSystem: false, blankStops: false, blankText: false, emptyTurns: false, resultForm: "user",
  jsonOutput: ["schema"], signsReasoning: true, markedRoles: ALL_ROLES, needsMarks: true,
};
// biome-ignore format: several members to a line
const GOOGLE: Layer = {
  pathPrefix: "/v1beta", media: ALL_MEDIA, lateSystem: false, errorStatus: true, maxTemperature: 2, maxStops: 5,
  efforts: LEVELS, maxToolName: 128, toolName: /^[A-Za-z_][\w.:-]*$/, keyHeader: "x-goog-api-key", seeds: [-(2 ** 31), 2 ** 31 - 1],
};

// biome-ignore format: several members to a line
export const WIRES: Record<Wire, Layer & { vendor: string }> = {
  "openai-chat": {
    ...MESSAGES, vendor: "openai", paths: ["/chat/completions", "/chat/completions"], streamOptions: true,
    serialCalls: true, impliedEffort: "medium", markedRoles: ["system", "user", "tool"],
    // OpenAI hosts no tools on this wire, so any that a client declares is its host's own.
    hostedTools: true, objectArguments: false, reasoningInFields: true,
    precautions: {
      effortField: "reasoning_effort", callId: SHORT_ID,
      media: [...CHAT_MEDIA, "audio", "video", "video-url"], strictSchemas: "openai", jsonNeedsMention: true,
      // Some compatibles keep OpenAI's older limit on ids.
      foreignCallId: /^.{1,40}$/s, items: false, params: ["refusal", "extra_content", "format", "index", "field"],
    },
  },
  "openai-responses": {
    vendor: "openai", paths: ["/responses", "/responses"], maxStops: 0, seedField: "none", serialCalls: true,
    adjacentResults: false, systemMessages: "anywhere", pairsItems: true, impliedEffort: "medium",
    markedRoles: ["system", "user"], storesResponses: true, objectArguments: false,
    hostedItems: /^(web_search|file_search|code_interpreter|image_generation|mcp|computer|(local_)?shell|apply_patch|tool_search)_/,
    precautions: {
      media: DOCUMENTS, resultMedia: DOCUMENTS, minOutputTokens: 16, strictSchemas: "openai", jsonNeedsMention: true,
      callId: SHORT_ID, adjacentResults: true,
    },
  },
  anthropic: {
    ...BLOCKS, vendor: "anthropic", paths: ["/messages", "/messages"], headers: { "anthropic-version": "2023-06-01" },
    cacheMarks: "cache_control", cachesTools: true, errorStatus: true, blankError: "Error", maxTopK: ANY,
    serialCalls: true, systemMessages: "before-assistant", claudeThinking: true, keyHeader: "x-api-key",
    hostedItems: /^(server|mcp)_tool_use$|_tool_result$|^tool_reference$/,
    precautions: {
      trimsPrefill: true,
      media: CLAUDE_MEDIA, resultMedia: CLAUDE_MEDIA, maxTemperature: 1, budgetTokens: [1024, ANY], maxToolName: 128,
      strictSchemas: "claude", callId: PLAIN_ID, params: ["toolset_name", "citations", "caller"],
      requiresSignedReasoning: true, trailingReasoning: false, reasoningBinding: "model", budgetExcludes: true,
      serverCalls: { kind: /_tool_use$/, id: "id", reference: "tool_use_id", mayPause: true },
    },
  },
  gemini: {
    ...GOOGLE, vendor: "gemini", paths: ["/models/{model}:generateContent", "/models/{model}:streamGenerateContent?alt=sse"],
    maxTopK: ANY, budgetTokens: [1, ANY], reasons: "by-default", effortWithBudget: false, callId: "issued",
    emptyTurns: false, refusedOpening: "call", resultForm: "one-message",
    precautions: {
      resultMedia: ["image", "pdf", "text", "file"], params: ["signature"], refusedOpening: "assistant",
      signsForeignCalls: true,
    },
  },
  "gemini-interactions": {
    ...GOOGLE, vendor: "gemini", paths: ["/interactions", "/interactions"], resultMedia: IMAGES, prefill: false,
    reasons: "always", params: ["annotations"], refusedOpening: "assistant", signsReasoning: true,
    serverCalls: { kind: /_call$/, id: "id", reference: "call_id", mayPause: true },
  },
  ollama: {
    ...MESSAGES, vendor: "ollama", pathPrefix: "/api", media: ["image"], maxTemperature: ANY, maxTopK: ANY, efforts: [],
    forcedCalls: "never", callId: "issued", lacksChoices: ["none", "name"],
  },
  cohere: {
    ...MESSAGES, vendor: "cohere", pathPrefix: "/v2", minTopP: 0.01, maxTopP: 0.99, seeds: [0, ANY], objectArguments: false, maxTopK: 500, maxStops: 5, prefill: false,
    jsonWithTools: false, jsonWithUnusedTools: false, efforts: [], budgetTokens: [1, ANY], lacksChoices: ["name"], textBesideCalls: false,
    items: false, params: ["toolPlan", "citations"],
  },
  bedrock: {
    ...BLOCKS, vendor: "bedrock", pathPrefix: "", paths: ["/model/{model}/converse", "/model/{model}/converse-stream"],
    media: ["image", "pdf", "office", "audio", "video", "file"], maxTemperature: 1, reasons: "never", callId: PLAIN_ID,
    alternatesRoles: true, lacksChoices: ["none"], callsNeedTools: true, params: ["citations"],
    refusedOpening: "assistant", blankResult: "(no output)", trailingReasoning: false, reasoningBinding: "family",
    serverCalls: { kind: /^toolUse$/, id: "toolUseId", reference: "toolUseId", mayPause: false }, namesDocuments: true,
    trimsPrefill: true,
  },
};
