import { isObject, type JsonValue } from "./json.js";

/** A copy with every object's keys sorted. Databases reorder keys, and providers hash the request's prefix. */
export function sortKeys<T>(value: T): T {
  if (Array.isArray(value)) return value.map(sortKeys) as T;
  if (!isObject(value)) return value;
  const members = Object.keys(value)
    .sort()
    .map((key): [string, JsonValue | undefined] => [key, sortKeys(value[key])]);
  return Object.fromEntries(members) as T;
}
