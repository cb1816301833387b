// Fits limits, sampling and reasoning to the host. Each function reports what it changes.
import type { Effort } from "../../model/host-profile.js";
import type { ModelRequest } from "../../model/request.js";
import type { TurnContext } from "./context.js";

type Settings = Omit<ModelRequest, "turns" | "tools" | "output">;

export interface Sampling {
  maxOutputTokens: number | undefined;
  temperature: number | undefined;
  topP: number | undefined;
  topK: number | undefined;
  stop: string[] | undefined;
  seed: number | undefined;
}

/** Reasoning in the target's terms. With `isOn`, it has at most the level and the budget that the host takes. */
export interface ReasoningSetting {
  isOn: boolean;
  effort?: Exclude<Effort, "none">;
  budgetTokens?: number;
  summary?: boolean;
}

export const EFFORTS: readonly Effort[] = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];
export const BUDGETS = { minimal: 1024, low: 2048, medium: 8192, high: 16384, xhigh: 24576, max: 32768 };
type Level = keyof typeof BUDGETS;
const COMMON_LEVELS: readonly Effort[] = ["low", "medium", "high"];

function within(value: number, least: number, greatest: number, name: string, context: TurnContext): number {
  const fitting = Math.min(Math.max(value, least), greatest);
  if (fitting !== value)
    context.report("rewritten", "setting", `${name} ${value} is out of the target's range, and became ${fitting}`);
  return fitting;
}

function dropped(name: string, why: string, context: TurnContext): undefined {
  context.report("dropped", "setting", `${name} is not sent: ${why}`);
}

function fitStops(stop: readonly string[] | undefined, context: TurnContext): string[] | undefined {
  if (!stop) return undefined;
  const { blankStops, maxStops } = context.host;
  const kept = stop.filter((text) => (blankStops ? text : text.trim()) !== "").slice(0, maxStops);
  if (kept.length < stop.length) {
    context.report("dropped", "setting", `The target takes ${kept.length} of the ${stop.length} stop sequences`);
  }
  return kept.length > 0 ? kept : undefined;
}

/** Whether the model will reason under this setting. */
export function willReason(setting: ReasoningSetting | undefined, { host }: TurnContext): boolean {
  return setting ? setting.isOn : host.reasons === "by-default" || host.reasons === "always";
}

export function fitSampling(request: Settings, isReasoning: boolean, context: TurnContext): Sampling {
  const { host } = context;
  const isFixed = host.sampling === "never" || (host.sampling === "unless-reasoning" && isReasoning);
  const fit = (name: string, value: number | undefined, least: number, greatest: number): number | undefined => {
    if (value === undefined) return undefined;
    return greatest === 0
      ? dropped(name, "the target has no such setting", context)
      : within(value, least, greatest, name, context);
  };
  // 1 is the default, which a model with fixed sampling takes unless its host refuses the member itself.
  const sample = (name: string, value: number | undefined, greatest: number): number | undefined => {
    if (value === undefined || !isFixed || (value === 1 && name !== "topK" && !host.streamsOnly))
      return fit(name, value, 0, greatest);
    return dropped(
      name,
      host.sampling === "never" ? "the model takes no sampling settings" : "the model takes none while it reasons",
      context,
    );
  };
  const temperature = sample("temperature", request.temperature, host.maxTemperature);
  let topP = sample("topP", request.topP, host.maxTopP);
  if (topP !== undefined && temperature !== undefined && !host.temperatureWithTopP) {
    topP = dropped("topP", "the model takes it or temperature, not both", context);
  }
  return {
    maxOutputTokens: fit("maxOutputTokens", request.maxOutputTokens, host.minOutputTokens, host.maxOutputTokens),
    temperature,
    topP,
    topK: sample("topK", request.topK, host.maxTopK),
    stop: fitStops(request.stop, context),
    seed:
      request.seed !== undefined && host.seedField === "none"
        ? dropped("seed", "the target has no such setting", context)
        : request.seed,
  };
}

/** The level in `levels` that is nearest, or the lower of two that are as near. */
function nearest(effort: Effort, levels: readonly Effort[]): Level {
  const distance = (level: Effort): number => Math.abs(EFFORTS.indexOf(level) - EFFORTS.indexOf(effort));
  return levels.reduce((best, level) => (distance(level) < distance(best) ? level : best)) as Level;
}

function levelFor(budget: number): Level {
  return budget <= 4096 ? "low" : budget <= 12288 ? "medium" : "high";
}

/** `mustStop` says why the request cannot have reasoning, if it cannot. */
export function fitReasoning(
  { reasoning, native }: Settings,
  context: TurnContext,
  mustStop?: string,
): ReasoningSetting | undefined {
  const { host, scope } = context;
  const isStopped = reasoning?.effort === "none";
  if (host.reasons === "never")
    return reasoning && !isStopped ? dropped("reasoning", "the model has no such setting", context) : undefined;
  if (mustStop && !isStopped && host.reasons !== "always" && (reasoning || host.reasons === "by-default")) {
    context.report("rewritten", "setting", `reasoning is switched off: ${mustStop}`);
    return { isOn: false };
  }
  if (!reasoning) return undefined;
  if (isStopped && host.reasons !== "always") return { isOn: false };

  // A client on the target's own wire is taken to know the levels of a host that the table does not.
  const levels = host.efforts !== "unknown" ? host.efforts : native?.wire === scope.wire ? EFFORTS : COMMON_LEVELS;
  const range = host.budgetTokens;
  const { effort: wanted, budgetTokens: budget, summary } = reasoning;
  const setting: ReasoningSetting = { isOn: true, summary };
  if (budget !== undefined && range && !isStopped) {
    setting.budgetTokens = within(budget, range[0], range[1], "reasoning.budgetTokens", context);
  }
  const level = wanted ?? (budget !== undefined && !range ? levelFor(budget) : undefined);
  if (level === undefined) return setting;
  if (levels.length > 0)
    setting.effort = nearest(
      level,
      levels.filter((each) => each !== "none"),
    );
  else if (range)
    setting.budgetTokens ??= Math.min(Math.max(level === "none" ? 0 : BUDGETS[level], range[0]), range[1]);
  if (wanted === undefined || setting.effort !== wanted || (budget !== undefined && !range)) {
    const result =
      setting.effort ?? (setting.budgetTokens ? `a budget of ${setting.budgetTokens}` : "the model's own level");
    context.report(
      "rewritten",
      "setting",
      `The reasoning ${budget !== undefined && !range ? `budget ${budget}` : `effort ${wanted}`} became ${result}`,
    );
  }
  return setting;
}
