import { TEXT, TEXT_ENDS, TEXT_LENGTH } from "../../../assembly/abi.js";
import type { StreamItem } from "../../model/items.js";
import { decodeUtf8 } from "../../util/utf8.js";
import type { FragmentTarget } from "../fast-path.js";
import type { Memory } from "./memory.js";

const FIRST_END = TEXT_ENDS >> 2;
/** Up to this length, building a string from its codes beats a call to `TextDecoder`. */
const SHORT_TEXT = 48;

function shortAscii(bytes: Uint8Array, at: number, length: number): string {
  const a = bytes[at] as number;
  const b = bytes[at + 1] as number;
  const c = bytes[at + 2] as number;
  const d = bytes[at + 3] as number;
  if (length === 1) return String.fromCharCode(a);
  if (length === 2) return String.fromCharCode(a, b);
  if (length === 3) return String.fromCharCode(a, b, c);
  if (length === 4) return String.fromCharCode(a, b, c, d);
  const e = bytes[at + 4] as number;
  const f = bytes[at + 5] as number;
  const g = bytes[at + 6] as number;
  if (length === 5) return String.fromCharCode(a, b, c, d, e);
  if (length === 6) return String.fromCharCode(a, b, c, d, e, f);
  if (length === 7) return String.fromCharCode(a, b, c, d, e, f, g);
  const eight = String.fromCharCode(a, b, c, d, e, f, g, bytes[at + 7] as number);
  return length === 8 ? eight : eight + shortAscii(bytes, at + 8, length - 8);
}

/** The engine has checked that the bytes are UTF-8. */
function shortText(bytes: Uint8Array, start: number, end: number): string {
  let text = "";
  for (let at = start; at < end; ) {
    const from = at;
    while (at < end && (bytes[at] as number) < 0x80) at++;
    if (at > from) text += shortAscii(bytes, from, at - from);
    if (at === end) break;
    const length = Math.clz32(~(bytes[at] as number) << 24);
    let point = (bytes[at] as number) & (0x7f >> length);
    for (const next = at++ + length; at < next; at++) point = (point << 6) | ((bytes[at] as number) & 0x3f);
    text += point > 0xffff ? String.fromCodePoint(point) : String.fromCharCode(point);
  }
  return text;
}

function matchedText(memory: Memory, matched: number): string {
  const length = memory.word(TEXT_LENGTH);
  if (length > SHORT_TEXT) return decodeUtf8(memory.span(TEXT, length));
  const isAscii = length === memory.word(FIRST_END + matched - 1);
  return isAscii ? shortAscii(memory.bytes, TEXT, length) : shortText(memory.bytes, TEXT, TEXT + length);
}

/** The items of the fragments just matched, from one decoding of their text. */
export function deltaItems(memory: Memory, matched: number, target: FragmentTarget): StreamItem[] {
  const text = matchedText(memory, matched);
  if (matched > 1) return splitItems(memory, matched, target, text);
  const item = target.deltaItem(text);
  return item ? [item] : [];
}

function splitItems(memory: Memory, matched: number, target: FragmentTarget, text: string): StreamItem[] {
  const items: StreamItem[] = [];
  for (let index = 0, start = 0; index < matched; index++) {
    const end = memory.word(FIRST_END + index);
    const item = target.deltaItem(text.slice(start, end));
    if (item) items.push(item);
    start = end;
  }
  return items;
}
