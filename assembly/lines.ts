// Frames of SSE and NDJSON. A frame is one line: a `data:` line, or a line that starts with `{`.
// Only lines that the TS line reader would ignore too are skipped here. It gets every other line.
import { COLON, CR, LF, OPEN_BRACE, SPACE } from "./ascii";
import { findEither } from "./bytes";

// Little-endian words.
const DATA_FIELD: u64 = 0x3a61746164;
const EVENT_FIELD: u64 = 0x3a746e657665;
const ID_FIELD: u64 = 0x3a6469;
const ERROR_NAME: u64 = 0x726f727265;
const TWO_LF: u64 = 0x0a0a;
const TWO_CRLF: u64 = 0x0a0d0a0d;

export function isLineBreak(byte: i32): bool {
  return byte === LF || byte === CR;
}

function startsWith(at: usize, word: u64, length: u64): bool {
  return (load<u64>(at) & ((1 << (length * 8)) - 1)) === word;
}

/** The line break at or after `start`, or `end`. */
export function findLineEnd(start: usize, end: usize): usize {
  return findEither(start, end, LF, CR);
}

/** The end of the blank line that follows the line break at `at`, or 0 if there is none. */
export function blankLineEnd(at: usize): usize {
  return startsWith(at, TWO_LF, 2) ? at + 2 : startsWith(at, TWO_CRLF, 4) ? at + 4 : 0;
}

/** The first `{` or control byte. The input ends in a zero byte, so there always is one. */
function findBraceOrControl(start: usize): usize {
  let at = start;
  while (true) {
    const block = v128.load(at);
    const braces = i8x16.eq(block, i8x16.splat(<i8>OPEN_BRACE));
    const found = i8x16.bitmask(v128.or(braces, i8x16.lt_u(block, i8x16.splat(<i8>SPACE))));
    if (found) return at + ctz(found);
    at += 16;
  }
}

/** Where the name in an `event:` line starts, or 0 for any other line. */
export function eventName(line: usize): usize {
  if (!startsWith(line, EVENT_FIELD, 6)) return 0;
  let at = line + 6;
  while (<i32>load<u8>(at) === SPACE) at++;
  return at;
}

/** Past blank lines, whole comments and whole `id:` and `event:` lines, except `event: error`. */
export function skipIgnoredLines(start: usize, end: usize): usize {
  let at = start;
  while (true) {
    const first = <i32>load<u8>(at);
    if (isLineBreak(first)) {
      at++;
      continue;
    }
    const name = eventName(at);
    let lineEnd: usize;
    if (first === COLON) {
      lineEnd = findLineEnd(at, end);
    } else if (name ? !startsWith(name, ERROR_NAME, 5) : startsWith(at, ID_FIELD, 3)) {
      // A brace may be the next line's JSON, after a lost line break.
      lineEnd = findBraceOrControl(at);
    } else {
      return at;
    }
    if (!isLineBreak(load<u8>(lineEnd))) return at;
    at = lineEnd + 1;
  }
}

/** Where a line's JSON object starts, or 0 if the line is no frame. */
export function jsonOfLine(line: usize): usize {
  const json = startsWith(line, DATA_FIELD, 5) ? line + (<i32>load<u8>(line, 5) === SPACE ? 6 : 5) : line;
  return json > line || <i32>load<u8>(line) === OPEN_BRACE ? json : 0;
}
