// Follows a call's argument text as `JsonScanner` does, so that only the fragment which closes it leaves the fast path.
import { DEPTH_UNIT, ESCAPED, IN_STRING } from "./abi";
import { BACKSLASH, CLOSE_BRACE, CLOSE_BRACKET, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "./ascii";

/** The nesting after the text from `start` to `end`, or 0 if the text closes the outermost bracket. */
export function followBrackets(before: u32, start: usize, end: usize): u32 {
  let nesting = before;
  for (let at = start; at < end && nesting; at++) {
    const byte = <i32>load<u8>(at);
    if (nesting & ESCAPED) nesting ^= ESCAPED;
    else if (byte === QUOTE) nesting ^= IN_STRING;
    else if (nesting & IN_STRING) nesting |= byte === BACKSLASH ? ESCAPED : 0;
    else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) nesting += DEPTH_UNIT;
    else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) nesting -= DEPTH_UNIT;
  }
  return nesting;
}
