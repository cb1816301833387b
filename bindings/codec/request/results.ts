import { messageOf } from "../../model/stream-error.js";
import type { ToolResult } from "../../model/turn.js";
import type { JsonValue } from "../../util/json.js";
import { badTurn } from "./check-turn.js";
import type { TurnContext } from "./context.js";
import { type Loss, resultJson } from "./result-json.js";
import { sortKeys } from "./sort-keys.js";

export interface Result {
  value: JsonValue;
  /** The value if it is a string, else its JSON. */
  text: string;
  isError: boolean;
}

const NO_RESULT = "The call was interrupted, and has no result.";
export const MISSING_RESULT: Result = { value: NO_RESULT, text: NO_RESULT, isError: true };

function toResult({ toolCallId, content, isError = false }: ToolResult, context: TurnContext): Result {
  const given = content instanceof Error ? content.message : content;
  if (typeof given === "string") return { value: given, text: given, isError };
  const losses = new Set<Loss>();
  let value: JsonValue;
  try {
    value = sortKeys(JSON.parse(resultJson(given, losses)));
  } catch (thrown) {
    throw badTurn(context.index, `the result for ${JSON.stringify(toolCallId)} is not JSON: ${messageOf(thrown)}`);
  }
  if (losses.has("bytes"))
    context.report("dropped", "result", `The bytes in the result for ${toolCallId} are not sent`);
  if (losses.has("media")) {
    context.report("rewritten", "result", `The media in the result for ${toolCallId} goes as JSON text, not as media`);
  }
  return { value, text: typeof value === "string" ? value : JSON.stringify(value), isError };
}

/** A turn's results by the id of their call. */
export function readResults(results: ToolResult[], callIds: Set<unknown>, context: TurnContext): Map<string, Result> {
  const turn = context.index;
  const byCall = new Map<string, Result>();
  for (const result of results) {
    const id = JSON.stringify(result.toolCallId);
    if (!callIds.has(result.toolCallId)) throw badTurn(turn, `the result for ${id} answers no call of this turn`);
    if (byCall.has(result.toolCallId)) throw badTurn(turn, `the call ${id} has two results`);
    byCall.set(result.toolCallId, toResult(result, context));
  }
  return byCall;
}
