export type JsonValue = null | boolean | number | string | JsonValue[] | JsonObject;
export type JsonObject = { [key: string]: JsonValue };

/** A member of an object, which may be absent. */
export type Field = JsonValue | undefined;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The parsed text, or `undefined` if it is not JSON. */
export function parseJson(text: string): JsonValue | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const MAX_EMBEDDED_LENGTH = 65536;

/** The object or array of which the field is the JSON text, as when a gateway quotes an error, or else the field. */
export function parseEmbedded(field: Field): Field {
  const mayBeJson = typeof field === "string" && field.length <= MAX_EMBEDDED_LENGTH && /^\s*[[{]/.test(field);
  return (mayBeJson && parseJson(field)) || field;
}

/** Sets an own member. Plain assignment to `__proto__` would change the prototype instead. */
export function setMember(target: JsonObject, key: string, value: JsonValue): void {
  if (key === "__proto__") {
    Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    target[key] = value;
  }
}

/** A deep copy that a JSON round trip leaves unchanged: no `undefined`, `-0` or infinity. */
export function copyJson<T>(value: T): T {
  if (typeof value === "number") return (Number.isFinite(value) ? value + 0 : null) as T;
  if (typeof value !== "object" || value === null) return value;
  if (!Array.isArray(value)) return copyInto({}, value);
  const copy = [];
  for (const element of value) copy.push(copyJson(element ?? null));
  return copy as T;
}

/** Adds a copy of each of the source's members to the target. */
export function copyInto<Target extends object, Source extends object>(
  target: Target,
  source: Source,
): Target & Source {
  for (const key in source) {
    const member = source[key] as JsonValue | undefined;
    // biome-ignore lint/suspicious/noPrototypeBuiltins: V8 compiles this form away inside for-in, and not Object.hasOwn.
    if (member === undefined || !Object.prototype.hasOwnProperty.call(source, key)) continue;
    setMember(target as JsonObject, key, typeof member === "string" || member === null ? member : copyJson(member));
  }
  return target as Target & Source;
}

/** The record without its `undefined` members. */
export function compact<T extends object>(record: T): T {
  const kept: Partial<T> = {};
  for (const key in record) if (record[key] !== undefined) kept[key] = record[key];
  return kept as T;
}

/** The record without its `undefined` members, or `undefined` if it has no others. */
export function unlessEmpty<T extends object>(record: T): T | undefined {
  for (const key in record) if (record[key] !== undefined) return compact(record);
  return undefined;
}

export function without(source: JsonObject, ...names: string[]): JsonObject {
  return Object.fromEntries(Object.entries(source).filter(([name]) => !names.includes(name)));
}
