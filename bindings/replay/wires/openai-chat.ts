import { isSealed, readableText } from "../../types/content.js";
import { compact, type JsonObject } from "../../types/json.js";
import { reasoningDetails } from "../../wires/openai-chat/reasoning-details.js";
import type { AssistantTurn } from "../assistant-turn.js";
import { ANY_ID, NINE_ALPHANUMERICS } from "../call-ids.js";
import { namesMistral, type TurnContext } from "../context.js";
import type { Thought } from "../parts.js";
import { verbatim, type Writer } from "../writer.js";
import { type FunctionCall, functionCalls, type ToolMessage } from "./function-calls.js";
import { placeholderSignature } from "./gemini.js";

interface AssistantMessage {
  role: "assistant";
  content: string | { type: "text"; text: string }[] | null;
  refusal?: string;
  tool_calls?: (FunctionCall & { extra_content?: JsonObject })[];
  reasoning?: string;
  reasoning_content?: string;
  reasoning_details?: JsonObject[];
  reasoning_opaque?: string;
  reasoning_text?: string;
}

export type ChatMessage = { role: "user"; content: string } | AssistantMessage | ToolMessage;

/** Where plain reasoning goes back. Other hosts ignore it or, like Groq, answer 400. */
const REASONING_FIELDS = new Map<string, "reasoning" | "reasoning_content">([
  ["deepseek", "reasoning_content"],
  ["doubleword", "reasoning_content"],
  ["llamacpp", "reasoning_content"],
  ["openrouter", "reasoning"],
  ["vllm", "reasoning"],
]);
const GEMINI_HOST = /^(gemini|google|vertex)/;
/** OpenAI's older limit, which some compatibles keep. */
const FOREIGN_ID = /^.{1,40}$/s;
const BRIDGE = "OK.";

/** Whether the part came in `reasoning_details`, which shows that its host takes that field. */
function isDetailed(part: Thought, { host }: TurnContext): boolean {
  const prefersPlain = REASONING_FIELDS.get(host) === "reasoning_content";
  return isSealed(part) || (Boolean(part.id || part.additionalParams) && !prefersPlain);
}

/** Mistral's reasoning is a part of `content`, and a signature goes back in the part that it signs. */
function thinkingParts({ content }: Thought): JsonObject[] {
  return content.flatMap((piece) => {
    if (piece.type !== "text") return [];
    const { text, signature } = piece;
    return { type: "thinking", thinking: text ? [{ type: "text", text }] : [], ...(signature && { signature }) };
  });
}

function addReasoning(message: AssistantMessage, turn: AssistantTurn): void {
  const { context } = turn;
  const cameIn = (field: string): Thought[] =>
    turn.ofType("reasoning").filter((part) => part.additionalParams?.field === field);
  const thoughts = turn.ofType("reasoning").filter((part) => part.additionalParams?.field === undefined);
  const thinking = cameIn("content").flatMap(thinkingParts);
  const opaque = cameIn("reasoning_opaque").flatMap(({ content }) => content.filter((piece) => "data" in piece));
  const details = thoughts.filter((part) => isDetailed(part, context)).flatMap(reasoningDetails);
  if (details.length > 0) message.reasoning_details = details;
  const plain = thoughts.flatMap((part) => (isDetailed(part, context) ? [] : readableText(part))).join("");
  const isDeepSeek = context.host === "deepseek";
  const field = isDeepSeek && /\br1\b/i.test(context.model) ? undefined : REASONING_FIELDS.get(context.host);
  if (opaque.length > 0) {
    message.reasoning_opaque = opaque.at(-1)?.data;
    if (plain) message.reasoning_text = plain;
    if (opaque.length > 1)
      context.note("dropped", "reasoning", "A message takes one reasoning_opaque, so the last goes");
  } else if (field && (plain || isDeepSeek)) {
    message[field] = plain;
    if (!plain) context.note("filled", "reasoning", "DeepSeek wants reasoning_content on every turn, so it is empty");
  } else if (plain && context.host.startsWith("mistral")) {
    thinking.unshift({ type: "thinking", thinking: [{ type: "text", text: plain }] });
  } else if (plain) {
    context.note("dropped", "reasoning", "The host is not known to take reasoning back");
  }
  if (thinking.length > 0) {
    message.content = verbatim([...thinking, ...(message.content ? [{ type: "text", text: message.content }] : [])]);
  }
}

/** A host's own ids fit it, whatever they are. */
function idRule({ home, context, completion }: AssistantTurn): RegExp {
  if (!context.isMistral) return home ? ANY_ID : FOREIGN_ID;
  return home && namesMistral(completion.provider, completion.model) ? ANY_ID : NINE_ALPHANUMERICS;
}

function assistant(turn: AssistantTurn): ChatMessage[] {
  const { context, home } = turn;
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
    if (!home && GEMINI_HOST.test(context.host)) {
      extras[0] = { google: { thought_signature: placeholderSignature(context) } };
    }
    message.tool_calls = calls.map((call, index) => compact({ ...call, extra_content: extras[index] }));
  }
  return [message, ...results];
}

function append(messages: ChatMessage[], next: ChatMessage, context: TurnContext): void {
  const last = messages.at(-1);
  if (last?.role === "tool" && next.role === "user" && context.isMistral) {
    messages.push({ role: "assistant", content: BRIDGE });
    context.note("filled", "turn", "Mistral takes no user message straight after a result");
  } else if (
    context.host === "perplexity" &&
    last?.role === next.role &&
    next.role !== "tool" &&
    !("tool_calls" in next)
  ) {
    last.content = `${last.content}\n\n${next.content}`;
    context.note("rewritten", "turn", "Perplexity wants roles to alternate, so the turn joins the one before");
    return;
  }
  messages.push(next);
}

export const openaiChat: Writer<ChatMessage> = { user: (content) => ({ role: "user", content }), assistant, append };
