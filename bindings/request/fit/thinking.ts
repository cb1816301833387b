// Fits the settings for reasoning to the levels and budgets that the model has.
import { EFFORTS } from "../../codec/request/body-reader.js";
import type { Thinking } from "../../codec/request/neutral.js";
import { LEVELS } from "../../hosts/profile.js";
import type { Effort } from "../../model/host-profile.js";
import type { Context } from "./context.js";
import { dropSetting, within } from "./sampling.js";

export const BUDGETS = { none: 0, minimal: 1024, low: 2048, medium: 8192, high: 16384, xhigh: 24576, max: 32768 };
const OFF: Thinking = { effort: "none" };

/** Whether the model will reason under this setting. */
export function willReason(thinking: Thinking | undefined, { profile }: Context): boolean {
  return thinking ? thinking.effort !== "none" : profile.reasons === "by-default" || profile.reasons === "always";
}

/** A client on the target's own wire is taken to know the levels of a host that the tables do not. */
export function levelsOf({ profile, fitting }: Context): readonly Effort[] {
  return profile.efforts !== "unknown" ? profile.efforts : fitting.isAtHome ? EFFORTS : LEVELS;
}

/** The level that is nearest, or the lower of two that are as near. */
export function nearest(effort: Effort, levels: readonly Effort[]): Effort | undefined {
  const distance = (level: Effort): number => Math.abs(EFFORTS.indexOf(level) - EFFORTS.indexOf(effort));
  let best: Effort | undefined;
  for (const level of EFFORTS)
    if (level !== "none" && levels.includes(level) && (!best || distance(level) < distance(best))) best = level;
  return best;
}

function levelFor(budget: number): Effort {
  return budget <= 4096 ? "low" : budget <= 12288 ? "medium" : "high";
}

/** `mustStop` says why the request cannot have reasoning, if it cannot. */
export function fitThinking(
  given: Thinking | undefined,
  mustStop: string | undefined,
  context: Context,
): Thinking | undefined {
  const { reasons, budgetTokens: range, effortWithBudget } = context.profile;
  const isStopped = given?.effort === "none";
  if (reasons === "never") {
    return given && (!isStopped || context.keepsSources)
      ? dropSetting("reasoning", "the model has no such setting", context)
      : undefined;
  }
  if (mustStop && !isStopped && reasons !== "always" && (given || reasons === "by-default")) {
    context.report("rewritten", "setting", `reasoning is switched off: ${mustStop}`);
    return OFF;
  }
  if (!given || (isStopped && reasons !== "always")) return given;

  const { effort: wanted, budgetTokens: budget, summary } = given;
  const level = wanted ?? (budget !== undefined && !range ? levelFor(budget) : undefined);
  const effort = level && nearest(level, levelsOf(context));
  let budgetTokens =
    budget !== undefined && range && !isStopped
      ? within(budget, range[0], range[1], "reasoning.budgetTokens", context)
      : undefined;
  if (level && !effort && range) budgetTokens ??= Math.min(Math.max(BUDGETS[level], range[0]), range[1]);
  if (level && (effort !== wanted || (budget !== undefined && !range))) {
    const result = effort ?? (budgetTokens ? `a budget of ${budgetTokens}` : "the model's own level");
    context.report(
      "rewritten",
      "setting",
      `The reasoning ${budget !== undefined && !range ? `budget ${budget}` : `effort ${wanted}`} became ${result}`,
    );
  }
  const hasBoth = effort && !effortWithBudget && (budgetTokens !== undefined || given.isDynamic);
  if (hasBoth) budgetTokens = dropSetting("reasoning.budgetTokens", "the model takes it or a level, not both", context);
  // A model that has only budgets must be given one, if only to choose it itself.
  const needsBudget = !effortWithBudget && !context.keepsSources && levelsOf(context).length === 0;
  return {
    effort,
    budgetTokens,
    summary,
    isDynamic: !effort && budgetTokens === undefined && (given.isDynamic === true || needsBudget),
  };
}
