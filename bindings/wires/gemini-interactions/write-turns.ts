import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import { dropUnansweredServerCalls, dropUnsignedReasoning } from "../../codec/request/block-rules.js";
import { ANY_ID } from "../../codec/request/call-ids.js";
import type { TurnContext } from "../../codec/request/context.js";
import type { InputPart } from "../../codec/request/input-parts.js";
import { exactType, isImage } from "../../codec/request/media.js";
import type { ReasoningPart } from "../../codec/request/parts.js";
import { type TurnWriter, verbatim } from "../../codec/request/turn-writer.js";
import { compact, isObject } from "../../util/json.js";
import { carry } from "../../util/text.js";
import type { InputContent, InteractionsRequestStep, ResultContent } from "./schema.js";

/** Kinds of item that are a step's content, and not steps. */
const MEDIA = ["image", "audio", "video", "document"];

function thoughtSteps({ content }: ReasoningPart): InteractionsRequestStep[] {
  return content.flatMap((piece): InteractionsRequestStep | [] => {
    if (piece.type !== "text") return [];
    const { signature } = piece;
    const text = carry(piece.text);
    return compact({ type: "thought", signature, summary: text ? [{ type: "text", text }] : undefined });
  });
}

function inputContent(part: InputPart, context: TurnContext): InputContent {
  context.scope.marks.add(part.cache, context);
  if (part.type === "text") return { type: "text", text: carry(part.text) };
  if (part.type === "native") return verbatim(part.members);
  const type = isImage(part) ? "image" : part.kind === "audio" || part.kind === "video" ? part.kind : "document";
  return compact({ type, mime_type: exactType(part), [part.source === "data" ? "data" : "uri"]: part.value });
}

function assistant(turn: AssistantTurn): InteractionsRequestStep[] {
  turn.dropUnkeptItems();
  turn.sendsParams(["annotations"]);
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

  const results: InteractionsRequestStep[] = [];
  const steps = turn.parts.flatMap((part): InteractionsRequestStep | InteractionsRequestStep[] => {
    if (part.type === "reasoning") return thoughtSteps(part);
    if (part.type === "item") {
      return verbatim<InteractionsRequestStep>(
        MEDIA.includes(part.kind) ? { type: "model_output", content: [part.value] } : part.value,
      );
    }
    if (part.type === "text") {
      const content = compact({
        type: "text" as const,
        text: carry(part.text),
        annotations: part.additionalParams?.annotations,
      });
      return part.text ? { type: "model_output", content: [content] } : [];
    }
    const name = turn.nameOf(part);
    const id = turn.requiredId(part, ANY_ID);
    const result = turn.resultFor(part.id, name);
    if (result?.parts) {
      const content = result.parts.map((each) => inputContent(each, turn.context));
      results.push({ type: "function_result", call_id: id, name, result: verbatim<ResultContent[]>(content) });
    } else if (result) {
      const value = isObject(result.value) ? result.value : carry(result.text);
      results.push(
        compact({ type: "function_result", call_id: id, name, result: value, is_error: result.isError || undefined }),
      );
    }
    return compact({ type: "function_call", id, name, arguments: turn.argumentsOf(part), signature: part.signature });
  });
  return [...steps, ...results];
}

export const geminiInteractions: TurnWriter<InteractionsRequestStep> = {
  user: (parts, context) => [{ type: "user_input", content: parts.map((part) => inputContent(part, context)) }],
  assistant,
};
