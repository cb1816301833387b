// Blocks are powers of two with no header: an owner passes the size back. A free block's first word links to
// the next of its size. Running out of memory is a return value, so that the stream can go on in TS and nothing traps.
import { FREE_LISTS, HEAP, SLACK } from "./abi";

const PAGE_BITS = 16;
const SMALLEST_BLOCK: u32 = 32;
const LARGEST_BLOCK: u32 = 1 << 30;

let top: usize = (HEAP + 63) & ~63;
let inUse: usize = 0;

/** Tells the host that its views of memory are stale. */
declare function grew(): void;

export function blockSize(size: u32): u32 {
  return 1 << (32 - clz(max(size, SMALLEST_BLOCK) - 1));
}

function freeList(size: u32): usize {
  return FREE_LISTS + (ctz(blockSize(size)) << 2);
}

/** Returns 0 when there is no room. */
export function allocate(size: u32): usize {
  if (size > LARGEST_BLOCK) return 0;
  const list = freeList(size);
  const reused = load<usize>(list);
  if (reused) {
    store<usize>(list, load<usize>(reused));
    inUse += blockSize(size);
    return reused;
  }
  const block = top;
  const end = block + blockSize(size);
  const missingPages = <i32>((end + SLACK) >>> PAGE_BITS) + 1 - memory.size();
  if (missingPages > 0) {
    if (memory.grow(max(missingPages, memory.size() >> 2)) < 0 && memory.grow(missingPages) < 0) return 0;
    grew();
  }
  top = end;
  inUse += blockSize(size);
  return block;
}

export function free(block: usize, size: u32): void {
  const list = freeList(size);
  store<usize>(block, load<usize>(list));
  store<usize>(list, block);
  inUse -= blockSize(size);
}

/** The bytes in blocks that are not free. It is 0 when no stream is open, unless one has leaked. */
export function heapInUse(): usize {
  return inUse;
}
