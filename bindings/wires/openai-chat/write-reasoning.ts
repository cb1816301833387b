import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import type { TurnContext } from "../../codec/request/context.js";
import { type ReasoningPart, reasoningText } from "../../codec/request/parts.js";
import { verbatim } from "../../codec/request/turn-writer.js";
import { isSigned, type Reasoning } from "../../model/content.js";
import type { JsonObject } from "../../util/json.js";
import { carry } from "../../util/text.js";
import { reasoningDetails } from "./reasoning-details.js";
import type { AssistantMessage } from "./schema.js";

/** Whether the part came in `reasoning_details`, which shows that its host takes that field. */
function isDetailed(part: ReasoningPart, { host }: TurnContext): boolean {
  const prefersPlain = host.reasoningField === "reasoning_content";
  return isSigned(part) || (Boolean(part.id || part.additionalParams) && !prefersPlain);
}

/** Mistral's reasoning is a part of `content`, and a signature goes back in the part that it signs. */
function thinkingParts({ content }: ReasoningPart): JsonObject[] {
  return content.flatMap((piece) => {
    if (piece.type !== "text") return [];
    const { signature } = piece;
    const text = carry(piece.text);
    return { type: "thinking", thinking: text ? [{ type: "text", text }] : [], ...(signature && { signature }) };
  });
}

export function addReasoning(message: AssistantMessage, turn: AssistantTurn): void {
  const { context } = turn;
  const cameIn = (field: string): ReasoningPart[] =>
    turn.ofType("reasoning").filter((part) => part.additionalParams?.field === field);
  const reasoning = turn.ofType("reasoning").filter((part) => part.additionalParams?.field === undefined);
  const thinking = cameIn("content").flatMap(thinkingParts);
  const opaque = cameIn("reasoning_opaque").flatMap(({ content }) => content.filter((piece) => "data" in piece));
  const details = reasoning
    .filter((part) => isDetailed(part, context))
    .flatMap((part) => reasoningDetails(part as Reasoning));
  if (details.length > 0) message.reasoning_details = details;
  const plain = reasoning.flatMap((part) => (isDetailed(part, context) ? [] : reasoningText(part))).join("");
  const { reasoningField: field, requiresReasoning } = context.host;
  if (opaque.length > 0) {
    message.reasoning_opaque = opaque.at(-1)?.data;
    if (plain) message.reasoning_text = plain;
    if (opaque.length > 1)
      context.report("dropped", "reasoning", "A message takes one reasoning_opaque, so the last goes");
  } else if (field !== "none" && field !== "content" && (plain || requiresReasoning)) {
    message[field] = plain;
    if (!plain) context.report("filled", "reasoning", `The host wants ${field} on every turn, so it is empty`);
  } else if (plain && field === "content") {
    thinking.unshift({ type: "thinking", thinking: [{ type: "text", text: plain }] });
  } else if (plain) {
    context.report("dropped", "reasoning", "The host is not known to take reasoning back");
  }
  if (thinking.length > 0) {
    message.content = verbatim([...thinking, ...(message.content ? [{ type: "text", text: message.content }] : [])]);
  }
}
