import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import { dropUnansweredServerCalls, dropUnsignedReasoning } from "../../codec/request/block-rules.js";
import { ANY_ID } from "../../codec/request/call-ids.js";
import type { ReasoningPart } from "../../codec/request/parts.js";
import { type TurnWriter, verbatim } from "../../codec/request/turn-writer.js";
import { compact, isObject } from "../../util/json.js";
import type { InteractionsStep } from "./schema.js";

/** Kinds of item that are a step's content, and not steps. */
const MEDIA = ["image", "audio", "video", "document"];

function thoughtSteps({ content }: ReasoningPart): InteractionsStep[] {
  return content.flatMap((piece): InteractionsStep | [] => {
    if (piece.type !== "text") return [];
    const { text, signature } = piece;
    return compact({ type: "thought", signature, summary: text ? [{ type: "text", text }] : undefined });
  });
}

function assistant(turn: AssistantTurn): InteractionsStep[] {
  turn.dropUnkeptItems();
  turn.sendsParams("annotations");
  if (!turn.isComplete) {
    dropUnsignedReasoning(turn);
    dropUnansweredServerCalls(
      turn,
      turn.parts.length,
      (kind, step) => (kind.endsWith("_call") ? step.id : undefined),
      (_, step) => step.call_id,
    );
  }
  if (turn.parts.every((part) => part.type === "reasoning")) turn.drop("leads to nothing", () => true);

  const results: InteractionsStep[] = [];
  const steps = turn.parts.flatMap((part): InteractionsStep | InteractionsStep[] => {
    if (part.type === "reasoning") return thoughtSteps(part);
    if (part.type === "item") {
      return verbatim<InteractionsStep>(
        MEDIA.includes(part.kind) ? { type: "model_output", content: [part.value] } : part.value,
      );
    }
    if (part.type === "text") {
      const content = compact({
        type: "text" as const,
        text: part.text,
        annotations: part.additionalParams?.annotations,
      });
      return part.text ? { type: "model_output", content: [content] } : [];
    }
    const { name } = part.function;
    const id = turn.requiredId(part, ANY_ID);
    const result = turn.resultFor(part.id);
    if (result) {
      const value = isObject(result.value) ? result.value : result.text;
      results.push(
        compact({ type: "function_result", call_id: id, name, result: value, is_error: result.isError || undefined }),
      );
    }
    return compact({ type: "function_call", id, name, arguments: turn.argumentsOf(part), signature: part.signature });
  });
  return [...steps, ...results];
}

export const geminiInteractions: TurnWriter<InteractionsStep> = {
  user: (text) => ({ type: "user_input", content: [{ type: "text", text }] }),
  assistant,
};
