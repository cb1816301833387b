import { isObject, type JsonValue, parseJson } from "../../util/json.js";
import { object } from "../fields.js";

export function badTurn(index: number, cause: string): TypeError {
  return new TypeError(`turns[${index}]: ${cause}`);
}

function isPart(part: JsonValue): boolean {
  if (!isObject(part)) return false;
  if (part.type === "text") return typeof part.text === "string";
  if (part.type === "reasoning") return Array.isArray(part.content) && part.content.every(isObject);
  const { name, argumentsJson } = object(part.function);
  const isCall = part.type === "tool-call" && typeof part.id === "string" && typeof name === "string";
  return isCall && typeof argumentsJson === "string" && isObject(parseJson(argumentsJson));
}

function faultOf(turn: unknown): string | undefined {
  if (!isObject(turn)) return "it is not an object";
  if (turn.role === "user") {
    if (typeof turn.text !== "string") return "a user turn needs its text as a string";
    return turn.text.trim() === "" ? "the text is blank, which providers reject" : undefined;
  }
  if (turn.role !== "assistant") return `role must be "user" or "assistant", got ${JSON.stringify(turn.role)}`;
  const { completion, results = [] } = turn;
  if (!isObject(completion)) return "an assistant turn needs a completion; if it was stored as JSON, parse it first";
  if (completion.version !== 1) return `the completion has version ${completion.version}, and only 1 is known`;
  const { choice, unknown, errors } = completion;
  if (!Array.isArray(choice) || ![unknown, errors].every((list) => Array.isArray(list) && list.every(isObject))) {
    return "the completion lacks one of its lists: choice, unknown or errors";
  }
  const position = choice.findIndex((part) => !isPart(part));
  if (position >= 0) return `choice[${position}] is not text, reasoning, or a call with an object as its arguments`;
  const areResults =
    Array.isArray(results) && results.every((each) => isObject(each) && typeof each.toolCallId === "string");
  return areResults ? undefined : "results must be an array of { toolCallId, content }";
}

/** Turns come out of databases, so their types prove nothing. */
export function checkTurn(turn: unknown, index: number): void {
  const fault = faultOf(turn);
  if (fault) throw badTurn(index, fault);
}
