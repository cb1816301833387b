import { list } from "../../codec/fields.js";
import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import { ANY_ID } from "../../codec/request/call-ids.js";
import { type FunctionCall, functionCalls } from "../../codec/request/function-calls.js";
import type { OutputPart } from "../../codec/request/parts.js";
import type { TurnWriter } from "../../codec/request/turn-writer.js";
import { readableText } from "../../model/content.js";
import type { AssistantMessage, CohereMessage, Content } from "./schema.js";

function isPlan(part: OutputPart): boolean {
  return part.type === "reasoning" && part.additionalParams?.toolPlan === true;
}

function contentOf(part: OutputPart): Content | [] {
  if (part.type === "reasoning" && !isPlan(part)) return { type: "thinking", thinking: readableText(part) };
  return part.type === "text" && part.text ? { type: "text", text: part.text } : [];
}

function withCalls(turn: AssistantTurn, calls: FunctionCall[]): AssistantMessage {
  turn.sendsParams("toolPlan");
  const content = turn.parts.flatMap(contentOf);
  const thinking = content.filter((block) => block.type === "thinking");
  let plan = turn.ofType("reasoning").filter(isPlan).map(readableText).join("");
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

function assistant(turn: AssistantTurn): CohereMessage[] {
  const { calls, results } = functionCalls(turn, ANY_ID);
  if (calls.length > 0) return [withCalls(turn, calls), ...results];
  const texts = turn.ofType("text").filter((part) => part.text !== "");
  turn.drop("leads to nothing", (part) => isPlan(part) || texts.length === 0);
  if (texts.length === 0) return [];
  const citations = turn.ofType("text").flatMap((part) => list(part.additionalParams?.citations));
  return [{ role: "assistant", content: turn.parts.flatMap(contentOf), ...(citations.length > 0 && { citations }) }];
}

export const cohere: TurnWriter<CohereMessage> = { user: (content) => ({ role: "user", content }), assistant };
