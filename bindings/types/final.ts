import type { JsonValue } from "./json.js";

/** Input includes both cache counters, and output includes reasoning. */
export interface Usage {
  inputTokens: number;
  outputTokens: number;
  totalTokens: number;
  cachedInputTokens: number;
  cacheWriteTokens: number;
  reasoningTokens: number;
}

export type FinishReason = "stop" | "length" | "tool-calls" | "content-filter" | "other";

export interface StreamFinal {
  provider: string;
  /** Zeros when the provider reported none. */
  usage: Usage;
  finishReason?: FinishReason;
  nativeFinishReason?: string;
  model?: string;
  messageId?: string;
  responseId?: string;
  providerRequestId?: string;
  /** The provider's own terminal record. */
  raw?: JsonValue;
}

/** Counters left out are zero, and the total defaults to input plus output. */
export function usageOf(counts: Partial<Usage>): Usage {
  const {
    inputTokens = 0,
    outputTokens = 0,
    cachedInputTokens = 0,
    cacheWriteTokens = 0,
    reasoningTokens = 0,
  } = counts;
  const totalTokens = counts.totalTokens || inputTokens + outputTokens;
  return { inputTokens, outputTokens, totalTokens, cachedInputTokens, cacheWriteTokens, reasoningTokens };
}
