// Claude's settings for thinking, which Anthropic's wire and Bedrock spell alike.
import type { Effort } from "../../model/host-profile.js";
import type { NeutralRequest, Thinking } from "./neutral.js";

export type ClaudeThinking =
  | { type: "enabled"; budget_tokens: number }
  | { type: "adaptive"; display?: "summarized" | "omitted" }
  | { type: "disabled" };
export type ClaudeEffort = Exclude<Effort, "none" | "minimal">;

export function claudeThinking({ effort, budgetTokens, summary }: Thinking): ClaudeThinking {
  if (effort === "none") return { type: "disabled" };
  if (budgetTokens !== undefined) return { type: "enabled", budget_tokens: budgetTokens };
  return summary === undefined
    ? { type: "adaptive" }
    : { type: "adaptive", display: summary ? "summarized" : "omitted" };
}

export function claudeEffort({ reasoning, effort }: NeutralRequest): ClaudeEffort | undefined {
  return (effort ?? (reasoning?.effort === "none" ? undefined : reasoning?.effort)) as ClaudeEffort | undefined;
}
