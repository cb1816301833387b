import { SLACK } from "./abi";
import { ZERO } from "./ascii";
import { allocate, blockSize, free } from "./heap";

const LONG_COPY: usize = 256;

/** Copies between ranges that do not overlap, and may write up to 16 bytes too many. Returns the end written. */
export function copyLoosely(to: usize, from: usize, length: usize): usize {
  // `memory.copy` leaves Wasm for the runtime, which costs more than a short copy does.
  if (length > LONG_COPY) {
    memory.copy(to, from, length);
  } else {
    for (let at: usize = 0; at < length; at += 16) v128.store(to + at, v128.load(from + at));
  }
  return to + length;
}

/** Stops reading within 16 bytes of the first difference. */
export function areEqual(one: usize, other: usize, length: usize): bool {
  for (let at: usize = 0; at < length; at += 16) {
    const different = i8x16.bitmask(i8x16.ne(v128.load(one + at), v128.load(other + at)));
    if (different) return at + ctz(different) >= length;
  }
  return true;
}

/** The first of either byte at or after `start`, or `end`. */
export function findEither(start: usize, end: usize, one: i32, other: i32): usize {
  const ones = i8x16.splat(<i8>one);
  const others = i8x16.splat(<i8>other);
  for (let at = start; at < end; at += 16) {
    const block = v128.load(at);
    const found = i8x16.bitmask(v128.or(i8x16.eq(block, ones), i8x16.eq(block, others)));
    if (found) return min(at + ctz(found), end);
  }
  return end;
}

export function writeDecimal(to: usize, value: u32): usize {
  let end = to + 1;
  for (let rest = value; rest >= 10; rest /= 10) end++;
  for (let at = end, rest = value; at > to; rest /= 10) store<u8>(--at, ZERO + (rest % 10));
  return end;
}

/** A growable byte buffer. All zeros is the empty one. */
@unmanaged
export class Bytes {
  start: usize;
  length: u32;
  capacity: u32;

  /** False when memory runs out, which leaves the buffer as it was. */
  reserve(extra: u32): bool {
    const needed = this.length + extra + SLACK;
    return needed <= this.capacity || this.grow(needed);
  }

  private grow(needed: u32): bool {
    const moved = allocate(needed);
    if (!moved) return false;
    if (this.start) {
      copyLoosely(moved, this.start, this.length);
      free(this.start, this.capacity);
    }
    this.start = moved;
    this.capacity = blockSize(needed);
    return true;
  }

  append(from: usize, length: u32): bool {
    if (!this.reserve(length)) return false;
    this.appendReserved(from, length);
    return true;
  }

  appendReserved(from: usize, length: u32): void {
    copyLoosely(this.start + this.length, from, length);
    this.length += length;
  }

  /** False when memory runs out, which leaves the buffer as it was. */
  replace(from: usize, length: u32): bool {
    if (length + SLACK > this.capacity && !this.grow(length + SLACK)) return false;
    this.length = 0;
    return this.append(from, length);
  }

  clear(): void {
    if (this.start) free(this.start, this.capacity);
    this.start = 0;
    this.length = 0;
    this.capacity = 0;
  }
}
