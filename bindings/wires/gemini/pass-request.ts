import { list, object } from "../../codec/fields.js";
import { SKIP_SIGNATURE } from "../../codec/request/assistant-turn.js";
import { ifChanged, type PassThrough } from "../../codec/request/request-writer.js";
import type { JsonObject, JsonValue } from "../../util/json.js";
import { camel, listed } from "./proto-json.js";
import { configOf } from "./write-request.js";

function partsOf(content: JsonValue | undefined): JsonObject[] {
  return list(listed(object(content).parts)).map((part) => camel(object(part)));
}

/** Gemini 3 checks the first call of each step since the user last spoke. Gives nothing if all are signed. */
function withPlaceholders(given: readonly JsonValue[]): JsonValue[] | undefined {
  const isModel = (content: JsonValue | undefined): boolean => object(content).role === "model";
  const start = given.findLastIndex(
    (content) => !isModel(content) && !partsOf(content).some((part) => part.functionResponse),
  );
  let contents: JsonValue[] | undefined;
  let stepHasCall = false;
  for (let index = start + 1; index < given.length; index++) {
    const parts = partsOf(given[index]);
    const first = parts.findIndex((part) => part.functionCall);
    if (first >= 0 && !stepHasCall && !parts[first]?.thoughtSignature) {
      contents ??= [...given];
      contents[index] = {
        ...object(given[index]),
        parts: parts.with(first, { ...parts[first], thoughtSignature: SKIP_SIGNATURE }),
      };
    }
    stepHasCall = isModel(given[index]) && (stepHasCall || first >= 0);
  }
  return contents;
}

export const geminiDemands: PassThrough = (body, draft) => {
  const members: Record<string, unknown> = {};
  const contents = draft.host.requiresCallSignature && withPlaceholders(list(body.contents));
  if (contents) {
    draft.context.report("filled", "signature", "A call without a signature has Gemini's placeholder");
    members.contents = contents;
  }
  const config = ifChanged(draft, () => configOf(draft));
  if (config) {
    members.generation_config = undefined;
    members.generationConfig = { ...camel(object(camel(body).generationConfig)), ...config };
  }
  return members;
};
