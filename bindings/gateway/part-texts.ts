// Where each kind of part has its texts, and how they are replaced.
import { MAX_ARGUMENT_DEPTH } from "../../assembly/request/abi.js";
import { names } from "../codec/request/body-reader.js";
import { typeOfName } from "../codec/request/media-types.js";
import { type CallPart, type InputPart, type MediaPart, type Part, readableText } from "../codec/request/neutral.js";
import { ParseBudget } from "../codec/request/parse-budget.js";
import { isSigned } from "../model/content.js";
import type { Native } from "../model/turn.js";
import { DEFAULT_LIMITS } from "../request/body/parse.js";
import { documentText } from "../request/fit/media.js";
import { toBase64 } from "../util/base64.js";
import { isObject, type JsonValue, parseJson } from "../util/json.js";
import { keysInText, withPlainStrings } from "../util/json-text.js";
import { mapped } from "../util/lists.js";
import type { Ranges, Text } from "../util/text.js";
import { encodeUtf8 } from "../util/utf8.js";

/** Gives a text's replacement, or nothing to keep it. */
export type Visit = (decode: () => string) => string | undefined;

/** In JSON that the neutral request does not model, the members that hold words at any depth. */
const WORDS =
  names(`text content output outputs results stdout stderr logs code command commands diff arguments args input
  query queries title context cited_text document_title snippet reason error variables`);
/** Within those, the members that hold a kind, a reference or bytes, and the declarations of tools. */
const NOT_WORDS = /^(type|role|status|id|name|tools?|data|\w*url|error_code|encrypted_\w*|\w*_(id|type))$/;

function inJson<Value extends JsonValue | undefined>(
  value: Value,
  visit: Visit,
  ranges: Ranges,
  areWords = false,
): Value {
  if (typeof value === "string") {
    const isText = areWords && value !== "" && ranges.numberIn(value) === undefined;
    return ((isText ? visit(() => value) : undefined) ?? value) as Value;
  }
  if (typeof value !== "object" || value === null) return value;
  const given = Object.entries(value);
  const entries = given.map(([key, member]) =>
    NOT_WORDS.test(key) ? [key, member] : [key, inJson(member, visit, ranges, areWords || WORDS.has(key))],
  );
  if (entries.every(([, member], at) => member === given[at]?.[1])) return value;
  return (Array.isArray(value) ? entries.map(([, member]) => member) : Object.fromEntries(entries)) as Value;
}

function inNative<Some extends { native?: Native | undefined }>(part: Some, visit: Visit, ranges: Ranges): Some {
  const members = inJson(part.native?.members, visit, ranges);
  return members === part.native?.members ? part : { ...part, native: { ...part.native, members } };
}

/** A document's title is text. The name of a file is not, since hosts tell its type by it. */
function inMedia(part: MediaPart, visit: Visit, ranges: Ranges): MediaPart {
  const { name: title, kind, form } = part;
  const name = title && !typeOfName(title) ? visit(() => title) : undefined;
  const text = kind === "text" && form === "data" ? visit(() => documentText(part, ranges) ?? "") : undefined;
  const named = name === undefined ? part : { ...part, name };
  return inNative(text === undefined ? named : { ...named, value: toBase64(encodeUtf8(text)) }, visit, ranges);
}

/** They are spelled anew, so that no escape can hide a word. A repeated member is shown, as the model will see it. */
function argumentsOf({ value, json }: CallPart, ranges: Ranges): string {
  const spelled = ranges.stringify(ranges.plainJson(value ?? {}));
  const sent = ranges.plain(json);
  return sent === spelled || keysInText(sent) === keysInText(spelled) ? spelled : withPlainStrings(sent);
}

function parsed(text: string, ranges: Ranges): JsonValue | undefined {
  const value = new ParseBudget(DEFAULT_LIMITS.values).admits(text, MAX_ARGUMENT_DEPTH) ? parseJson(text) : undefined;
  return value === undefined ? value : ranges.exact(text, value);
}

function inCall(call: CallPart, visit: Visit, ranges: Ranges): CallPart {
  const isFreeText = call.form === "custom";
  const text = visit(() => (isFreeText ? ranges.plain(call.value as Text) : argumentsOf(call, ranges)));
  if (text === undefined) return call;
  const given = isFreeText ? text : parsed(text, ranges);
  const value = isFreeText || isObject(given) ? (given as JsonValue) : { invalid_arguments: text };
  return { ...call, value, json: ranges.jsonText(value) };
}

/** The part with its texts replaced. Signed reasoning has none, since its signature covers it. */
export function inPart(part: Part, visit: Visit, ranges: Ranges): Part | readonly Part[] {
  const inParts = (parts: readonly InputPart[]): readonly InputPart[] =>
    mapped<Part>(parts, (inner) => inPart(inner, visit, ranges)) as InputPart[];
  switch (part.type) {
    case "text": {
      const text = part.text === "" ? undefined : visit(() => ranges.plain(part.text));
      const params = inJson(part.params, visit, ranges);
      return text === undefined && params === part.params ? part : { ...part, text: text ?? part.text, params };
    }
    case "media":
      return inMedia(part, visit, ranges);
    case "native": {
      if (part.fallback.length === 0) return inNative(part, visit, ranges);
      // Its text was gathered from several members, so a block that is edited goes as that text.
      const fallback = inParts(part.fallback);
      const { container, cache } = part;
      return fallback === part.fallback
        ? part
        : fallback.map((each, at) => ({ ...each, container, cache: at === fallback.length - 1 ? cache : undefined }));
    }
    case "reasoning": {
      const text =
        isSigned(part) || readableText(part) === "" ? undefined : visit(() => ranges.plain(readableText(part)));
      return text === undefined
        ? part
        : { ...part, content: [{ type: part.content[0]?.type === "summary" ? "summary" : "text", text }] };
    }
    case "call":
      return inCall(part, visit, ranges);
    case "result": {
      const { content } = part;
      const isText = typeof content === "string";
      const text =
        content === "" ? undefined : visit(() => (isText ? ranges.plain(content) : ranges.stringify(content)));
      const parts = part.parts && inParts(part.parts);
      if (text === undefined) return parts === part.parts ? part : { ...part, parts };
      const value = isText ? text : (parsed(text, ranges) ?? text);
      return { ...part, parts, content: value, text: typeof value === "string" ? value : "" };
    }
    case "item": {
      const value = inJson(part.value, visit, ranges);
      return value === part.value ? part : { ...part, value };
    }
  }
}
