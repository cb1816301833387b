import type { Sampling } from "../../codec/request/neutral.js";
import type { Context } from "./context.js";

export function within(value: number, least: number, greatest: number, name: string, context: Context): number {
  const fitting = Math.min(Math.max(value, least), greatest);
  if (fitting !== value)
    context.report("rewritten", "setting", `${name} ${value} is out of the target's range, and became ${fitting}`);
  return fitting;
}

export function dropSetting(name: string, why: string, context: Context): undefined {
  return context.report("dropped", "setting", `${name} is not sent: ${why}`);
}

function fitNumber(
  name: string,
  value: number | undefined,
  least: number,
  greatest: number,
  context: Context,
): number | undefined {
  if (value === undefined) return undefined;
  return greatest === 0
    ? dropSetting(name, "the target has no such setting", context)
    : within(value, least, greatest, name, context);
}

function fitStops(stop: readonly string[] | undefined, context: Context): readonly string[] | undefined {
  if (!stop) return undefined;
  const { blankStops, maxStops } = context.profile;
  const kept = stop.filter((text) => (blankStops ? text : text.trim()) !== "").slice(0, maxStops);
  if (kept.length === stop.length && context.keepsSources) return stop;
  if (kept.length < stop.length)
    context.report("dropped", "setting", `The target takes ${kept.length} of the ${stop.length} stop sequences`);
  return kept.length > 0 ? kept : undefined;
}

/** A seed out of range wraps around, so that different seeds stay different. */
function fitSeed(seed: number | undefined, context: Context): number | undefined {
  if (seed === undefined) return undefined;
  const { seedField, seeds } = context.profile;
  if (seedField === "none") return dropSetting("seed", "the target has no such setting", context);
  if (seed >= seeds[0] && seed <= seeds[1]) {
    if (!Number.isSafeInteger(seed) && !context.keepsSources)
      context.report("rewritten", "setting", `The seed is rounded to ${seed}`);
    return seed;
  }
  const wrapped = Math.abs(seed) % (Math.min(seeds[1], Number.MAX_SAFE_INTEGER) + 1);
  context.report("rewritten", "setting", `seed ${seed} is out of the target's range, and became ${wrapped}`);
  return wrapped;
}

export function fitSampling(given: Sampling, isReasoning: boolean, context: Context): Sampling {
  const { profile, keepsSources } = context;
  const isFixed = profile.sampling === "never" || (profile.sampling === "unless-reasoning" && isReasoning);
  const sample = (name: string, value: number | undefined, least: number, greatest: number): number | undefined => {
    // 1 is the default, which a model with fixed sampling takes unless its host refuses the member itself.
    if (value === undefined || !isFixed || (value === 1 && name !== "topK" && !profile.streamsOnly)) {
      return fitNumber(name, value, least, greatest, context);
    }
    return dropSetting(
      name,
      profile.sampling === "never" ? "the model takes no sampling settings" : "the model takes none while it reasons",
      context,
    );
  };
  const temperature = sample("temperature", given.temperature, 0, profile.maxTemperature);
  let topP = sample("topP", given.topP, profile.minTopP, profile.maxTopP);
  if (topP !== undefined && temperature !== undefined && !profile.temperatureWithTopP) {
    topP = dropSetting("topP", "the model takes it or temperature, not both", context);
  }
  return {
    maxOutputTokens: fitNumber(
      "maxOutputTokens",
      given.maxOutputTokens,
      profile.minOutputTokens,
      profile.maxOutputTokens,
      context,
    ),
    temperature,
    topP,
    // Some hosts read -1 as "all".
    topK: sample("topK", given.topK, keepsSources ? -1 : 0, profile.maxTopK),
    stop: fitStops(given.stop, context),
    seed: fitSeed(given.seed, context),
  };
}
