import { list } from "../../codec/fields.js";
import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import { ANY_ID } from "../../codec/request/call-ids.js";
import type { TurnContext } from "../../codec/request/context.js";
import { type FunctionCall, functionCall, type ToolMessage } from "../../codec/request/function-calls.js";
import { type InputPart, joinedText, soleText } from "../../codec/request/input-parts.js";
import { urlOf } from "../../codec/request/media.js";
import { type OutputPart, reasoningText } from "../../codec/request/parts.js";
import { type TurnWriter, verbatim } from "../../codec/request/turn-writer.js";
import { carry } from "../../util/text.js";
import type { AssistantMessage, CohereRequestMessage, Content, UserContent } from "./schema.js";

function isPlan(part: OutputPart): boolean {
  return part.type === "reasoning" && part.additionalParams?.toolPlan === true;
}

function contentOf(part: OutputPart): Content | [] {
  if (part.type === "reasoning" && !isPlan(part)) return { type: "thinking", thinking: reasoningText(part) };
  return part.type === "text" && part.text ? { type: "text", text: carry(part.text) } : [];
}

function withCalls(turn: AssistantTurn, calls: FunctionCall[]): AssistantMessage {
  turn.sendsParams(["toolPlan"]);
  const content = turn.parts.flatMap(contentOf);
  const thinking = content.filter((block) => block.type === "thinking");
  let plan = turn.ofType("reasoning").filter(isPlan).map(reasoningText).join("");
  const text = content.map((block) => (block.type === "text" ? block.text : "")).join("");
  if (text) {
    const place = thinking.length > 0 ? "thinking" : "tool_plan";
    if (place === "thinking") thinking.push({ type: "thinking", thinking: text });
    else plan += text;
    turn.context.report("rewritten", "text", `Cohere takes no text beside calls, so it went into ${place}`);
  }
  return {
    role: "assistant",
    ...(thinking.length > 0 && { content: thinking }),
    ...(plan && { tool_plan: plan }),
    tool_calls: calls,
  };
}

function assistant(turn: AssistantTurn): CohereRequestMessage[] {
  const results: ToolMessage[] = [];
  const calls = turn.ofType("tool-call").map((call) => {
    const written = functionCall(call, turn.requiredId(call, ANY_ID), turn);
    const result = turn.resultFor(call.id, written.function.name);
    if (result) results.push({ role: "tool", tool_call_id: written.id, content: turn.flaglessText(result) });
    return written;
  });
  if (calls.length > 0) return [withCalls(turn, calls), ...results];
  const texts = turn.ofType("text").filter((part) => part.text !== "");
  turn.drop("leads to nothing", (part) => isPlan(part) || texts.length === 0);
  if (texts.length === 0) return [];
  const citations = turn.ofType("text").flatMap((part) => list(part.additionalParams?.citations));
  return [{ role: "assistant", content: turn.parts.flatMap(contentOf), ...(citations.length > 0 && { citations }) }];
}

function userContent(part: InputPart, context: TurnContext): UserContent {
  context.scope.marks.add(part.cache, context);
  if (part.type === "text") return { type: "text", text: carry(part.text) };
  return part.type === "media" ? { type: "image_url", image_url: { url: urlOf(part) } } : verbatim(part.members);
}

export const cohere: TurnWriter<CohereRequestMessage> = {
  user(parts, context) {
    const text = soleText(parts, context);
    return [
      text
        ? { role: "user", content: text }
        : { role: "user", content: parts.map((part) => userContent(part, context)) },
    ];
  },
  system: (parts, context) => [{ role: "system", content: joinedText(parts, context) }],
  assistant,
};
