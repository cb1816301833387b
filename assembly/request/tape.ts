// Writes the skeleton: its leaves as one JSON array, and a tape that says how they nest. The host builds objects from
// a tape four times as fast as `JSON.parse` does from text, in which it must look up every key anew.
import { CLOSE_BRACKET, COMMA, OPEN_BRACKET, QUOTE } from "../ascii";
import { BODY, LEAF, PLACEHOLDER_LENGTH, TAG_BITS, WORD_SLOTS, WORDS } from "./abi";
import { copy, writePlaceholder } from "./placeholder";
import { wordOf } from "./words";

/** A slot is | first eight bytes | next eight bytes | leaf | scan | and counts only during the scan that filled it. */
const SLOT_BYTES = 24;
const LONGEST_WORD: usize = 16;

let text: usize = 0;
let leaves: u32 = 0;
let tape: usize = 0;
let tapeEnd: usize = 0;
let scans: u32 = 0;

export function openTape(textAt: usize, tapeAt: usize, tapeBytes: usize): void {
  store<u8>(textAt, OPEN_BRACKET);
  text = textAt + 1;
  leaves = 0;
  tape = tapeAt;
  tapeEnd = tapeAt + tapeBytes;
  if (++scans !== 0) return;
  memory.fill(WORDS, 0, WORD_SLOTS * SLOT_BYTES);
  scans = 1;
}

/** Where the leaves end for now. What follows is free for scratch. */
export function textEnd(): usize {
  return text;
}

/** Returns where the leaves end, or 0 if the tape ran out of room. */
export function closeTape(): usize {
  if (leaves > 0) text--;
  store<u8>(text, CLOSE_BRACKET);
  return tape < tapeEnd ? text + 1 : 0;
}

/** Adds an entry and returns its address. A full tape keeps overwriting its last one. */
export function push(entry: u32): usize {
  const at = tape;
  store<u32>(at, entry);
  if (at < tapeEnd) tape = at + 4;
  return at;
}

function endLeaf(end: usize): void {
  store<u8>(end, COMMA);
  text = end + 1;
  push((leaves++ << TAG_BITS) | LEAF);
}

/** A value as the body spells it. */
export function addLeaf(start: usize, end: usize): void {
  endLeaf(copy(text, start, end - start));
}

/** A string by its content. Short ones, such as keys and types, recur, and share one leaf. */
export function addString(start: usize, end: usize): void {
  if (end - start <= LONGEST_WORD) {
    const low = wordOf(start, end);
    const high = end - start > 8 ? wordOf(start + 8, end) : 0;
    const mixed = low ^ (high * 31);
    const slot = <usize>WORDS + (((<u32>(mixed ^ (mixed >> 29)) * 0x9e3779b1) >> 16) & (WORD_SLOTS - 1)) * SLOT_BYTES;
    if (load<u64>(slot) === low && load<u64>(slot, 8) === high && load<u32>(slot, 20) === scans) {
      push((load<u32>(slot, 16) << TAG_BITS) | LEAF);
      return;
    }
    store<u64>(slot, low);
    store<u64>(slot, high, 8);
    store<u32>(slot, leaves, 16);
    store<u32>(slot, scans, 20);
  }
  addLeaf(start - 1, end + 1);
}

/** The range must be no shorter than its placeholder, so that the leaves never outgrow the body. */
export function addRange(kind: i32, start: usize, end: usize): void {
  store<u8>(text, QUOTE);
  writePlaceholder(text + 1, kind, <u32>(start - BODY), <u32>(end - BODY));
  store<u8>(text + 1 + PLACEHOLDER_LENGTH, QUOTE);
  endLeaf(text + PLACEHOLDER_LENGTH + 2);
}
