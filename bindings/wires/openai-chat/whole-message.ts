import { verdictOf } from "../../accumulator/tool-calls.js";
import { isGiven, list, object } from "../../codec/fields.js";
import type { FinishReason } from "../../model/final.js";
import { isObject, type JsonObject, type JsonValue } from "../../util/json.js";

/** A call that came whole and has no arguments has `{}`, unless the model was stopped just as it began the call. */
function withArguments(called: JsonValue | undefined, mayBeCut: boolean): JsonValue {
  const { name, arguments: given } = object(called);
  const isMissing =
    given === undefined || given === null || /^\s*(null\s*)?$/.test(typeof given === "string" ? given : "{}");
  return isGiven(name) && isMissing && !mayBeCut ? { name, arguments: "{}" } : (called ?? null);
}

/** A choice's whole message as one delta. */
export function deltaOf({ message, text = null }: JsonObject, reason: FinishReason | undefined): JsonObject {
  if (!isObject(message)) return { content: text };
  const wasStopped = verdictOf(reason) === "incomplete";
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
