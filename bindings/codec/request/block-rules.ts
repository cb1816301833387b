// Rules that the wires with content blocks share: Anthropic, Bedrock and Gemini Interactions.

import { isSigned } from "../../model/content.js";
import type { JsonObject, JsonValue } from "../../util/json.js";
import { isBlank } from "../../util/text.js";
import { object } from "../fields.js";
import type { AssistantTurn } from "./assistant-turn.js";

export function dropUnsignedReasoning(turn: AssistantTurn): void {
  turn.drop("has no signature", (part) => part.type === "reasoning" && !isSigned(part));
}

export function dropBlankText(turn: AssistantTurn): void {
  turn.drop("is blank", (part) => part.type === "text" && isBlank(part.text));
}

/** A turn may not end in thinking. With calls in it, though, all of its thinking is required. */
export function dropTrailingReasoning(turn: AssistantTurn): void {
  if (turn.parts.some((part) => part.type === "tool-call")) return;
  const lastOutput = turn.parts.findLastIndex((part) => part.type !== "reasoning");
  turn.drop("leads to nothing", (_, index) => index > lastOutput);
}

/** `family` reduces a model's name to what its signatures are bound to. */
export function dropOtherModelsReasoning(turn: AssistantTurn, family: (model: string) => string): void {
  const { model } = turn.completion;
  if (!model || family(model) === family(turn.context.model)) return;
  turn.drop(`is bound to ${model}`, (part) => part.type === "reasoning");
}

/** Drops the calls that the server ran, among the first `count` parts, that no block of the turn refers to. */
export function dropUnansweredServerCalls(
  turn: AssistantTurn,
  count: number,
  idOf: (kind: string, block: JsonObject) => JsonValue | undefined,
  referenceOf: (kind: string, block: JsonObject) => JsonValue | undefined,
): void {
  if (turn.completion.unknown.length === 0) return;
  const referred = new Set(
    turn.parts.map((part) =>
      part.type === "item" ? referenceOf(part.kind, object(part.value)) : object(part.additionalParams?.caller).tool_id,
    ),
  );
  turn.drop("was cut off from its result", (part, index) => {
    const id = part.type === "item" && index < count ? idOf(part.kind, object(part.value)) : undefined;
    return id !== undefined && !referred.has(id);
  });
}
