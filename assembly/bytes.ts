import { SLACK } from "./abi";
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
    copyLoosely(this.start + this.length, from, length);
    this.length += length;
    return true;
  }

  clear(): void {
    if (this.start) free(this.start, this.capacity);
    this.start = 0;
    this.length = 0;
    this.capacity = 0;
  }
}
