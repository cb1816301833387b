// Copies written JSON to the output, with each placeholder replaced by its range of the body.
import { BACKSLASH, QUOTE } from "../ascii";
import { unescapeString, written } from "../json";
import { BODY, END_AT, KIND_AT, MARK, NESTED, OBJECT, PLACEHOLDER_LENGTH, SLACK, START_AT } from "./abi";
import { copy, isPlaceholder, readOffset } from "./placeholder";

const PAGE_BITS = 16;

function reserve(end: u64): bool {
  const missing = <i32>((end + SLACK) >> PAGE_BITS) + 1 - memory.size();
  return missing <= 0 || memory.grow(missing) >= 0;
}

/** Puts a backslash before each quote and backslash, which are all that JSON without white space needs escaped. */
function copyEscaped(to: usize, start: usize, end: usize): usize {
  const quotes = i8x16.splat(<i8>QUOTE);
  const backslashes = i8x16.splat(<i8>BACKSLASH);
  let out = to;
  let at = start;
  while (true) {
    const block = v128.load(at);
    v128.store(out, block);
    const plain = <usize>ctz(i8x16.bitmask(v128.or(i8x16.eq(block, quotes), i8x16.eq(block, backslashes))) | 0x10000);
    if (at + plain >= end) return out + (end - at);
    at += plain;
    out += plain;
    if (plain === 16) continue;
    store<u8>(out, BACKSLASH);
    store<u8>(out, load<u8>(at++), 1);
    out += 2;
  }
}

/**
 * Splices the `length` bytes of JSON that start SLACK after the body. The output starts SLACK after those. Returns its
 * length, or 0 if memory cannot hold it.
 */
export function splice(bodyLength: u32, length: u32): u32 {
  const marks = i8x16.splat(<i8>MARK);
  let at = <usize>BODY + bodyLength + SLACK;
  const end = at + length;
  const output = end + SLACK;
  let out = output;
  // The last block stops at this mark.
  store<u64>(end, MARK);
  if (!reserve(<u64>out + length)) return 0;
  while (true) {
    const block = v128.load(at);
    v128.store(out, block);
    const found = i8x16.bitmask(i8x16.eq(block, marks));
    if (!found) {
      at += 16;
      out += 16;
      continue;
    }
    at += ctz(found);
    out += ctz(found);
    if (at >= end) return <u32>(out - output);
    if (!isPlaceholder(at)) {
      at++;
      out++;
      continue;
    }
    const kind = <i32>load<u8>(at + KIND_AT);
    const start = <usize>BODY + readOffset(at + START_AT);
    const stop = <usize>BODY + readOffset(at + END_AT);
    at += PLACEHOLDER_LENGTH;
    if (!reserve(<u64>out + <u64>(stop - start) * (kind === NESTED ? 2 : 1) + (end - at))) return 0;
    if (kind >= OBJECT) {
      at++;
      out--;
    }
    if (kind === OBJECT) {
      unescapeString(start, out);
      out = written;
    } else {
      out = kind === NESTED ? copyEscaped(out, start, stop) : copy(out, start, stop - start);
    }
  }
}
