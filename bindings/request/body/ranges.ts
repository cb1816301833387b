import {
  DIGIT_BITS,
  DIGITS_BEFORE_BACKSLASH,
  END_AT,
  FIRST_DIGIT,
  FREELY_SPELLED,
  KIND_AT,
  MARK,
  NESTED,
  OBJECT,
  OBJECT_TEXT,
  OFFSET_DIGITS,
  PLACEHOLDER_LENGTH,
  SCHEMA,
  SECRET_LENGTH,
  START_AT,
  TEXT,
  VALUE,
} from "../../../assembly/request/abi.js";
import { isObject, type JsonObject, type JsonValue, setMember } from "../../util/json.js";
import { carry, type Range, Ranges, type Text } from "../../util/text.js";
import { decodeUtf8, utf8Length } from "../../util/utf8.js";

const BACKSLASH = 0x5c;
const SPACE = 0x20;
const DIGIT_MASK = (1 << DIGIT_BITS) - 1;
const LONGEST_ESCAPE = 6;
/** The whole characters and escapes at the start of a string's content that was cut anywhere. */
const WHOLE_PREFIX = /^(?:[^\\]|\\u.{4}|\\[^u])*/;

function digit(value: number): number {
  return FIRST_DIGIT + value + (value >= DIGITS_BEFORE_BACKSLASH ? 1 : 0);
}

function spellOffset(offset: number): string {
  const places = Array.from({ length: OFFSET_DIGITS }, (_, place) =>
    digit((offset >> (place * DIGIT_BITS)) & DIGIT_MASK),
  );
  return String.fromCharCode(...places);
}

function offsetAt(text: string, at: number): number {
  let offset = 0;
  for (let place = 0; place < OFFSET_DIGITS; place++) {
    const value = text.charCodeAt(at + place) - FIRST_DIGIT;
    offset |= (value > DIGITS_BEFORE_BACKSLASH ? value - 1 : value) << (place * DIGIT_BITS);
  }
  return offset;
}

/** Random bytes are drawn for many requests at once, and never at module scope, where workerd forbids it. */
let pool = new Uint8Array(0);
let drawn = 0;

function drawMarker(): string {
  if (drawn === pool.length) {
    pool = crypto.getRandomValues(new Uint8Array(1024 * SECRET_LENGTH));
    drawn = 0;
  }
  const next = (): number => digit((pool[drawn++] as number) & DIGIT_MASK);
  return String.fromCharCode(MARK, next(), next(), next(), next(), next(), next(), next(), next());
}

/** The placeholders of one body. `assembly/request/abi.ts` has their layout. */
export class BodyRanges extends Ranges {
  /** How each of them starts: the mark and the secret. */
  readonly marker = drawMarker();
  /** The scan sets this. */
  hasLongNumber = false;

  constructor(readonly bytes: Uint8Array) {
    super();
  }

  /** `JSON.parse` for a part of the body, which the scan has found to be valid. */
  parse(json: string): JsonValue {
    const parsed: JsonValue = JSON.parse(json);
    return this.hasLongNumber ? this.exact(json, parsed) : parsed;
  }

  override plain(text: Text): string {
    return this.resolve(carry(text)) as string;
  }

  override plainJson<T extends JsonValue>(value: T | Range): T {
    if (typeof value === "string") return this.resolve(value) as T;
    if (Array.isArray(value)) return value.map((element) => this.plainJson(element)) as T;
    if (!isObject(value)) return value as T;
    const copy: JsonObject = {};
    for (const key of Object.keys(value)) setMember(copy, key, this.plainJson((value as JsonObject)[key] as JsonValue));
    return copy as T;
  }

  override jsonText(value: JsonValue | Range): Text {
    const kind = typeof value === "string" ? this.soleKind(value) : 0;
    if (kind === VALUE) return this.withKind(value as string, NESTED);
    return kind === TEXT ? `"${this.withKind(value as string, NESTED)}"` : super.jsonText(value);
  }

