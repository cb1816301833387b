import { list, object, string, tokens } from "../../codec/fields.js";
import { type Usage, usageOf } from "../../model/final.js";
import type { JsonObject, JsonValue } from "../../util/json.js";

type ExtraPass = NonNullable<Usage["extraPasses"]>[number];

/**
 * One report's counts, with the input's read from `input`. `input_tokens` leaves out both cache counters. A count that
 * is absent stays as in `earlier`.
 */
function countsOf(native: JsonObject, earlier: Usage, input = native, extraPasses?: ExtraPass[]): Usage {
  const stated = (value: JsonValue | undefined, old = 0): number =>
    value === undefined || value === null ? old : tokens(value);
  const uncached = stated(
    input.input_tokens,
    earlier.inputTokens - earlier.cachedInputTokens - earlier.cacheWriteTokens,
  );
  const cachedInputTokens = stated(input.cache_read_input_tokens, earlier.cachedInputTokens);
  const cacheWriteTokens = stated(input.cache_creation_input_tokens, earlier.cacheWriteTokens);
  const forAnHour = stated(object(input.cache_creation).ephemeral_1h_input_tokens, earlier.cacheWrite1hTokens);
  return usageOf({
    inputTokens: uncached + cachedInputTokens + cacheWriteTokens,
    outputTokens: stated(native.output_tokens, earlier.outputTokens),
    cachedInputTokens,
    cacheWriteTokens,
    cacheWrite1hTokens: Math.min(forAnHour, cacheWriteTokens),
    reasoningTokens: stated(object(native.output_tokens_details).thinking_tokens, earlier.reasoningTokens),
    extraPasses,
  });
}

/**
 * The top-level counts cover only the passes that wrote the answer. After a fallback those are the fallback model's,
 * and the first model's pass is billed too if it had begun to answer.
 */
function extraPassesOf(iterations: JsonValue): ExtraPass[] {
  const passes = list(iterations).map((entry): ExtraPass => {
    const native = object(entry);
    const pass = countsOf(native, usageOf({})) as ExtraPass;
    pass.kind = string(native.type);
    if (string(native.model)) pass.model = string(native.model);
    return pass;
  });
  const fellBack = passes.some(({ kind }) => kind === "fallback_message");
  return passes.filter(({ kind, outputTokens }) =>
    kind === "message" ? fellBack && outputTokens > 0 : kind !== "fallback_message",
  );
}

/** The usage after a further report. Counts are cumulative, and a report may leave some out. */
export function overlayUsage(earlier: Usage | undefined, native: JsonObject): Usage {
  const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens } = native;
  // Gateways end with `{"input_tokens":0,"output_tokens":8}` when they have not counted the input.
  const countsInput = tokens(input_tokens) + tokens(cache_read_input_tokens) + tokens(cache_creation_input_tokens) > 0;
  const extraPasses = Array.isArray(native.iterations) ? extraPassesOf(native.iterations) : earlier?.extraPasses;
  return countsOf(native, earlier ?? usageOf({}), countsInput ? native : {}, extraPasses);
}
