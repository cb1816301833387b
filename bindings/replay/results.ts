import type { JsonValue } from "../types/json.js";
import { messageOf } from "../types/stream-error.js";
import type { ToolResult } from "../types/turn.js";
import { sortKeys } from "./canonical.js";
import { badTurn } from "./check.js";

export interface Answer {
  value: JsonValue;
  /** The value if it is a string, else its JSON. */
  text: string;
  isError: boolean;
}

const NO_RESULT = "The call was interrupted, and has no result.";
export const MISSING_ANSWER: Answer = { value: NO_RESULT, text: NO_RESULT, isError: true };

function toAnswer({ toolCallId, content, isError = false }: ToolResult, turn: number): Answer {
  // JSON would write an error as `{}`.
  const given = content instanceof Error ? content.message : content;
  try {
    const value: JsonValue = typeof given === "string" ? given : sortKeys(JSON.parse(JSON.stringify(given) ?? '""'));
    return { value, text: typeof value === "string" ? value : JSON.stringify(value), isError };
  } catch (thrown) {
    throw badTurn(turn, `the result for ${JSON.stringify(toolCallId)} is not JSON: ${messageOf(thrown)}`);
  }
}

/** A turn's results by the id of their call. */
export function readResults(results: ToolResult[], callIds: Set<unknown>, turn: number): Map<string, Answer> {
  const answers = new Map<string, Answer>();
  for (const result of results) {
    const id = JSON.stringify(result.toolCallId);
    if (!callIds.has(result.toolCallId)) throw badTurn(turn, `the result for ${id} answers no call of this turn`);
    if (answers.has(result.toolCallId)) throw badTurn(turn, `the call ${id} has two results`);
    answers.set(result.toolCallId, toAnswer(result, turn));
  }
  return answers;
}
