// Claude's rules on thinking, which hold on the Anthropic wire and on Bedrock alike.
import type { Message, NeutralRequest, Thinking } from "../../codec/request/neutral.js";
import type { Effort } from "../../model/host-profile.js";
import type { Context } from "./context.js";
import { dropSetting } from "./sampling.js";
import { BUDGETS, fitThinking, levelsOf, nearest } from "./thinking.js";

const MIN_BUDGET = 1024;
/** The vendor's SDK refuses to wait for a whole answer of more than about 21,000 tokens. */
const DEFAULT_LIMITS = { streamed: 32000, whole: 16000 };

/** Whether the model is in the middle of a tool loop whose first step has no thinking, as after a failover. */
function isUnthinkingLoop(messages: readonly Message[]): boolean {
  let first: Message | undefined;
  // Neighbouring user messages count as one, so text beside results does not end the loop.
  let userHasResults: boolean | undefined;
  for (let index = messages.length - 1; index >= 0; index--) {
    const message = messages[index] as Message;
    if (message.role === "user" || message.role === "tool")
      userHasResults ||= message.parts.some(({ type }) => type === "result");
    if (message.role !== "assistant") continue;
    if (userHasResults === false) break;
    if (userHasResults === undefined && !first) return false;
    first = message;
    userHasResults = undefined;
  }
  const opening = first?.parts[0];
  return (
    opening !== undefined && opening.type !== "reasoning" && !(opening.type === "item" && opening.kind === "compaction")
  );
}

/** Claude requires a limit. */
export function claudeLimit({ sampling, stream }: NeutralRequest, { profile }: Context): number {
  return Math.min(sampling.maxOutputTokens ?? DEFAULT_LIMITS[stream ? "streamed" : "whole"], profile.maxOutputTokens);
}

function budgetObstacle(forcesCall: boolean, limit: number, messages: readonly Message[]): string | undefined {
  if (forcesCall) return "a thinking budget cannot join a forced tool choice";
  if (limit <= MIN_BUDGET) return `a thinking budget needs maxOutputTokens above ${MIN_BUDGET}`;
  return isUnthinkingLoop(messages) ? "a thinking budget needs the open tool turn to begin with thinking" : undefined;
}

/** An effort that does not switch thinking on. */
export function fitClaudeEffort(given: Effort | undefined, context: Context): Effort | undefined {
  if (!given) return undefined;
  const levels = levelsOf(context).filter((level) => level !== "minimal");
  const effort = nearest(given, levels);
  if (!effort) return dropSetting("The effort", "the model has no such setting", context);
  if (effort !== given) context.report("rewritten", "setting", `The effort ${given} became ${effort}`);
  return effort;
}

/** Thinking with a budget is `enabled`, and without one `adaptive`. */
export function fitClaudeThinking(
  request: NeutralRequest,
  forcesCall: boolean,
  messages: readonly Message[],
  context: Context,
): Thinking | undefined {
  const { profile, keepsSources } = context;
  const { reasoning: wanted } = request;
  const limit = claudeLimit(request, context);
  const hasBudget =
    wanted && wanted.effort !== "none" && (wanted.budgetTokens !== undefined || !profile.adaptiveThinking);
  const obstacle = hasBudget && profile.budgetExcludes ? budgetObstacle(forcesCall, limit, messages) : undefined;
  const thinking = fitThinking(wanted, profile.adaptiveThinking ? undefined : obstacle, context);
  if (!thinking || thinking.effort === "none") return thinking;
  const effort = thinking.effort === "minimal" && !keepsSources ? "low" : thinking.effort;
  if (profile.adaptiveThinking && (obstacle || thinking.budgetTokens === undefined)) {
    if (thinking.budgetTokens !== undefined)
      context.report("rewritten", "setting", `reasoning is adaptive: ${obstacle}`);
    // Only models that take no budget hide their thinking unless asked.
    const isImplied = thinking.summary && profile.budgetTokens && !(keepsSources && wanted?.budgetTokens === undefined);
    return { effort, summary: isImplied ? undefined : thinking.summary };
  }
  const asked = thinking.budgetTokens ?? BUDGETS[effort ?? "medium"];
  const budgetTokens = asked < limit || !profile.budgetExcludes ? asked : Math.max(MIN_BUDGET, limit >> 1);
  if (budgetTokens !== thinking.budgetTokens) {
    context.report(
      "rewritten",
      "setting",
      `The reasoning budget is ${budgetTokens}: the model needs one below maxOutputTokens`,
    );
  }
  return { effort: profile.efforts === "unknown" && !keepsSources ? undefined : effort, budgetTokens };
}
