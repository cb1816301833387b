// Any field of a frame may be missing or of the wrong type. These readers turn both into "not given".
import { type Field, isObject, type JsonObject, type JsonValue } from "../util/json.js";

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

/** A count or an index, which Gemini's JSON and some servers may spell as a string of digits. */
export function count(field: Field): number {
  if (typeof field === "number") return field > 0 && field <= Number.MAX_SAFE_INTEGER ? field : 0;
  return typeof field === "string" && /^\d{1,15}$/.test(field) ? Number(field) : 0;
}

export function tokens(field: Field): number {
  return Math.round(count(field));
}

export function isGiven(field: Field): field is JsonValue {
  if (typeof field !== "object") return field !== undefined && field !== "";
  if (Array.isArray(field)) return field.length > 0;
  for (const _ in field) return true;
  return false;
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

/** Tells one call's start event from another's. A start that is sent twice would otherwise add a call with `{}`. */
export function callLabel(index: number, id: Field, name: Field): string {
  return `${index} ${string(id)} ${string(name)}`;
}
