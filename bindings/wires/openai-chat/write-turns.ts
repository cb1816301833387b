import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import { ANY_ID, NINE_ALPHANUMERICS } from "../../codec/request/call-ids.js";
import type { TurnContext } from "../../codec/request/context.js";
import { functionCalls } from "../../codec/request/function-calls.js";
import type { ReasoningPart } from "../../codec/request/parts.js";
import { type TurnWriter, verbatim } from "../../codec/request/turn-writer.js";
import { isSealed, readableText } from "../../model/content.js";
import { compact, type JsonObject } from "../../util/json.js";
import { hostProfile } from "../hosts.js";
import { reasoningDetails } from "./reasoning-details.js";
import type { AssistantMessage, ChatMessage } from "./schema.js";

/** OpenAI's older limit, which some compatibles keep. */
const FOREIGN_ID = /^.{1,40}$/s;
/** The assistant's reply that parts a result from a user message, for hosts that want one. */
const ACKNOWLEDGEMENT = "OK.";

/** Whether the part came in `reasoning_details`, which shows that its host takes that field. */
function isDetailed(part: ReasoningPart, { host }: TurnContext): boolean {
  const prefersPlain = host.reasoningField === "reasoning_content";
  return isSealed(part) || (Boolean(part.id || part.additionalParams) && !prefersPlain);
}

/** Mistral's reasoning is a part of `content`, and a signature goes back in the part that it signs. */
function thinkingParts({ content }: ReasoningPart): JsonObject[] {
  return content.flatMap((piece) => {
    if (piece.type !== "text") return [];
    const { text, signature } = piece;
    return { type: "thinking", thinking: text ? [{ type: "text", text }] : [], ...(signature && { signature }) };
  });
}

function addReasoning(message: AssistantMessage, turn: AssistantTurn): void {
  const { context } = turn;
  const cameIn = (field: string): ReasoningPart[] =>
    turn.ofType("reasoning").filter((part) => part.additionalParams?.field === field);
  const reasoning = turn.ofType("reasoning").filter((part) => part.additionalParams?.field === undefined);
  const thinking = cameIn("content").flatMap(thinkingParts);
  const opaque = cameIn("reasoning_opaque").flatMap(({ content }) => content.filter((piece) => "data" in piece));
  const details = reasoning.filter((part) => isDetailed(part, context)).flatMap(reasoningDetails);
  if (details.length > 0) message.reasoning_details = details;
  const plain = reasoning.flatMap((part) => (isDetailed(part, context) ? [] : readableText(part))).join("");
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

/** A host's own ids fit it, whatever they are. */
function idRule({ toIssuer, context, completion }: AssistantTurn): RegExp {
  if (!context.host.nineCharacterIds) return toIssuer ? ANY_ID : FOREIGN_ID;
  return toIssuer && hostProfile("openai-chat", completion.provider, completion.model).nineCharacterIds
    ? ANY_ID
    : NINE_ALPHANUMERICS;
}

function assistant(turn: AssistantTurn): ChatMessage[] {
  const { context, toIssuer } = turn;
  turn.drop("has no place in a Chat message", (part) => part.type === "item");
  turn.sendsParams("refusal", "extra_content", "format", "index", "field");
  const words = (refusal: boolean): string =>
    turn
      .ofType("text")
      .flatMap((part) => ((part.additionalParams?.refusal === true) === refusal ? part.text : []))
      .join("");
  const [text, refusal] = [words(false), words(true)];
  const { calls, results } = functionCalls(turn, idRule(turn));
  if (!text && !refusal && calls.length === 0) {
    turn.drop("leads to nothing", (part) => part.type === "reasoning");
    return [];
  }

  const message: AssistantMessage = { role: "assistant", content: text || (calls.length > 0 ? null : "") };
  if (refusal) message.refusal = refusal;
  addReasoning(message, turn);
  if (calls.length > 0) {
    const extras = turn
      .ofType("tool-call")
      .map((call) => call.additionalParams?.extra_content as JsonObject | undefined);
    if (!toIssuer && context.host.requiresCallSignature) {
      extras[0] = { google: { thought_signature: turn.placeholderSignature() } };
    }
    message.tool_calls = calls.map((call, index) => compact({ ...call, extra_content: extras[index] }));
  }
  return [message, ...results];
}

function append(messages: ChatMessage[], next: ChatMessage, context: TurnContext): void {
  const last = messages.at(-1);
  if (last?.role === "tool" && next.role === "user" && !context.host.userAfterResult) {
    messages.push({ role: "assistant", content: ACKNOWLEDGEMENT });
    context.report("filled", "turn", "The host takes no user message straight after a result");
  } else if (
    context.host.alternatesRoles &&
    last?.role === next.role &&
    next.role !== "tool" &&
    !("tool_calls" in next)
  ) {
    last.content = `${last.content}\n\n${next.content}`;
    context.report("rewritten", "turn", "The host wants roles to alternate, so the turn joins the one before");
    return;
  }
  messages.push(next);
}

export const openaiChat: TurnWriter<ChatMessage> = {
  user: (content) => ({ role: "user", content }),
  assistant,
  append,
};
