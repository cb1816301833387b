import type { Usage } from "../model/final.js";
import type { JsonObject } from "../util/json.js";
import { object, tokens } from "./fields.js";

/** Servers mix the names of Chat and Responses, so each wire takes the other's where its own are absent or 0. */
export function openaiUsage(native: JsonObject, own: "chat" | "responses", earlier?: Usage): Usage {
  const either = (chat: JsonObject[string] | undefined, responses: typeof chat): typeof chat =>
    own === "chat" ? chat || responses : responses || chat;
  const inputDetails = object(either(native.prompt_tokens_details, native.input_tokens_details));
  const outputDetails = object(either(native.completion_tokens_details, native.output_tokens_details));
  let inputTokens = tokens(either(native.prompt_tokens, native.input_tokens));
  let outputTokens = tokens(either(native.completion_tokens, native.output_tokens));
  let totalTokens = tokens(native.total_tokens);
  if (own === "chat") {
    // A report without input, `{"completion_tokens":8,"total_tokens":28}`, may still have it in its total.
    if (inputTokens === 0 && earlier) totalTokens -= earlier.inputTokens;
    // Some hosts count reasoning, or audio input, only in the total.
    const excess = Math.max(0, totalTokens - inputTokens - outputTokens);
    if (excess === tokens(inputDetails.audio_tokens)) inputTokens += excess;
    else outputTokens += excess;
    totalTokens = inputTokens + outputTokens;
  }
  return {
    inputTokens,
    outputTokens,
    totalTokens,
    cachedInputTokens:
      tokens(inputDetails.cached_tokens) || tokens(native.prompt_cache_hit_tokens) || tokens(native.num_cached_tokens),
    cacheWriteTokens: tokens(inputDetails.cache_write_tokens),
    reasoningTokens: tokens(outputDetails.reasoning_tokens) || tokens(native.reasoning_tokens),
  };
}
