// What each host calls its errors and its token counts. Hosts relay each other's answers, and a decoder often has no
// label, so every entry applies to every answer. Only `ownCodes` needs the host to be known.
import type { ErrorKind } from "./stream-error.js";

export type UsageCounter = "cachedInputTokens" | "cacheWriteTokens" | "reasoningTokens";

export interface HostDialect {
  /** Sought, in lower case, in an error's codes, types and reasons. */
  codes?: Partial<Record<ErrorKind, RegExp>>;
  /** Sought, in lower case, in an error's message followed by its codes. */
  words?: Partial<Record<ErrorKind, RegExp>>;
  /** Codes and HTTP statuses that mean something else on other hosts. They outrank all other signs. */
  ownCodes?: Partial<Record<ErrorKind, number[]>>;
  /** A member of an error's body, and its type, that together show this host where no label names one. */
  form?: [path: string, type: "string" | "number"];
  /** Members of a Chat or Responses `usage`. `details.` stands for the details of its input. */
  usage?: Partial<Record<UsageCounter, string>>;
}

/** By the host's name, with which a `provider` label for it begins. */
export const HOST_DIALECTS: Record<string, HostDialect> = {
  openai: {
    codes: {
      signature: /invalid_encrypted_content|thinking_signature/,
      "context-length": /context_length|context_window/,
      "content-filter": /invalid_prompt|_policy/,
      "invalid-request": /\bimage_|_image\b|_image_|data_residency/,
      quota: /insufficient_quota|credit_balance|spend_limit|usage_limit|usage_not_included|billing/,
      overloaded: /slow_down/,
    },
    words: {
      signature: /encrypted content.{0,200} could not be (verified|decrypted)/,
      "context-length": /maximum context length|input tokens exceed the configured limit/,
      // Gemini and DashScope have these words for a limit of one minute too.
      quota: /exceeded your current quota(?!.*(resource_exhausted|rate.?limit|too_many|token-limit))/s,
      "rate-limit": /(tokens|requests) per (min|sec)/,
      auth: /incorrect api key/,
    },
  },
  azure: { codes: { "content-filter": /content_filter/ }, words: { "content-filter": /content management policy/ } },
  anthropic: {
    codes: { server: /api_error/ },
    words: {
      signature:
        /invalid `?(signature|data|encrypted_\w+)`? in |thinking\.signature|thinking`? blocks .{0,50}cannot be modified/,
      "context-length": /prompt is too long/,
      "content-filter": /content filtering policy/,
      quota: /credit balance|api usage limits/,
    },
    // Gateways that serve Claude as Chat pass these on.
    usage: { cachedInputTokens: "cache_read_input_tokens", cacheWriteTokens: "cache_creation_input_tokens" },
  },
  gemini: {
    codes: {
      "rate-limit": /resource.exhausted/,
      server: /deadline_exceeded|malformed_|unexpected_tool_call/,
    },
    words: {
      signature: /(corrupted|invalid) thought.?signature|thought.?signature( is not valid| is invalid|' \(type_bytes)/,
      "context-length": /input token count.{0,60} (exceeds|only supports up to)/,
      quota: /limit: 0\b|enable billing|billing account|requires billing|credits are depleted|spending cap/,
      auth: /api key (not valid|expired)/,
    },
  },
  bedrock: {
    codes: {
      "rate-limit": /throttling/,
      overloaded: /modelnotready/,
      auth: /accessdenied|unrecognizedclient|expiredtoken/,
      server: /model(stream)?error/,
    },
    words: { "context-length": /input is too long|too many input tokens/, "not-found": /model identifier is invalid/ },
  },
  openrouter: {
    words: {
      "context-length": /maximum allowed input length/,
      "content-filter": /input was flagged/,
      quota: /key limit exceeded|requires more credits/,
      "not-found": /not a valid model id/,
    },
  },
  groq: {
    codes: { quota: /blocked_api_access/, overloaded: /capacity_exceeded/, server: /tool_use_failed/ },
    words: { "context-length": /reduce the length of the messages/ },
    // Cohere's 498 is a bad key, and its body is flat.
    ownCodes: { overloaded: [498] },
    form: ["error.message", "string"],
  },
  deepseek: {
    codes: { overloaded: /insufficient_system_resource/ },
    words: { "content-filter": /content exists risk/, "not-found": /model not exist/ },
    usage: { cachedInputTokens: "prompt_cache_hit_tokens" },
  },
  mistral: {
    codes: { "not-found": /invalid_model/ },
    words: { "context-length": /too large for model with/ },
    usage: { cachedInputTokens: "num_cached_tokens" },
  },
  xai: {
    words: {
      signature: /could not decrypt the provided encrypted/,
      "context-length": /maximum prompt length/,
      quota: /spending limit|all available credits|have any credits/,
    },
  },
  cerebras: {
    codes: { overloaded: /queue_exceeded/ },
    words: { "context-length": /current length is \d+ while limit is/ },
  },
  together: {
    codes: { quota: /credit_limit/ },
    words: { "context-length": /longer than the model's context length/, quota: /credit limit exceeded/ },
  },
  fireworks: { words: { quota: /account .{0,80}is suspended/ } },
  moonshot: {
    codes: { quota: /exceeded_current_quota/ },
    words: {
      "context-length": /exceeded model token limit|input token length too long|total message size \d+ exceeds/,
      "content-filter": /considered high risk/,
      quota: /reached your usage limit/,
    },
    usage: { cachedInputTokens: "cached_tokens" },
  },
  zai: {
    words: {
      "context-length": /prompt (too long|exceeds max)|more than max tokens allowed/,
      quota: /in arrears|usage limit reached|limit exhausted|余额不足/,
    },
    ownCodes: {
      "context-length": [1261],
      "content-filter": [1300, 1301],
      quota: [1113, 1304, 1308, 1309, 1310],
      "rate-limit": [1302, 1303],
      auth: [1000, 1001, 1002, 1003, 1004, 1110, 1111, 1112, 1121, 1220],
      "not-found": [1211],
    },
    form: ["error.code", "string"],
  },
  dashscope: {
    codes: { "content-filter": /data_?inspection_?failed/, quota: /arrearage|freetieronly|billoverdue/ },
    words: {
      "context-length": /range of input length should be/,
      quota: /free allocated quota exceeded|account is in good standing/,
      // Its limit of tokens a minute has the code `insufficient_quota`.
      "rate-limit": /allocated quota exceeded, please increase|#token-limit/,
    },
    usage: { cacheWriteTokens: "details.cache_creation_input_tokens" },
  },
  minimax: {
    // Its Anthropic endpoint has the code only in the message.
    words: {
      "context-length": /context window exceeds limit/,
      "content-filter": /put new_sensitive/,
      quota: /usage limit exceeded/,
      "invalid-request": /invalid params/,
    },
    ownCodes: {
      "content-filter": [1026, 1027],
      quota: [1008, 2056],
      "rate-limit": [1002, 1039, 1041, 2045],
      auth: [1004, 2049],
      "invalid-request": [1042],
      server: [1000, 1001, 1013, 1024, 1033],
    },
    form: ["base_resp.status_code", "number"],
  },
  perplexity: { usage: { reasoningTokens: "reasoning_tokens" } },
  cohere: {
    words: { "context-length": /too many tokens|total number of tokens .{0,40}cannot exceed/, quota: /calls \/ month/ },
  },
  huggingface: {
    words: {
      "context-length": /`inputs` (tokens \+ `max_new_tokens` must be|must have less than)/,
      quota: /monthly included credits/,
    },
  },
  ollama: { words: { "context-length": /longer than the context length/, quota: /reached your \w+ usage limit/ } },
  llamacpp: {
    codes: { "context-length": /exceed_context_size/ },
    // It gives 500 for a request that can never work.
    words: { "context-length": /context size has been exceeded/, "invalid-request": /input is not supported/ },
  },
  vllm: {
    // With no output limit it takes what the prompt leaves, and refuses that if it is negative.
    words: { "context-length": /longer than the maximum model length|max_tokens must be at least 1, got -/ },
  },
  lmstudio: {
    words: { "context-length": /greater than the context length|context (the )?overflows|reached context length/ },
  },
  copilot: {
    codes: { "context-length": /max_prompt_tokens_exceeded|tokens_limit_reached/ },
    words: { "context-length": /prompt token count of \d+ exceeds/ },
  },
};

/** The codes and words that many hosts share. */
export const COMMON_DIALECT: HostDialect = {
  codes: {
    quota: /quota_?exceeded|payment_required|insufficient_(balance|credit|funds|user_quota)/,
    overloaded: /overloaded|unavailable/,
    "rate-limit": /rate_?limit|too_?many_?requests/,
    auth: /api_?key|authenticat|unauthorized|permission|forbidden/,
    "not-found": /not_?found/,
    server: /server_?error|internal|timeout|network_error/,
  },
  words: {
    "context-length":
      /exceed(s|ed)? (the |this )?(model'?s? |available )?(max(imum)? )?context|context[ _](length|window)[ _]exceeded|exceed max message tokens/,
    quota: /insufficient (account )?(balance|credits?|funds)|(tokens|requests) per day/,
    auth: /invalid api key|api key is invalid/,
    "not-found": /model not found/,
    overloaded: /overloaded/,
  },
};
