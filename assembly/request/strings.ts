// Finds the end of a JSON string, 64 bytes at a time, while checking its escapes and its UTF-8.
import { BACKSLASH, LOWER_B, LOWER_U, QUOTE, SLASH, SPACE } from "../ascii";
import { BACKSLASHES, hexUnit, QUOTES, SPACES, sequenceLength } from "../json";

const ODD_BITS: u64 = ((<u64>0xaaaaaaaa) << 32) | 0xaaaaaaaa;
const DELETE = 0x7f;

const LOW_NIBBLES = memory.data<u32>([0x0f0f0f0f, 0x0f0f0f0f, 0x0f0f0f0f, 0x0f0f0f0f], 16);
/** By its low four bits, each of the usual letters after a backslash: r, t, f, the backslash itself, and n. */
const ESCAPE_LETTERS = memory.data<u8>([1, 0, 0x72, 0, 0x74, 0, 0x66, 0, 0, 0, 0, 0, 0x5c, 0, 0x6e, 0], 16);

/** Whether the string that was scanned last has a `\u` or `\/` escape. */
export let isFreelySpelled = false;

function bitsOf(a: v128, b: v128, c: v128, d: v128): u64 {
  const low = <u32>(i8x16.bitmask(a) | (i8x16.bitmask(b) << 16));
  const high = <u32>(i8x16.bitmask(c) | (i8x16.bitmask(d) << 16));
  return <u64>low | ((<u64>high) << 32);
}

/** The bytes that are not printable ASCII. The comparison is signed, so it takes in 0x80 and up. */
function unprintable(block: v128): v128 {
  return i8x16.lt_s(block, v128.load(SPACES));
}

function special(block: v128): v128 {
  return v128.or(
    v128.or(i8x16.eq(block, v128.load(QUOTES)), i8x16.eq(block, v128.load(BACKSLASHES))),
    unprintable(block),
  );
}

function escapeLetters(block: v128): v128 {
  return i8x16.eq(block, i8x16.swizzle(v128.load(ESCAPE_LETTERS), v128.and(block, v128.load(LOW_NIBBLES))));
}

/** Steps over a run of rarer escapes and of characters beyond ASCII. Returns 0 if there is none, or a bad one. */
function skipRare(start: usize): usize {
  let at = start;
  while (true) {
    const byte = <i32>load<u8>(at);
    const letter = <i32>load<u8>(at, 1);
    if (byte > DELETE) {
      const length = sequenceLength(at);
      if (!length) return 0;
      at += length;
    } else if (byte === BACKSLASH && letter === LOWER_U) {
      if (hexUnit(at + 2) < 0) return 0;
      isFreelySpelled = true;
      at += 6;
    } else if (byte === BACKSLASH && (letter === SLASH || letter === LOWER_B)) {
      if (letter === SLASH) isFreelySpelled = true;
      at += 2;
    } else {
      return at > start ? at : 0;
    }
  }
}

function scanLong(start: usize): usize {
  let at = start;
  while (true) {
    const a = v128.load(at);
    const b = v128.load(at, 16);
    const c = v128.load(at, 32);
    const d = v128.load(at, 48);
    if (!v128.any_true(v128.or(v128.or(special(a), special(b)), v128.or(special(c), special(d))))) {
      at += 64;
      continue;
    }
    const quote = v128.load(QUOTES);
    const backslash = v128.load(BACKSLASHES);
    const quotes = bitsOf(i8x16.eq(a, quote), i8x16.eq(b, quote), i8x16.eq(c, quote), i8x16.eq(d, quote));
    const backslashes = bitsOf(
      i8x16.eq(a, backslash),
      i8x16.eq(b, backslash),
      i8x16.eq(c, backslash),
      i8x16.eq(d, backslash),
    );
    // In a run of backslashes every second one is escaped, and the byte after the run is if the run is odd. The
    // subtraction carries through each run, and so marks all the escaped bytes at once.
    const escaped = (((backslashes << 1) | ODD_BITS) - backslashes) ^ ODD_BITS ^ backslashes;
    const letters = bitsOf(escapeLetters(a), escapeLetters(b), escapeLetters(c), escapeLetters(d)) | quotes;
    const rare = ((escaped & ~letters) >> 1) | bitsOf(unprintable(a), unprintable(b), unprintable(c), unprintable(d));
    const stops = (quotes & ~escaped) | rare;
    if (!stops) {
      // An escape that begins in the last byte is read again with the next block.
      at += 64 - <usize>((backslashes & ~escaped) >> 63);
      continue;
    }
    at += <usize>ctz(stops);
    if (<i32>load<u8>(at) === QUOTE) return at;
    at = skipRare(at);
    if (!at) return 0;
  }
}

/** The closing quote of a string of under 32 bytes that are all plain ASCII, or else 0. */
function plainEnd(start: usize): usize {
  const stops = i8x16.bitmask(special(v128.load(start))) | (i8x16.bitmask(special(v128.load(start, 16))) << 16);
  const at = start + ctz(stops);
  return stops !== 0 && <i32>load<u8>(at) === QUOTE ? at : 0;
}

/** From a string's first byte to its closing quote, or 0 if `JSON.parse` would refuse it or its UTF-8 is broken. */
export function scanString(start: usize): usize {
  isFreelySpelled = false;
  const end = plainEnd(start);
  return end ? end : scanLong(start);
}

/** Whether a valid string surely holds more than white space. It may miss: then the string is not lifted. */
export function isVisible(start: usize, end: usize): bool {
  let at = start;
  while (at < end) {
    const byte = <i32>load<u8>(at);
    if (byte !== BACKSLASH) {
      // All white space beyond ASCII begins with one of the bytes C2, E1, E2, E3 and EF.
      if ((byte > SPACE && byte <= DELETE) || (byte > 0xc2 && byte < 0xe1) || (byte > 0xe3 && byte !== 0xef))
        return true;
      at++;
    } else if (<i32>load<u8>(at, 1) === LOWER_U) {
      const unit = hexUnit(at + 2);
      if ((unit > 0xa0 && unit < 0x1680) || (unit > 0x3000 && unit !== 0xfeff)) return true;
      at += 6;
    } else {
      at += 2;
    }
  }
  return false;
}
