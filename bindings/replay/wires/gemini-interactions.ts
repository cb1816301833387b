import { compact, isObject, type JsonObject } from "../../types/json.js";
import type { AssistantTurn } from "../assistant-turn.js";
import { ANY_ID } from "../call-ids.js";
import type { Thought } from "../parts.js";
import { verbatim, type Writer } from "../writer.js";
import { dropUnansweredServerCalls, dropUnsignedReasoning } from "./blocks.js";

type Content = { type: "text"; text: string };

export type InteractionsStep =
  | { type: "user_input"; content: Content[] }
  | { type: "model_output"; content: Content[] }
  | { type: "thought"; signature?: string; summary?: Content[] }
  | { type: "function_call"; id: string; name: string; arguments: JsonObject; signature?: string }
  | { type: "function_result"; call_id: string; name: string; result: string | JsonObject; is_error?: boolean };

/** Kinds of item that are a step's content, and not steps. */
const MEDIA = ["image", "audio", "video", "document"];

function thoughtSteps({ content }: Thought): InteractionsStep[] {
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
    const answer = turn.answer(part.id);
    if (answer) {
      const result = isObject(answer.value) ? answer.value : answer.text;
      results.push(
        compact({ type: "function_result", call_id: id, name, result, is_error: answer.isError || undefined }),
      );
    }
    return compact({ type: "function_call", id, name, arguments: turn.argumentsOf(part), signature: part.signature });
  });
  return [...steps, ...results];
}

export const geminiInteractions: Writer<InteractionsStep> = {
  user: (text) => ({ type: "user_input", content: [{ type: "text", text }] }),
  assistant,
};
