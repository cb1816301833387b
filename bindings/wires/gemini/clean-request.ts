import {
  holdsEnvelope,
  type RequestCleaner,
  reportEnvelope,
  rewriteList,
  without,
} from "../../codec/answer/request-cleaner.js";
import { list, object } from "../../codec/fields.js";
import { isObject, type JsonObject, type JsonValue } from "../../util/json.js";

const SIGNATURES = ["thoughtSignature", "thought_signature"];
const CALLS_AND_RESULTS = ["functionCall", "function_call", "functionResponse", "function_response"];

function hasEnvelope(content: JsonValue): boolean {
  return list(object(content).parts).some((part) => SIGNATURES.some((name) => holdsEnvelope(object(part)[name])));
}

/** The indexes of the contents of each turn with an envelope, and of its results. The SDK keeps a content a chunk. */
function foreignIndexes(contents: readonly JsonValue[]): Set<number> {
  const foreign = new Set<number>();
  const isModel = (index: number): boolean => object(contents[index]).role === "model";
  for (const [index, content] of contents.entries()) {
    if (foreign.has(index) || !hasEnvelope(content)) continue;
    let at = index;
    while (isModel(at - 1)) at--;
    for (; at <= index || isModel(at - 1); at++) foreign.add(at);
  }
  return foreign;
}

/** Some endpoints refuse an id that Gemini did not issue. */
function cleanPart(part: JsonObject): JsonObject | undefined {
  if (part.thought === true || part.text === "") return undefined;
  const cleaned = without(part, ...SIGNATURES);
  for (const name of CALLS_AND_RESULTS) {
    const value = cleaned[name];
    if (isObject(value)) cleaned[name] = without(value, "id");
  }
  return cleaned;
}

export const cleanGeminiRequest: RequestCleaner = (body, report) => {
  const foreign = foreignIndexes(list(body.contents));
  return rewriteList(body, "contents", (content, index) => {
    if (!foreign.has(index)) return content;
    if (hasEnvelope(content)) reportEnvelope(report, `contents[${index}]`);
    const cleaned = rewriteList(content, "parts", cleanPart);
    return list(cleaned.parts).length > 0 ? cleaned : undefined;
  });
};
