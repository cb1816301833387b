// The grammar of JSON between values. Each function returns where the next token starts, or 0 if the text is not JSON.
// The text ends in zero bytes, which no token accepts.
import { CASE_BIT, COLON, COMMA, CR, LF, LOWER_E, SPACE, TAB } from "../ascii";
import { skipNumber } from "../json";

const TRUE: u32 = 0x65757274;
const NULL: u32 = 0x6c6c756e;
const FALS: u32 = 0x736c6166;

/** How many runs of white space have been skipped. */
export let spaces: u32 = 0;

/** How many values have been seen inside containers. It wraps around, so only differences count. */
export let entries: u32 = 0;

/** The most characters in a number that `JSON.parse` surely keeps exact. */
export const EXACT_DIGITS: usize = 15;

/** How many numbers have been seen that parsing might change. Only differences count. */
export let longNumbers: u32 = 0;

function hasExponent(start: usize, end: usize): bool {
  for (let at = start; at < end; at++) if ((<i32>load<u8>(at) | CASE_BIT) === LOWER_E) return true;
  return false;
}

function skipRun(start: usize): usize {
  let at = start;
  let byte = <i32>load<u8>(at);
  while (byte === SPACE || byte === LF || byte === TAB || byte === CR) byte = <i32>load<u8>(++at);
  if (at > start) spaces++;
  return at;
}

export function skipSpace(at: usize): usize {
  return <i32>load<u8>(at) > SPACE ? at : skipRun(at);
}

/** From a key's closing quote to its value. */
export function afterKey(end: usize): usize {
  const at = inline.always(skipSpace(end + 1));
  return <i32>load<u8>(at) === COLON ? inline.always(skipSpace(at + 1)) : 0;
}

/** From a value's end, which may be 0, to the next entry of its container or to `close`. */
export function afterValue(end: usize, close: i32): usize {
  if (!end) return 0;
  entries++;
  let at = inline.always(skipSpace(end));
  const byte = <i32>load<u8>(at);
  if (byte !== COMMA) return byte === close ? at : 0;
  at = inline.always(skipSpace(at + 1));
  return <i32>load<u8>(at) === close ? 0 : at;
}

/** Past a number, `true`, `false` or `null`. */
export function skipLiteral(at: usize): usize {
  const word = load<u32>(at);
  if (word === TRUE || word === NULL) return at + 4;
  if (word === FALS) return <i32>load<u8>(at, 4) === LOWER_E ? at + 5 : 0;
  const end = skipNumber(at);
  // The shortest number that a double cannot hold is `1e309`.
  if (end >= at + 5 && (end > at + EXACT_DIGITS || hasExponent(at, end))) longNumbers++;
  return end;
}
