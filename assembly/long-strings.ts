// Takes the long strings out of a large frame, so that the host parses only a skeleton. A closing frame is mostly
// text that it restates and base64, which SIMD reads several times faster than `JSON.parse` does.
//
// Each string's value goes to LONG_STRINGS, once however often it comes, as | length u32 | UTF-8 | padding to 4 |.
// In the skeleton it becomes a NUL followed by its address.
import { LONG_STRINGS, LONG_STRINGS_END, SKELETON_LENGTH, TEXT } from "./abi";
import { CLOSE_BRACE, CLOSE_BRACKET, COMMA, QUOTE } from "./ascii";
import { areEqual, copyLoosely, findEither, writeDecimal } from "./bytes";
import { skipString, unescapeString, written } from "./json";
import { report } from "./result";

const LONG_STRING: usize = 384;
/** `\u0000` as a little-endian word. JSON has no other way to write a NUL. */
const ESCAPED_NUL: u64 = 0x30303030755c;
const ESCAPED_NUL_MASK: u64 = 0xffffffffffff;

function nextEntry(entry: usize): usize {
  return (entry + 4 + load<u32>(entry) + 3) & ~3;
}

/** The first entry that equals `entry`, which may be itself. */
function firstEqual(entry: usize): usize {
  let other = <usize>LONG_STRINGS;
  while (other < entry && !areEqual(other, entry, 4 + load<u32>(entry))) other = nextEntry(other);
  return other;
}

function endsValue(byte: i32): bool {
  return byte === COMMA || byte === CLOSE_BRACE || byte === CLOSE_BRACKET;
}

/**
 * Writes the skeleton to TEXT, adds entries from `top` on, and returns how many strings it took out. One valid string
 * only ever replaces another, so the skeleton parses exactly if the frame does. A line break follows `end`.
 */
export function extractLongStrings(start: usize, end: usize, top: usize): u32 {
  let count: u32 = 0;
  let free = top;
  let out = <usize>TEXT;
  let copied = start;
  for (let at = findEither(start, end, QUOTE, QUOTE); at < end; at = findEither(at + 1, end, QUOTE, QUOTE)) {
    const first = at + 1;
    at = skipString(first);
    if (!at || (load<u64>(first) & ESCAPED_NUL_MASK) === ESCAPED_NUL) return 0;
    if (at - first < LONG_STRING || !endsValue(load<u8>(at, 1))) continue;

    unescapeString(first, free + 4);
    store<u32>(free, <u32>(written - free - 4));
    const entry = firstEqual(free);
    if (entry === free) free = nextEntry(entry);
    out = copyLoosely(out, copied, first - copied);
    store<u64>(out, ESCAPED_NUL);
    out = writeDecimal(out + 6, <u32>entry);
    copied = at;
    count++;
  }
  if (!count) return 0;
  report(SKELETON_LENGTH, copyLoosely(out, copied, end - copied) - TEXT);
  report(LONG_STRINGS_END, free);
  return count;
}
