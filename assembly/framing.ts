// A frame runs from its first byte that is no line break to the first byte of the line break that ends it:
// its own for NDJSON, the blank line's for SSE. The LF of a last CRLF is skipped before the next frame.
import { BLOCK, DONE, FRAME } from "./abi";
import { COLON, CR, LF, SPACE } from "./ascii";
import { findEither } from "./bytes";

// Field names as little-endian words.
const DATA_FIELD: u64 = 0x3a61746164;
const EVENT_FIELD: u64 = 0x3a746e657665;
const ID_FIELD: u64 = 0x3a6469;

/** What `readEvent` found for the host. */
export let spanStart: usize = 0;
export let spanEnd: usize = 0;

export function isLineBreak(byte: i32): bool {
  return byte === LF || byte === CR;
}

/** Returns 0 if the frame does not end before `end`. */
export function findFrameEnd(start: usize, end: usize, byLine: bool): usize {
  if (byLine) {
    const feed = findEither(start, end, LF, LF);
    return feed < end ? feed + 1 : 0;
  }
  for (let at = findEither(start, end, LF, CR); at + 1 < end; at = findEither(at + 1, end, LF, CR)) {
    const next = <i32>load<u8>(at, 1);
    if (next === CR || (next === LF && <i32>load<u8>(at) === LF)) return at + 2;
  }
  return 0;
}

function startsWith(line: usize, field: u64, length: u64): bool {
  return (load<u64>(line) & ((1 << (length * 8)) - 1)) === field;
}

function found(status: i32, start: usize, end: usize): i32 {
  spanStart = start;
  spanEnd = end;
  return status;
}

/** Says what a whole frame holds: FRAME, BLOCK, or DONE for one with no data, such as a comment. */
export function readEvent(start: usize, end: usize, byLine: bool): i32 {
  if (byLine) return found(FRAME, start, end - 1);
  let status = DONE;
  let line = start;
  while (line < end) {
    const lineEnd = findEither(line, end, LF, CR);
    if (status === DONE && startsWith(line, DATA_FIELD, 5)) {
      status = found(FRAME, line + (<i32>load<u8>(line, 5) === SPACE ? 6 : 5), lineEnd);
    } else if (
      lineEnd > line &&
      <i32>load<u8>(line) !== COLON &&
      !startsWith(line, EVENT_FIELD, 6) &&
      !startsWith(line, ID_FIELD, 3)
    ) {
      return found(BLOCK, start, end);
    }
    line = lineEnd + 1;
  }
  return status;
}
