import { compact, type JsonObject } from "../../types/json.js";
import { object, string } from "../../wires/fields.js";
import type { AssistantTurn } from "../assistant-turn.js";
import type { Call, Part, Thought } from "../parts.js";
import { verbatim, type Writer } from "../writer.js";
import {
  dropBlankText,
  dropOtherModelsReasoning,
  dropTrailingReasoning,
  dropUnansweredServerCalls,
  dropUnsignedReasoning,
} from "./blocks.js";

type Block =
  | { type: "text"; text: string }
  | { type: "thinking"; thinking: string; signature: string }
  | { type: "redacted_thinking"; data: string }
  | { type: "tool_use"; id: string; name: string; input: JsonObject; toolset_name?: string };
type Result = { type: "tool_result"; tool_use_id: string; content: string; is_error?: boolean; toolset_name?: string };

export type AnthropicMessage = { role: "user"; content: string | Result[] } | { role: "assistant"; content: Block[] };

const CALL_ID = /^[\w-]{1,64}$/;

/** A request may name a model by an alias, while its response names the dated version. */
function undated(model: string): string {
  return model.replace(/(-0)?([-@]\d{8}|-latest)?$/, "");
}

function prune(turn: AssistantTurn): void {
  const isFallback = (part: Part): boolean => part.type === "item" && part.kind === "fallback";
  const fallback = turn.parts.findLastIndex(isFallback);
  turn.drop("came before a fallback", (part, index) => {
    return index < fallback && (part.type === "reasoning" || (part.type === "item" && part.kind === "connector_text"));
  });
  // In a complete turn, a server's call without a result is paused or waits for a call of ours.
  dropUnansweredServerCalls(
    turn,
    turn.isComplete ? turn.parts.findLastIndex(isFallback) : turn.parts.length,
    (kind, block) => (kind.endsWith("_tool_use") ? block.id : undefined),
    (_, block) => block.tool_use_id,
  );
  dropOtherModelsReasoning(turn, undated);
  dropUnsignedReasoning(turn);
  dropBlankText(turn);
  if (turn.completion.final?.nativeFinishReason !== "pause_turn") dropTrailingReasoning(turn);
}

function thinkingBlocks({ content }: Thought): Block[] {
  return content.flatMap((piece): Block | [] => {
    if ("data" in piece) return { type: "redacted_thinking", data: piece.data };
    return piece.type === "text" && piece.signature
      ? { type: "thinking", thinking: piece.text, signature: piece.signature }
      : [];
  });
}

function assistant(turn: AssistantTurn): AnthropicMessage[] {
  // Citations, and a caller other than the model itself, point into the server's blocks.
  const lostBlocks = turn.dropUnkeptItems();
  prune(turn);
  turn.sendsParams("toolset_name", ...(lostBlocks ? [] : ["citations", "caller"]));
  const results: Result[] = [];
  const toolUse = (call: Call): Block => {
    const id = turn.requiredId(call, CALL_ID);
    const { caller, toolset_name: toolset } = object(call.additionalParams);
    const toolset_name = string(toolset) || undefined;
    const answer = turn.answer(call.id);
    if (answer) {
      const is_error = answer.isError || undefined;
      results.push(compact({ type: "tool_result", tool_use_id: id, content: answer.text, is_error, toolset_name }));
    }
    const input = turn.argumentsOf(call);
    return compact({
      type: "tool_use",
      id,
      name: call.function.name,
      input,
      toolset_name,
      ...(!lostBlocks && { caller }),
    });
  };
  const content = turn.parts.flatMap((part): Block | Block[] => {
    if (part.type === "reasoning") return thinkingBlocks(part);
    if (part.type === "tool-call") return toolUse(part);
    if (part.type === "item") return verbatim<Block>(part.value);
    return compact({
      type: "text",
      text: part.text,
      ...(!lostBlocks && { citations: part.additionalParams?.citations }),
    });
  });
  if (content.length === 0) return [];
  return [{ role: "assistant", content }, ...(results.length > 0 ? [{ role: "user" as const, content: results }] : [])];
}

export const anthropic: Writer<AnthropicMessage> = { user: (content) => ({ role: "user", content }), assistant };
