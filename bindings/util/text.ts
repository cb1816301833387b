// Most of a request is long strings that only move. The Wasm request path leaves them in the body's bytes, and puts a
// short placeholder in the place of each. This file has all that readers, rules and writers may do with such a string.
import type { JsonValue } from "./json.js";
import { quoteInexactNumbers } from "./json-numbers.js";
import { mintId } from "./mint.js";
import { utf8Length } from "./utf8.js";

declare const opaque: unique symbol;

/** A value that may still lie in the body's bytes. It has no members, so nothing can look into it by accident. */
export interface Range {
  readonly [opaque]: true;
}

export type Text = string | Range;

/** Hands a value to the output unread. The splice puts its bytes in. */
export function carry<T>(value: T): Exclude<T, Range> {
  return value as Exclude<T, Range>;
}

/** The scan never lifts a blank string, so a placeholder answers for its text. */
export function isBlank(text: Text): boolean {
  return carry(text).trim() === "";
}

export function join(texts: readonly Text[], separator = ""): Text {
  return texts.length === 1 ? (texts[0] as Text) : texts.join(separator);
}

/**
 * The meaning of the strings of one body. In this class none is a placeholder for bytes, as on the TS engine. On both
 * engines, a number that a double cannot hold is a string of a random marker and its digits, until it is written.
 */
export class Ranges {
  private numberMarker: string | undefined;

  /** `JSON.parse` of valid JSON that may have long numbers. `parsed` is the result if it has none. */
  exact(json: string, parsed: JsonValue): JsonValue {
    const marker = this.numberMarker ?? `#${mintId()}#`;
    const quoted = quoteInexactNumbers(json, marker);
    if (quoted === json) return parsed;
    this.numberMarker = marker;
    return JSON.parse(quoted);
  }

  /** The nearest double, if the value stands for a number. */
  numberIn(value: unknown): number | undefined {
    const marker = this.numberMarker;
    return marker && typeof value === "string" && value.startsWith(marker)
      ? Number(value.slice(marker.length))
      : undefined;
  }

  /** `JSON.stringify`, with every number as it was spelled. Placeholders stay. */
  stringify(value: unknown): string {
    const json = JSON.stringify(value);
    const marker = this.numberMarker;
    return marker ? json.replace(new RegExp(`"${marker}([\\d.eE+-]+)"|${marker}`, "g"), "$1") : json;
  }

  /** The value with doubles for its numbers, for a caller who keeps it. */
  rounded<T>(value: T): T {
    return this.numberMarker ? JSON.parse(this.stringify(value)) : value;
  }

  /** The JSON of a value that may hold ranges. */
  jsonText(value: JsonValue | Range): Text {
    return this.stringify(this.plainJson(value));
  }

  /** The characters themselves. This costs time in proportion to their number. */
  plain(text: Text): string {
    return carry(text);
  }

  /** The value with no placeholder left at any depth. */
  plainJson<T extends JsonValue>(value: T | Range): T {
    return value as T;
  }

  /** The size of a value as JSON in UTF-8, without reading its ranges. */
  size(value: unknown): number {
    return utf8Length(JSON.stringify(value));
  }

  head(text: Text, length: number): string {
    return carry(text).slice(0, length);
  }

  /** For a prefix of ASCII characters. */
  startsWith(text: Text, prefix: string): boolean {
    return carry(text).startsWith(prefix);
  }

  /** What follows a prefix of `length` ASCII characters. */
  tail(text: Text, length: number): Text {
    return carry(text).slice(length);
  }

  /** The object that a text spells, if the scan found that parsing would leave it exactly as it is. */
  objectIn(_text: Text): Range | undefined {
    return undefined;
  }

  /** Whether it stands for an object: a schema that fits every wire, or arguments that parsing would keep exact. */
  isObject(_value: unknown): _value is Range {
    return false;
  }
}
