import type { JsonValue } from "../util/json.js";

/** Input includes both cache counters, and output includes reasoning. */
export interface Usage {
  inputTokens: number;
  outputTokens: number;
  totalTokens: number;
  cachedInputTokens: number;
  cacheWriteTokens: number;
  reasoningTokens: number;
  /** The share of `cacheWriteTokens` that is billed at the one-hour price. Absent if none is. */
  cacheWrite1hTokens?: number;
  /** rig's count of tokens in tool-use prompts. Only `deserialize` sets it, and only if it is not zero. */
  toolUsePromptTokens?: number;
  /** Billed work that the counters above leave out, such as compaction or an advisor. Absent if there was none. */
  extraPasses?: (Usage & { kind: string; model?: string })[];
}

/**
 * `stop` becomes `tool-calls` when a call was delivered. A word of no known meaning, such as `pause_turn`, is `other`.
 */
export type FinishReason = "stop" | "length" | "tool-calls" | "content-filter" | "other";

export interface StreamFinal {
  provider: string;
  /** Zeros when the provider reported none. */
  usage: Usage;
  finishReason?: FinishReason;
  /** The provider's own word. */
  nativeFinishReason?: string;
  model?: string;
  messageId?: string;
  responseId?: string;
  /** The provider's id for the request, which its support asks for. */
  providerRequestId?: string;
  /** The provider's own terminal record. That of Responses is without its `output`. */
  raw?: JsonValue;
}

/**
 * The usage after a further report. Gateways send zeros for what they have not counted, so a report whose input or
 * output comes to zero leaves that side as it was.
 */
export function updatedUsage(earlier: Usage | undefined, report: Usage): Usage {
  const keepsInput = report.inputTokens === 0 && earlier?.inputTokens;
  const keepsOutput = report.outputTokens === 0 && earlier?.outputTokens;
  if (!earlier || !(keepsInput || keepsOutput)) return report;
  const { outputTokens, reasoningTokens } = keepsOutput ? earlier : report;
  const usage = usageOf(keepsInput ? earlier : report);
  usage.outputTokens = outputTokens;
  usage.reasoningTokens = reasoningTokens;
  usage.totalTokens = usage.inputTokens + outputTokens;
  if (report.extraPasses) usage.extraPasses = report.extraPasses;
  else if (usage.extraPasses) delete usage.extraPasses;
  return usage;
}

/** Required counters default to zero and the total to input plus output. Optional members that are empty are left out. */
export function usageOf(counts: Partial<Usage>): Usage {
  const {
    inputTokens = 0,
    outputTokens = 0,
    cachedInputTokens = 0,
    cacheWriteTokens = 0,
    reasoningTokens = 0,
  } = counts;
  const totalTokens = counts.totalTokens || inputTokens + outputTokens;
  const usage: Usage = { inputTokens, outputTokens, totalTokens, cachedInputTokens, cacheWriteTokens, reasoningTokens };
  if (counts.cacheWrite1hTokens) usage.cacheWrite1hTokens = counts.cacheWrite1hTokens;
  if (counts.toolUsePromptTokens) usage.toolUsePromptTokens = counts.toolUsePromptTokens;
  if (counts.extraPasses?.length) usage.extraPasses = counts.extraPasses;
  return usage;
}
