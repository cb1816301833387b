import type { FactsReader } from "../../codec/event-facts.js";
import { count, list, object, string } from "../../codec/fields.js";
import { isObject } from "../../util/json.js";

export const geminiFacts: FactsReader = (event) => {
  const { candidates, promptFeedback, usageMetadata, responseId } = isObject(event.response) ? event.response : event;
  const { content, finishReason } = object(list(candidates)[0]);
  if (!content && !finishReason && !promptFeedback && !usageMetadata) return undefined;
  const inputTokens = count(object(usageMetadata).promptTokenCount);
  const isBlocked = Boolean(object(promptFeedback).blockReason);
  const role = content || finishReason || isBlocked ? "output" : "other";
  const ends = isBlocked ? "close" : finishReason ? "finish" : undefined;
  return { role, ends, id: string(responseId), couldBeFirst: true, inputTokens };
};
