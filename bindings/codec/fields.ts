// Any field of a frame may be missing or of the wrong type. These readers turn both into "not given".
import type { FinishReason } from "../model/final.js";
import { isObject, type JsonObject, type JsonValue } from "../util/json.js";

type Field = JsonValue | undefined;

const NO_MEMBERS: JsonObject = Object.freeze({});
const NO_ELEMENTS: readonly JsonValue[] = [];

export function object(field: Field): JsonObject {
  return isObject(field) ? field : NO_MEMBERS;
}

export function list(field: Field): readonly JsonValue[] {
  return Array.isArray(field) ? field : NO_ELEMENTS;
}

export function string(field: Field): string {
  return typeof field === "string" ? field : "";
}

/** A count or an index. */
export function count(field: Field): number {
  return typeof field === "number" && field > 0 && field <= Number.MAX_SAFE_INTEGER ? field : 0;
}

export function isGiven(field: Field): field is JsonValue {
  if (typeof field !== "object") return field !== undefined && field !== "";
  return field !== null && (Array.isArray(field) ? field : Object.keys(field)).length > 0;
}

/** Those of the named members that are given. */
export function pick(source: JsonObject, ...names: string[]): JsonObject | undefined {
  let picked: JsonObject | undefined;
  for (const name of names) {
    const value = source[name];
    if (!isGiven(value)) continue;
    picked ??= {};
    picked[name] = value;
  }
  return picked;
}

/** Maps a wire's own finish reasons. One that is not listed is `other`, and `""` is none. */
export function finishReasons(
  table: Partial<Record<FinishReason, string[]>>,
): (native: string) => FinishReason | undefined {
  return (native) => {
    if (native === "") return undefined;
    for (const reason in table) if (table[reason as FinishReason]?.includes(native)) return reason as FinishReason;
    return "other";
  };
}
