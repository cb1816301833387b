import { object, string } from "../../codec/fields.js";
import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import {
  dropBlankText,
  dropOtherModelsReasoning,
  dropTrailingReasoning,
  dropUnansweredServerCalls,
  dropUnsignedReasoning,
} from "../../codec/request/block-rules.js";
import type { CallPart, OutputPart, ReasoningPart } from "../../codec/request/parts.js";
import { type TurnWriter, verbatim } from "../../codec/request/turn-writer.js";
import { compact } from "../../util/json.js";
import type { AnthropicMessage, Block, ResultBlock } from "./schema.js";

const CALL_ID = /^[\w-]{1,64}$/;

/** A request may name a model by an alias, while its response names the dated version. */
function undated(model: string): string {
  return model.replace(/(-0)?([-@]\d{8}|-latest)?$/, "");
}

function prune(turn: AssistantTurn): void {
  const isFallback = (part: OutputPart): boolean => part.type === "item" && part.kind === "fallback";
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

function thinkingBlocks({ content }: ReasoningPart): Block[] {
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
  const results: ResultBlock[] = [];
  const toolUse = (call: CallPart): Block => {
    const id = turn.requiredId(call, CALL_ID);
    const { caller, toolset_name: toolset } = object(call.additionalParams);
    const toolset_name = string(toolset) || undefined;
    const result = turn.resultFor(call.id);
    if (result) {
      const is_error = result.isError || undefined;
      results.push(compact({ type: "tool_result", tool_use_id: id, content: result.text, is_error, toolset_name }));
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

export const anthropic: TurnWriter<AnthropicMessage> = { user: (content) => ({ role: "user", content }), assistant };
