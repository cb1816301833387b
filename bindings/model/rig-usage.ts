import { compact, type Field, isObject, type JsonObject } from "../util/json.js";
import type { Usage } from "./final.js";
import { members, mismatch } from "./rig-fields.js";

/** rig's counters are `u64`. */
const COUNT_LIMIT = 2 ** 64;

function isCount(field: Field): field is number {
  return typeof field === "number" && field >= 0 && field < COUNT_LIMIT;
}

const wholeCount = (count: number | undefined): number => (isCount(count) ? Math.round(count) : 0);

export function writeUsage(usage: Usage): JsonObject {
  const written: JsonObject = {
    input_tokens: wholeCount(usage.inputTokens),
    output_tokens: wholeCount(usage.outputTokens),
    total_tokens: wholeCount(usage.totalTokens),
    cached_input_tokens: wholeCount(usage.cachedInputTokens),
    cache_creation_input_tokens: wholeCount(usage.cacheWriteTokens),
    tool_use_prompt_tokens: wholeCount(usage.toolUsePromptTokens),
    reasoning_tokens: wholeCount(usage.reasoningTokens),
  };
  if (usage.cacheWrite1hTokens) written.cache_creation_1h_input_tokens = wholeCount(usage.cacheWrite1hTokens);
  if (usage.extraPasses?.length) {
    written.extra_passes = usage.extraPasses.map(({ kind, model, ...counts }) => ({
      kind,
      ...(model && { model }),
      ...writeUsage(counts),
    }));
  }
  return written;
}

/**
 * deltafold 0.1.0 wrote a provider's fractional count as it came, and what it wrote must still open. Its records have
 * `"tool_use_prompt_tokens":0` after `reasoning_tokens`, also once a store has sorted the keys. rig's order is the reverse.
 */
function mayHoldFractions(usage: JsonObject): boolean {
  const keys = Object.keys(usage);
  return (
    usage.tool_use_prompt_tokens === 0 && keys.indexOf("tool_use_prompt_tokens") > keys.indexOf("reasoning_tokens")
  );
}

function readCounters(usage: JsonObject, read: (field: Field) => number): Usage {
  const { tool_use_prompt_tokens: toolUse = 0, cache_creation_1h_input_tokens: forAnHour } = usage;
  return compact({
    inputTokens: read(usage.input_tokens),
    outputTokens: read(usage.output_tokens),
    totalTokens: read(usage.total_tokens),
    cachedInputTokens: read(usage.cached_input_tokens),
    cacheWriteTokens: read(usage.cache_creation_input_tokens),
    reasoningTokens: read(usage.reasoning_tokens),
    toolUsePromptTokens: read(toolUse) || undefined,
    cacheWrite1hTokens: (isCount(forAnHour) && forAnHour) || undefined,
  });
}

export function readUsage(field: Field): Usage {
  const given = members(field);
  const usage = readCounters(given, (count) =>
    isCount(count) && (Number.isInteger(count) || mayHoldFractions(given)) ? count : mismatch(),
  );
  // rig ignores this member, so nothing in it can rule the event out.
  const passes = (Array.isArray(given.extra_passes) ? given.extra_passes : []).filter(isObject).map((pass) =>
    compact({
      ...readCounters(pass, (count) => (isCount(count) ? count : 0)),
      kind: typeof pass.kind === "string" ? pass.kind : "",
      model: typeof pass.model === "string" ? pass.model : undefined,
    }),
  );
  return passes.length > 0 ? { ...usage, extraPasses: passes } : usage;
}
