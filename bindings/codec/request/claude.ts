// Claude's rules on thinking, which hold on the Anthropic wire and on Bedrock alike.
import type { Effort } from "../../model/host-profile.js";
import type { Draft } from "./draft.js";
import { BUDGETS, fitReasoning, fitSampling, type Sampling, willReason } from "./settings.js";

export type Thinking =
  | { type: "enabled"; budget_tokens: number }
  | { type: "adaptive"; display?: "summarized" | "omitted" }
  | { type: "disabled" };

export interface ClaudeSettings extends Sampling {
  maxOutputTokens: number;
  thinking: Thinking | undefined;
  effort: Exclude<Effort, "none" | "minimal"> | undefined;
}

/** What the rules need to know of a message. */
export interface MessageOutline {
  role: string;
  hasResults: boolean;
  opensWithThinking: boolean;
}

const MIN_BUDGET = 1024;
/** The vendor's SDK refuses to wait for a whole answer of more than about 21,000 tokens. */
const DEFAULT_LIMITS = { streamed: 32000, whole: 16000 };

/** Whether the model is in the middle of a tool loop whose first step has no thinking, as after a failover. */
export function isUnthinkingLoop<Message>(
  messages: readonly Message[],
  outline: (message: Message) => MessageOutline,
): boolean {
  let first: MessageOutline | undefined;
  // Neighbouring user messages count as one, so text beside results does not end the loop.
  let userHasResults: boolean | undefined;
  for (let index = messages.length - 1; index >= 0; index--) {
    const message = outline(messages[index] as Message);
    if (message.role === "user") userHasResults ||= message.hasResults;
    if (message.role !== "assistant") continue;
    if (userHasResults === false) break;
    if (userHasResults === undefined && !first) return false;
    first = message;
    userHasResults = undefined;
  }
  return first !== undefined && !first.opensWithThinking;
}

export function claudeSettings(draft: Draft, forcesTool: boolean, isInUnthinkingLoop: () => boolean): ClaudeSettings {
  const { request, context, host } = draft;
  const wanted = request.reasoning;
  const limit = Math.min(
    request.maxOutputTokens ?? DEFAULT_LIMITS[draft.stream ? "streamed" : "whole"],
    host.maxOutputTokens,
  );
  let obstacle: string | undefined;
  if (wanted && (wanted.budgetTokens !== undefined || !host.adaptiveThinking)) {
    if (forcesTool) obstacle = "a thinking budget cannot join a forced tool choice";
    else if (limit <= MIN_BUDGET) obstacle = `a thinking budget needs maxOutputTokens above ${MIN_BUDGET}`;
    else if (isInUnthinkingLoop()) obstacle = "a thinking budget needs the open tool turn to begin with thinking";
  }
  const reasoning = fitReasoning(request, context, host.adaptiveThinking ? undefined : obstacle);
  let thinking: Thinking | undefined = reasoning && { type: "disabled" };
  if (reasoning?.isOn && host.adaptiveThinking && (obstacle || reasoning.budgetTokens === undefined)) {
    if (reasoning.budgetTokens !== undefined)
      context.report("rewritten", "setting", `reasoning is adaptive: ${obstacle}`);
    // Only models that take no budget hide their thinking unless asked.
    const display =
      reasoning.summary === false ? "omitted" : reasoning.summary && !host.budgetTokens ? "summarized" : undefined;
    thinking = display ? { type: "adaptive", display } : { type: "adaptive" };
  } else if (reasoning?.isOn) {
    const asked = reasoning.budgetTokens ?? BUDGETS[reasoning.effort ?? "medium"];
    const budget = asked < limit ? asked : Math.max(MIN_BUDGET, limit >> 1);
    if (budget !== reasoning.budgetTokens) {
      context.report(
        "rewritten",
        "setting",
        `The reasoning budget is ${budget}: the model needs one below maxOutputTokens`,
      );
    }
    thinking = { type: "enabled", budget_tokens: budget };
  }
  if (request.maxOutputTokens === undefined) context.report("filled", "setting", `maxOutputTokens is ${limit}`);
  const level = host.efforts === "unknown" && thinking?.type !== "adaptive" ? undefined : reasoning?.effort;
  const sampling = fitSampling(request, willReason(reasoning, context), context);
  return {
    ...sampling,
    maxOutputTokens: sampling.maxOutputTokens ?? limit,
    thinking,
    effort: level === "minimal" ? "low" : level,
  };
}
