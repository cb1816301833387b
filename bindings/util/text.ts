// Most of a request is long strings that only move. The Wasm request path leaves them in the body's bytes, and puts a
// short placeholder in the place of each. This file has all that readers and writers may do with such a string.
import { isObject, type JsonObject, type JsonValue, setMember } from "./json.js";

declare const opaque: unique symbol;

/** A value that may still lie in the body's bytes. It has no members, so nothing can look into it by accident. */
export interface Range {
  readonly [opaque]: true;
}

export type Text = string | Range;

type LongMember = "text" | "content" | "data" | "url" | "description" | "parameters" | "arguments" | "argumentsJson";

/** `T` with a `Range` allowed in each member that can be long. The data of reasoning is always a plain string. */
export type Lazy<T> = T extends
  | Uint8Array
  | { type: "encrypted" | "redacted" }
  | string
  | number
  | boolean
  | undefined
  | null
  ? T
  : JsonValue[] extends T
    ? T
    : T extends readonly unknown[]
      ? { [K in keyof T]: Lazy<T[K]> }
      : string extends keyof T
        ? T
        : { [K in keyof T]: Lazy<T[K]> | (K extends LongMember ? RangeFor<T[K]> : never) };
type RangeFor<Member> = Member extends readonly unknown[] | undefined ? never : Range;

/** The bytes of one body, and the meaning of its placeholders. At run time a `Range` is a string that holds some. */
export interface Ranges {
  /** The value, with its placeholders replaced by what they stand for. */
  resolve(text: string): JsonValue;
  /** At least the first `length` characters. */
  head(text: string, length: number): string;
  /** What follows the first `length` characters, which are ASCII. */
  tail(text: string, length: number): string;
  /** The JSON of what one placeholder stands for, if that can be had without reading it. */
  jsonText(text: string): string | undefined;
  /** False if the text surely does not start with this ASCII character. */
  mayStartWith(text: string, code: number): boolean;
  /** Whether the scan found the text to spell an object that parsing would leave exactly as it is. */
  spellsObject(text: string): boolean;
  /** A placeholder for that object. */
  asObject(text: string): string;
  /** Whether it stands for an object: a schema that fits every wire, or arguments that parsing would keep exact. */
  isObject(text: string): boolean;
}

let current: Ranges | undefined;

/** Runs `work`, which must be synchronous, with the placeholders of one body in force. */
export function withRanges<T>(ranges: Ranges | undefined, work: () => T): T {
  const outer = current;
  current = ranges;
  try {
    return work();
  } finally {
    current = outer;
  }
}

/** Hands a value to the output unread. The splice puts its bytes in. */
export function carry<T>(value: T): Exclude<T, Range> {
  return value as Exclude<T, Range>;
}

/** The characters themselves. This costs time in proportion to their number. */
export function plain(text: Text): string {
  return current ? (current.resolve(carry(text)) as string) : carry(text);
}

/** The value with no placeholder left at any depth. */
export function plainJson<T extends JsonValue>(value: T | Range): T {
  if (!current) return value as T;
  if (typeof value === "string") return current.resolve(value) as T;
  if (Array.isArray(value)) return value.map(plainJson) as T;
  if (!isObject(value)) return value as T;
  const copy: JsonObject = {};
  for (const key of Object.keys(value)) setMember(copy, key, plainJson((value as JsonObject)[key] as JsonValue));
  return copy as T;
}

/** The scan never lifts a blank string, so a placeholder answers for its text. */
export function isBlank(text: Text): boolean {
  return carry(text).trim() === "";
}

export function join(texts: readonly Text[], separator = ""): Text {
  return texts.length === 1 ? (texts[0] as Text) : texts.join(separator);
}

export function head(text: Text, length: number): string {
  return (current ? current.head(carry(text), length) : carry(text)).slice(0, length);
}

/** For a prefix of ASCII characters. */
export function startsWith(text: Text, prefix: string): boolean {
  return current?.mayStartWith(carry(text), prefix.charCodeAt(0)) !== false && head(text, prefix.length) === prefix;
}

/** What follows a prefix of `length` ASCII characters. */
export function tail(text: Text, length: number): Text {
  return current ? current.tail(carry(text), length) : carry(text).slice(length);
}

/** `JSON.stringify`, for a value that may hold ranges. */
export function jsonText(value: JsonValue | Range): Text {
  return (typeof value === "string" && current?.jsonText(value)) || JSON.stringify(plainJson(value));
}

/** Whether the text is known to spell an object, with no number in it that parsing would round. */
export function spellsObject(text: Text): boolean {
  return current?.spellsObject(carry(text)) === true;
}

/** The object, for a text that `spellsObject` vouches for. */
export function objectIn(text: Text): JsonValue | Range {
  return current ? current.asObject(carry(text)) : JSON.parse(carry(text));
}

export function isObjectRange(value: unknown): value is Range {
  return typeof value === "string" && current?.isObject(value) === true;
}
