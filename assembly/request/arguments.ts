// Validates a call's arguments, and tells whether they can cross to another wire unparsed.
import {
  CASE_BIT,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  DOT,
  LOWER_E,
  MINUS,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  ZERO,
} from "../ascii";
import { isFreelySpelled, scanString } from "./strings";
import { afterKey, afterValue, EXACT_DIGITS, skipLiteral, skipSpace, spaces } from "./tokens";
import { wordOf } from "./words";

/** Whether parsing the last arguments would keep every value. */
export let isExact = true;
/** Whether `JSON.stringify` would also give their very text back. This may miss, which only costs time. */
export let isCanonical = true;

/** Parsing may round a long number, makes `1e999` infinite, and loses the sign of `-0`. */
function checkNumber(start: usize, end: usize): void {
  if (end - start > EXACT_DIGITS || (<i32>load<u8>(start) === MINUS && <i32>load<u8>(start, 1) === ZERO))
    isExact = false;
  for (let at = start; at < end; at++) {
    const byte = <i32>load<u8>(at);
    if ((byte | CASE_BIT) === LOWER_E) isExact = false;
    if (byte === DOT) isCanonical = false;
  }
}

function string(start: usize): usize {
  const end = scanString(start);
  if (isFreelySpelled) isCanonical = false;
  return end;
}

function object(start: usize, depth: i32): usize {
  // Each key sets two bits, so a key that repeats finds both of its own set.
  let seen: u64 = 0;
  let at = skipSpace(start + 1);
  while (at && <i32>load<u8>(at) !== CLOSE_BRACE) {
    const end = <i32>load<u8>(at) === QUOTE ? string(at + 1) : 0;
    if (!end) return 0;
    const word = wordOf(at + 1, end);
    const hash = <u64>((<u32>(word ^ (word >> 29)) + <u32>(end - at)) * 0x9e3779b1);
    const bits: u64 = (1 << (hash >> 26)) | (1 << ((hash >> 20) & 63));
    // JavaScript puts keys such as "7" first.
    if ((seen & bits) === bits || <u32>load<u8>(at, 1) - ZERO < 10) isCanonical = false;
    seen |= bits;
    at = afterKey(end);
    if (at) at = afterValue(value(at, depth), CLOSE_BRACE);
  }
  return at ? at + 1 : 0;
}

function value(start: usize, depth: i32): usize {
  const byte = <i32>load<u8>(start);
  if (byte === QUOTE) {
    const end = string(start + 1);
    return end ? end + 1 : 0;
  }
  if (byte !== OPEN_BRACE && byte !== OPEN_BRACKET) {
    const end = skipLiteral(start);
    if (byte < OPEN_BRACKET && end) checkNumber(start, end);
    return end;
  }
  if (depth === 0) return 0;
  if (byte === OPEN_BRACE) return object(start, depth - 1);
  let at = skipSpace(start + 1);
  while (at && <i32>load<u8>(at) !== CLOSE_BRACKET) at = afterValue(value(at, depth - 1), CLOSE_BRACKET);
  return at ? at + 1 : 0;
}

/** Returns where the value at `start` ends, or 0, and sets `isExact` and `isCanonical`. */
export function scanArguments(start: usize, depth: i32): usize {
  const spacesBefore = spaces;
  isExact = true;
  isCanonical = true;
  const end = value(start, depth);
  if (!isExact || spaces !== spacesBefore) isCanonical = false;
  return end;
}
