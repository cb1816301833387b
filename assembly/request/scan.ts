// One pass over a body that accepts exactly what `JSON.parse` does, apart from broken UTF-8, and writes its skeleton.
// Each function returns where its value ends, or 0. `depth` is how many more levels the value may open.
import { CLOSE_BRACE, CLOSE_BRACKET, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../ascii";
import { unescapeString, written } from "../json";
import {
  ARRAY,
  BODY,
  FREELY_SPELLED,
  HAS_LONG_NUMBER,
  MAP,
  MAX_ARGUMENT_DEPTH,
  OBJECT_TEXT,
  PLACEHOLDER_LENGTH,
  SCHEMA,
  SLACK,
  TAG_BITS,
  TEXT,
  VALUE,
} from "./abi";
import { isCanonical, isExact, scanArguments } from "./arguments";
import { Place, placeOfMember } from "./places";
import { isFit, scanSchema } from "./schema";
import { isFreelySpelled, isVisible, scanString } from "./strings";
import { addLeaf, addRange, addString, closeTape, openTape, push, textEnd } from "./tape";
import { afterKey, afterValue, entries, longNumbers, skipLiteral, skipSpace } from "./tokens";

/** Shorter strings stay, so that no word which a reader compares is ever a placeholder. An escape has up to 6 bytes. */
const LIFTED_BYTES: usize = 64;
const LIFTED_ESCAPED_BYTES: usize = 6 * 32;

/** Whether a string's content spells an object that parsing would keep exact. */
function spellsObject(start: usize): bool {
  const text = textEnd() + SLACK;
  if (!unescapeString(start, text)) return false;
  const end = written;
  store<u64>(end, 0);
  const first = skipSpace(text);
  const last = <i32>load<u8>(first) === OPEN_BRACE ? scanArguments(first, MAX_ARGUMENT_DEPTH) : 0;
  return last !== 0 && isExact && skipSpace(last) === end;
}

function string(start: usize, place: Place): usize {
  const end = scanString(start);
  if (!end) return 0;
  const length = end - start;
  const spelling = isFreelySpelled ? FREELY_SPELLED : 0;
  if (place === Place.ArgumentsText && length >= <usize>PLACEHOLDER_LENGTH && spellsObject(start)) {
    addRange(OBJECT_TEXT | spelling, start, end);
  } else if (length >= (spelling ? LIFTED_ESCAPED_BYTES : LIFTED_BYTES) && isVisible(start, end)) {
    addRange(TEXT | spelling, start, end);
  } else {
    addString(start, end);
  }
  return end + 1;
}

/** A schema or arguments: a range if it can pass unread, and otherwise one leaf, which the host parses. */
function subtree(start: usize, place: Place, depth: i32): usize {
  const isSchema = place === Place.Schema;
  const end = isSchema ? scanSchema(start, depth) : scanArguments(start, depth);
  if (!end) return 0;
  const passes = (isSchema ? isFit : isCanonical) && end - start >= <usize>PLACEHOLDER_LENGTH + 2;
  if (passes) addRange(isSchema ? SCHEMA : VALUE, start, end);
  else addLeaf(start, end);
  return end;
}

function container(start: usize, close: i32, place: Place, depth: i32): usize {
  if (depth === 0) return 0;
  const header = push(0);
  let count: u32 = 0;
  let inner = place === Place.Tools ? place : Place.Body;
  let at = skipSpace(start + 1);
  for (; at && <i32>load<u8>(at) !== close; count++) {
    if (close === CLOSE_BRACE) {
      const end = <i32>load<u8>(at) === QUOTE ? scanString(at + 1) : 0;
      if (!end) return 0;
      addString(at + 1, end);
      inner = placeOfMember(place, at + 1, end);
      at = afterKey(end);
      if (!at) return 0;
    }
    at = afterValue(value(at, inner, depth - 1), close);
  }
  store<u32>(header, (count << TAG_BITS) | (close === CLOSE_BRACE ? MAP : ARRAY));
  return at ? at + 1 : 0;
}

function value(at: usize, place: Place, depth: i32): usize {
  const byte = <i32>load<u8>(at);
  if (byte === QUOTE) return string(at + 1, place);
  if (byte === OPEN_BRACKET) return container(at, CLOSE_BRACKET, place, depth);
  if (byte === OPEN_BRACE)
    return place >= Place.Arguments ? subtree(at, place, depth) : container(at, CLOSE_BRACE, place, depth);
  const end = skipLiteral(at);
  if (end) addLeaf(at, end);
  return end;
}

/**
 * Scans the `length` bytes at BODY. Writes the leaves from SLACK after them, and the tape at `tape`. Returns the length
 * of the leaves, or 0 for a body that it does not take.
 */
export function scan(length: u32, depth: i32, values: u32, tape: usize, tapeBytes: usize): u32 {
  const end = <usize>BODY + length;
  store<u64>(end, 0);
  openTape(end + SLACK, tape, tapeBytes);
  const entriesBefore = entries;
  const longBefore = longNumbers;
  const last = value(skipSpace(BODY), Place.Root, depth);
  // The host counts commas and opening brackets, of which an entry has two at most. Near the limit, it decides.
  if (entries - entriesBefore >= values >> 1) return 0;
  store<u32>(HAS_LONG_NUMBER, <u32>(longNumbers !== longBefore));
  const leavesEnd = last && skipSpace(last) === end ? closeTape() : 0;
  return leavesEnd ? <u32>(leavesEnd - end - SLACK) : 0;
}
