import type { FactsReader } from "../../codec/event-facts.js";
import { isGiven, object, string } from "../../codec/fields.js";
import { isObject } from "../../util/json.js";

export const chatFacts: FactsReader = ({ choices, id, object: kind }) => {
  if (!Array.isArray(choices)) return undefined;
  const { delta, message, text, finish_reason, finishReason } = object(choices[0]);
  if (isObject(message) && !isObject(delta) && kind !== "chat.completion.chunk") return { role: "whole" };
  const ends = finish_reason || finishReason ? "finish" : undefined;
  if (choices.length > 0 && !isObject(delta ?? message) && typeof text !== "string" && !ends) return undefined;
  const { role } = object(delta);
  const isOutput = Object.values(object(delta)).some(isGiven) || isGiven(text);
  return { role: isOutput ? "output" : "other", ends, id: string(id), couldBeFirst: Boolean(role) && !ends };
};
