import { verdictOf } from "../../accumulator/tool-calls.js";
import { list, object, string } from "../../codec/fields.js";
import type { ResponseReader } from "../../codec/stream-reader.js";
import { isObject, type JsonObject } from "../../util/json.js";
import { REASONS } from "./read-stream.js";

/** A block in its request form, as the stream's `start` and deltas. */
function streamedForm(block: JsonObject): [start: JsonObject | undefined, deltas: JsonObject[]] {
  const { text, toolUse, reasoningContent, citationsContent } = block;
  if (typeof text === "string") return [undefined, [{ text }]];
  if (isObject(toolUse)) {
    const { input = null, ...head } = toolUse;
    return [{ toolUse: head }, [{ toolUse: { input: input ?? "{}" } }]];
  }
  if (isObject(reasoningContent)) {
    const { reasoningText, redactedContent = null } = reasoningContent;
    return [undefined, [{ reasoningContent: { ...object(reasoningText), redactedContent } }]];
  }
  if (!isObject(citationsContent)) return [block, []];
  const texts = list(citationsContent.content).map((part) => ({ text: string(object(part).text) }));
  return [undefined, [...texts, ...list(citationsContent.citations).map((citation) => ({ citation }))]];
}

export const readBedrockResponse: ResponseReader = (body): JsonObject[] | undefined => {
  const { output, stopReason, $metadata: _, ...metadata } = body;
  if (!isObject(output) || typeof stopReason !== "string") return undefined;
  const wasStopped = verdictOf(REASONS.normalize(stopReason)) === "incomplete" || REASONS.isFailure(stopReason);
  const blocks = list(object(output.message).content).flatMap((block, contentBlockIndex, all): JsonObject[] => {
    const [start, deltas] = streamedForm(object(block));
    const opening = start ? [{ contentBlockStart: { contentBlockIndex, start } }] : [];
    // The API closes the JSON of a call that it cut, so the last call of a stopped turn only looks whole.
    if (wasStopped && start?.toolUse && contentBlockIndex === all.length - 1) return opening;
    const fragments = deltas.map((delta) => ({ contentBlockDelta: { contentBlockIndex, delta } }));
    return [...opening, ...fragments, { contentBlockStop: { contentBlockIndex } }];
  });
  return [...blocks, { messageStop: { stopReason } }, { metadata }];
};
