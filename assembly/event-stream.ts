// Frames of Amazon's event stream, whose layout is drawn in `abi.ts`.
import { CRC_BYTES, CRC_POLYNOMIAL, CRC_TABLES, PRELUDE_BYTES } from "./abi";

const TABLE_BYTES: usize = 1024;
const TABLES: usize = 8;

/** Table `n` gives the CRC of a byte followed by `n` zero bytes, so that eight bytes can be looked up at once. */
export function fillCrcTables(): void {
  if (load<u32>(CRC_TABLES, 4)) return;
  for (let byte: u32 = 0; byte < 256; byte++) {
    let crc = byte;
    for (let table: usize = 0; table < TABLES; table++) {
      for (let bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ (crc & 1 ? <u32>CRC_POLYNOMIAL : 0);
      store<u32>(table * TABLE_BYTES + (byte << 2), crc, CRC_TABLES);
    }
  }
}

/** Looks up the four bytes of `word`, the last of them in the table that starts at `tables`. */
function lookUp(word: u32, tables: usize): u32 {
  return (
    load<u32>(tables + ((word & 0xff) << 2), 3 * TABLE_BYTES) ^
    load<u32>(tables + ((word >> 6) & 0x3fc), 2 * TABLE_BYTES) ^
    load<u32>(tables + ((word >> 14) & 0x3fc), TABLE_BYTES) ^
    load<u32>(tables + ((word >> 22) & 0x3fc))
  );
}

/** Whether the bytes from `start` to `end` are followed by their CRC. */
function isFollowedByCrc(start: usize, end: usize): bool {
  let crc: u32 = 0xffffffff;
  let at = start;
  for (; at + 8 <= end; at += 8) {
    crc = lookUp(load<u32>(at) ^ crc, CRC_TABLES + 4 * TABLE_BYTES) ^ lookUp(load<u32>(at, 4), CRC_TABLES);
  }
  for (; at < end; at++) crc = load<u32>(((crc ^ load<u8>(at)) & 0xff) << 2, CRC_TABLES) ^ (crc >> 8);
  return ~crc === bswap(load<u32>(end));
}

export function totalLength(message: usize): u32 {
  return bswap(load<u32>(message));
}

export function headersLength(message: usize): u32 {
  return bswap(load<u32>(message, 4));
}

/**
 * The end of the message at `start`, which may lie past the end of the input. It is 0 if the message is corrupt or
 * longer than `maxBytes`, which the TS framer reports.
 */
export function findMessageEnd(start: usize, end: usize, maxBytes: u32): usize {
  if (start + PRELUDE_BYTES > end) return start + PRELUDE_BYTES;
  const total = totalLength(start);
  if (total > maxBytes || <u64>headersLength(start) + PRELUDE_BYTES + CRC_BYTES > total) return 0;
  if (!isFollowedByCrc(start, start + PRELUDE_BYTES - CRC_BYTES)) return 0;
  return start + total > end || isFollowedByCrc(start, start + total - CRC_BYTES) ? start + total : 0;
}
