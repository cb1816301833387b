import { verdictOf } from "../../accumulator/tool-calls.js";
import { isGiven, list, object, string } from "../../codec/fields.js";
import { DONE, type ResponseReader } from "../../codec/stream-reader.js";
import { isObject, type JsonObject, type JsonValue } from "../../util/json.js";
import { REASONS } from "./read-stream.js";

/** A call that came whole and has no arguments has `{}`, unless the model was stopped just as it began the call. */
function withArguments(called: JsonValue | undefined, mayBeCut: boolean): JsonValue {
  const { name, arguments: given } = object(called);
  const isMissing =
    given === undefined || given === null || /^\s*(null\s*)?$/.test(typeof given === "string" ? given : "{}");
  return isGiven(name) && isMissing && !mayBeCut ? { name, arguments: "{}" } : (called ?? null);
}

function deltaOf({ message, text = null, finish_reason }: JsonObject): JsonObject {
  if (!isObject(message)) return { content: text };
  const wasStopped = verdictOf(REASONS.normalize(string(finish_reason))) === "incomplete";
  // Each entry is a call of its own, whatever index it states.
  const calls = list(message.tool_calls).map((call, index, all) => ({
    ...object(call),
    index,
    ...("function" in object(call) && {
      function: withArguments(object(call).function, wasStopped && index === all.length - 1),
    }),
  }));
  return { ...message, tool_calls: calls, function_call: withArguments(message.function_call, wasStopped) };
}

/** Perplexity's whole response has a `delta` too, but an empty one. */
function isWhole(choice: JsonObject, { object: kind }: JsonObject): boolean {
  if (!isObject(choice.message) && typeof choice.text !== "string") return false;
  if (!isGiven(choice.delta)) return kind === "chat.completion" || isGiven(choice.finish_reason);
  return kind === "chat.completion" && isGiven(choice.finish_reason) && !object(choice.delta).content;
}

export const readChatResponse: ResponseReader = (body) => {
  const choices = list(body.choices).map(object);
  if (body.object === "chat.completion.chunk" || !choices.some((choice) => isWhole(choice, body))) return undefined;
  const content = choices.map((choice) => ({ index: choice.index ?? 0, delta: deltaOf(choice) }));
  const endings = choices.map(({ message: _, text: __, delta: ___, ...ending }) => ending);
  return [{ ...body, error: null, choices: content }, { ...body, choices: endings }, DONE];
};