  override size(value: unknown): number {
    const text = JSON.stringify(value);
    let size = utf8Length(text);
    for (let at = text.indexOf(this.marker); at >= 0; at = text.indexOf(this.marker, at + PLACEHOLDER_LENGTH)) {
      size += offsetAt(text, at + END_AT) - offsetAt(text, at + START_AT) - PLACEHOLDER_LENGTH;
      if (text.charCodeAt(at + KIND_AT) >= OBJECT) size -= '""'.length;
    }
    return size;
  }

  override head(range: Text, length: number): string {
    const text = carry(range);
    const kind = this.soleKind(text);
    if (kind === 0 || kind >= NESTED) return this.characters(text).slice(0, length);
    const start = offsetAt(text, START_AT);
    const end = Math.min(offsetAt(text, END_AT), start + (length + 1) * LONGEST_ESCAPE);
    const spelling = decodeUtf8(this.bytes.subarray(start, end));
    const head: string = spelling.includes("\\") ? JSON.parse(`"${WHOLE_PREFIX.exec(spelling)?.[0]}"`) : spelling;
    return head.slice(0, length);
  }

  override startsWith(range: Text, prefix: string): boolean {
    const text = carry(range);
    const first = this.soleKind(text) === 0 ? BACKSLASH : this.bytes[offsetAt(text, START_AT)];
    return (first === prefix.charCodeAt(0) || first === BACKSLASH) && this.head(text, prefix.length) === prefix;
  }

  override tail(range: Text, length: number): Text {
    const text = carry(range);
    const kind = this.soleKind(text);
    const start = offsetAt(text, START_AT);
    const next = this.bytes[start + length] ?? 0;
    // What remains must start as the scan would demand: with a character that shows that it is not blank.
    const staysRange =
      kind !== 0 && kind < OBJECT_TEXT && start + length < offsetAt(text, END_AT) && next > SPACE && next < MARK;
    if (!staysRange || this.bytes.subarray(start, start + length + 1).includes(BACKSLASH))
      return this.characters(text).slice(length);
    return text.slice(0, START_AT) + spellOffset(start + length) + text.slice(END_AT);
  }

  override objectIn(range: Text): Range | undefined {
    const text = carry(range);
    const spellsObject = (this.soleKind(text) & ~FREELY_SPELLED) === OBJECT_TEXT;
    return spellsObject ? (this.withKind(text, OBJECT) as Text as Range) : undefined;
  }

  override isObject(value: unknown): value is Range {
    return typeof value === "string" && this.soleKind(value) >= OBJECT;
  }

  private resolve(text: string): JsonValue {
    return text.length === PLACEHOLDER_LENGTH && this.soleKind(text) >= OBJECT
      ? this.parse(this.content(text, 0))
      : this.characters(text);
  }

  private characters(text: string): string {
    if (text.length < PLACEHOLDER_LENGTH) return text;
    let result = "";
    let done = 0;
    for (let at = text.indexOf(this.marker); at >= 0; at = text.indexOf(this.marker, done)) {
      result += text.slice(done, at) + this.content(text, at);
      done = at + PLACEHOLDER_LENGTH;
    }
    return done === 0 ? text : result + text.slice(done);
  }

  /** The kind of a text that is one placeholder and nothing more, or else 0. */
  private soleKind(text: string): number {
    if (text.length !== PLACEHOLDER_LENGTH) return 0;
    const { marker } = this;
    for (let at = 0; at < KIND_AT; at++) if (text.charCodeAt(at) !== marker.charCodeAt(at)) return 0;
    return text.charCodeAt(KIND_AT);
  }

  private withKind(text: string, kind: number): string {
    return this.marker + String.fromCharCode(kind) + text.slice(START_AT);
  }

  private content(text: string, at: number): string {
    const spelling = decodeUtf8(this.bytes.subarray(offsetAt(text, at + START_AT), offsetAt(text, at + END_AT)));
    const kind = text.charCodeAt(at + KIND_AT);
    return kind === NESTED || kind >= SCHEMA || !spelling.includes("\\") ? spelling : JSON.parse(`"${spelling}"`);
  }
}
