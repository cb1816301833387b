import { UnknownPayload } from "../../model/unknown-payload.js";
import { isRandom, LABELLED_WORD, VENDOR_KEY } from "./forms.js";

export const MASK = "[key]";
export type Span = [start: number, end: number];

/** Keys are looked up by this many first characters. None is shorter. */
const HEAD_LENGTH = 6;
/** One vendor's keys all start alike. Past this many, further ones go under a head that is a character longer. */
const KEYS_PER_HEAD = 4;
/** A quote may be cut. This much of a key's start is masked as the key is. */
const TELLING_LENGTH = 12;
const WORD_REST = /[\w-]*/y;

const pairAt = (text: string, at: number): number =>
  ((text.charCodeAt(at) & 127) << 7) | (text.charCodeAt(at + 1) & 127);

function spellingsOf(key: string): string[] {
  const unescaped = key.replace(/%([2-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  return [key, unescaped, encodeURIComponent(key.toWellFormed()), key.replaceAll("/", "\\/")];
}

/** The keys that a capture has stated so far. It masks those, and any whose form gives it away. */
export class KeyMask {
  private readonly known = new Set<string>();
  private readonly byHead = new Map<string, string[]>();
  /** Marks the first two characters of each key, which spares nearly every look-up. */
  private readonly firstPairs = new Uint8Array(2 ** 14);

  add(keys: string[]): void {
    for (const key of keys.flatMap(spellingsOf)) {
      if (key.length < HEAD_LENGTH || this.known.has(key)) continue;
      this.known.add(key);
      this.firstPairs[pairAt(key, 0)] = 1;
      let length = HEAD_LENGTH;
      while (length < key.length && (this.byHead.get(key.slice(0, length))?.length ?? 0) >= KEYS_PER_HEAD) length++;
      const head = key.slice(0, length);
      if (!this.byHead.get(head)?.push(key)) this.byHead.set(head, [key]);
    }
  }

  /** Whether more text could make this word a key that is known. */
  startsKey(word: string): boolean {
    return this.byHead.has(word.slice(0, HEAD_LENGTH));
  }

  /** Where the text has keys, in order. */
  spansIn(text: string): Span[] {
    if (text.length < HEAD_LENGTH) return [];
    this.add(text.match(VENDOR_KEY) ?? []);
    this.add(Array.from(text.matchAll(LABELLED_WORD), ([, word = ""]) => word.replace(/\.$/, "")).filter(isRandom));
    const spans: Span[] = [];
    for (let at = 0; this.known.size > 0 && at < text.length; at++) {
      const length = this.firstPairs[pairAt(text, at)] ? this.keyLengthAt(text, at) : 0;
      if (length === 0) continue;
      WORD_REST.lastIndex = at + length;
      WORD_REST.test(text);
      spans.push([at, WORD_REST.lastIndex]);
      at = WORD_REST.lastIndex - 1;
    }
    return spans;
  }

  text(text: string): string {
    return withoutSpans(text, this.spansIn(text));
  }

  /** A masked copy of an item, a completion or other JSON. */
  value<T>(value: T): T {
    const { size } = this.known;
    const masked = this.copy(value);
    // A key that a late member gave away may stand in an earlier one too.
    return (this.known.size > size ? this.copy(value) : masked) as T;
  }

  private copy(value: unknown): unknown {
    if (typeof value === "string") return this.text(value);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((element) => this.copy(element));
    if (value instanceof UnknownPayload) return new UnknownPayload(this.value(value.value));
    return Object.fromEntries(Object.entries(value).map(([name, member]) => [this.text(name), this.copy(member)]));
  }

  private *keysThatMayStart(text: string, at: number): Generator<string> {
    for (let end = at + HEAD_LENGTH; end <= text.length; end++) {
      const keys = this.byHead.get(text.slice(at, end));
      if (!keys) return;
      yield* keys;
    }
  }

  private keyLengthAt(text: string, at: number): number {
    let longest = 0;
    for (const key of this.keysThatMayStart(text, at)) {
      let length = HEAD_LENGTH;
      while (length < key.length && key[length] === text[at + length]) length++;
      const isCut = at + length === text.length ? length >= TELLING_LENGTH : /[….*]/.test(text.charAt(at + length));
      if (length === key.length || isCut) longest = Math.max(longest, length);
    }
    return longest;
  }
}

/** `offset` is where the text starts among the positions of `spans`. A key that began before it leaves no second mask. */
export function withoutSpans(text: string, spans: Span[], offset = 0, isFirst = true): string {
  let masked = "";
  let from = 0;
  for (const [start, end] of spans) {
    if (end <= offset || start >= offset + text.length) continue;
    masked += text.slice(from, Math.max(start - offset, 0)) + (start >= offset || isFirst ? MASK : "");
    from = end - offset;
  }
  return masked + text.slice(from);
}
