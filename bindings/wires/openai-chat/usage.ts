import { count, object } from "../../codec/fields.js";
import { type Usage, usageOf } from "../../model/final.js";
import type { JsonObject } from "../../util/json.js";

export function chatUsage(native: JsonObject): Usage {
  const promptDetails = object(native.prompt_tokens_details);
  const prompt = count(native.prompt_tokens);
  const completion = count(native.completion_tokens);
  // Some hosts count reasoning, or audio input, only in the total.
  const excess = Math.max(0, count(native.total_tokens) - prompt - completion);
  const audio = excess === promptDetails.audio_tokens ? excess : 0;
  return usageOf({
    inputTokens: prompt + audio,
    outputTokens: completion + excess - audio,
    cachedInputTokens:
      count(promptDetails.cached_tokens) || count(native.prompt_cache_hit_tokens) || count(native.num_cached_tokens),
    cacheWriteTokens: count(promptDetails.cache_write_tokens),
    reasoningTokens: count(object(native.completion_tokens_details).reasoning_tokens) || count(native.reasoning_tokens),
  });
}
