// Scanners for JSON strings and numbers. Each returns where the token ends, or 0 for anything that `JSON.parse`
// would reject or that `TextDecoder` would repair. The input ends in a zero byte, which no token accepts.
import {
  BACKSLASH,
  CASE_BIT,
  CR,
  DOT,
  LF,
  LOWER_A,
  LOWER_B,
  LOWER_E,
  LOWER_F,
  LOWER_N,
  LOWER_R,
  LOWER_T,
  LOWER_U,
  MINUS,
  PLUS,
  QUOTE,
  SLASH,
  TAB,
  ZERO,
} from "./ascii";

const BACKSPACE = 0x08;
const FORM_FEED = 0x0c;
const HIGH_SURROGATE = 0xd800;
const LOW_SURROGATE = 0xdc00;
const ESCAPE_U = BACKSLASH | (LOWER_U << 8);

/** Where `unescapeString` stopped writing. */
export let written: usize = 0;
/** How many more bytes than UTF-16 units it wrote. */
export let surplus: u32 = 0;

// V8 builds a constant vector anew at each use, which costs more than loading it.
export const QUOTES = memory.data<u32>([0x22222222, 0x22222222, 0x22222222, 0x22222222], 16);
export const BACKSLASHES = memory.data<u32>([0x5c5c5c5c, 0x5c5c5c5c, 0x5c5c5c5c, 0x5c5c5c5c], 16);
export const SPACES = memory.data<u32>([0x20202020, 0x20202020, 0x20202020, 0x20202020], 16);

/** A bit for each byte that is not plain ASCII string content. The comparison is signed, so it takes in 0x80 and up. */
function specialBytes(block: v128): i32 {
  const delimiters = v128.or(i8x16.eq(block, v128.load(QUOTES)), i8x16.eq(block, v128.load(BACKSLASHES)));
  return i8x16.bitmask(v128.or(delimiters, i8x16.lt_s(block, v128.load(SPACES))));
}

/** The length of the well-formed multi-byte UTF-8 sequence at `at`, or 0. */
export function sequenceLength(at: usize): u32 {
  const word = load<u32>(at);
  const lead = word & 0xff;
  const second = (word >> 8) & 0xff;
  if ((word & 0xc0e0) === 0x80c0) return lead >= 0xc2 ? 2 : 0;
  if ((word & 0xc0c0f0) === 0x8080e0) {
    return (lead === 0xe0 && second < 0xa0) || (lead === 0xed && second >= 0xa0) ? 0 : 3;
  }
  if ((word & 0xc0c0c0f8) === 0x808080f0) {
    return lead > 0xf4 || (lead === 0xf0 && second < 0x90) || (lead === 0xf4 && second >= 0x90) ? 0 : 4;
  }
  return 0;
}

/** The value of four hex digits, or -1. */
export function hexUnit(at: usize): i32 {
  let unit: u32 = 0;
  for (let index: usize = 0; index < 4; index++) {
    const byte = <u32>load<u8>(at + index);
    const letter = (byte | CASE_BIT) - LOWER_A;
    if (byte - ZERO < 10) unit = (unit << 4) | (byte - ZERO);
    else if (letter < 6) unit = (unit << 4) | (letter + 10);
    else return -1;
  }
  return unit;
}

/** The code point that the escape at `at` stands for, or -1. Half a surrogate pair is left to the slow path. */
function escapedPoint(at: usize): i32 {
  const letter = <i32>load<u8>(at, 1);
  if (letter === LOWER_N) return LF;
  if (letter === QUOTE || letter === BACKSLASH || letter === SLASH) return letter;
  if (letter === LOWER_T) return TAB;
  if (letter === LOWER_R) return CR;
  if (letter === LOWER_B) return BACKSPACE;
  if (letter === LOWER_F) return FORM_FEED;
  if (letter !== LOWER_U) return -1;
  const unit = hexUnit(at + 2);
  if ((unit & ~0x7ff) !== HIGH_SURROGATE) return unit;
  if (unit >= LOW_SURROGATE || <i32>load<u16>(at, 6) !== ESCAPE_U) return -1;
  const low = hexUnit(at + 8);
  if ((low & ~0x3ff) !== LOW_SURROGATE) return -1;
  return 0x10000 + ((unit - HIGH_SURROGATE) << 10) + (low - LOW_SURROGATE);
}

function escapeLength(at: usize, point: i32): usize {
  if (<i32>load<u8>(at, 1) !== LOWER_U) return 2;
  return point > 0xffff ? 12 : 6;
}

/** Writes a code point as UTF-8 and returns its length. */
function writePoint(out: usize, point: u32): u32 {
  if (point < 0x80) {
    store<u8>(out, point);
    return 1;
  }
  const length: u32 = point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
  let rest = point;
  for (let index = length - 1; index > 0; index--) {
    store<u8>(out + index, 0x80 | (rest & 0x3f));
    rest >>= 6;
  }
  store<u8>(out, (0xf00 >> length) | rest);
  return length;
}

/** From a string's first byte to its closing quote. */
export function skipString(start: usize): usize {
  let at = start;
  while (true) {
    const special = specialBytes(v128.load(at));
    if (!special) {
      at += 16;
      continue;
    }
    at += ctz(special);
    const byte = <i32>load<u8>(at);
    if (byte === QUOTE) return at;
    if (byte === BACKSLASH) {
      const point = escapedPoint(at);
      if (point < 0) return 0;
      at += escapeLength(at, point);
    } else {
      const length = sequenceLength(at);
      if (!length) return 0;
      at += length;
    }
  }
}

/** As `skipString`, while writing the string's value to `to` as UTF-8. Sets `written` and `surplus`. */
export function unescapeString(start: usize, to: usize): usize {
  let at = start;
  let out = to;
  let extra: u32 = 0;
  while (true) {
    const block = v128.load(at);
    v128.store(out, block);
    const plain = ctz(specialBytes(block) | 0x10000);
    at += plain;
    out += plain;
    if (plain === 16) continue;
    const byte = <i32>load<u8>(at);
    if (byte === QUOTE) break;
    let length: u32;
    if (byte === BACKSLASH) {
      const point = escapedPoint(at);
      if (point < 0) return 0;
      length = writePoint(out, point);
      at += escapeLength(at, point);
    } else {
      length = sequenceLength(at);
      if (!length) return 0;
      store<u32>(out, load<u32>(at));
      at += length;
    }
    out += length;
    extra += min<u32>(length - 1, 2);
  }
  written = out;
  surplus = extra;
  return at;
}

/** Past one or more digits. */
function skipDigits(start: usize): usize {
  let at = start;
  while (<u32>load<u8>(at) - ZERO < 10) at++;
  return at > start ? at : 0;
}

/** The value that `skipPositive` read. */
export let positiveValue: u32 = 0;

/** Past a whole number from 1 to 999,999,999. */
export function skipPositive(start: usize): usize {
  const end = skipDigits(start);
  if (!end || end - start > 9 || <i32>load<u8>(start) === ZERO) return 0;
  let value: u32 = 0;
  for (let at = start; at < end; at++) value = value * 10 + (<u32>load<u8>(at) - ZERO);
  positiveValue = value;
  return end;
}

export function skipNumber(start: usize): usize {
  let at = start + <usize>(<i32>load<u8>(start) === MINUS);
  at = <i32>load<u8>(at) === ZERO ? at + 1 : skipDigits(at);
  if (at && <i32>load<u8>(at) === DOT) at = skipDigits(at + 1);
  if (at && (<i32>load<u8>(at) | CASE_BIT) === LOWER_E) {
    const sign = <i32>load<u8>(at, 1);
    at = skipDigits(at + (sign === PLUS || sign === MINUS ? 2 : 1));
  }
  return at;
}
