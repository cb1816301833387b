import type { Transform } from "node:stream";
import zlib from "node:zlib";

/** A body that is cut short gives what had arrived, and its reader tells whether that is whole. */
const DECOMPRESSORS: Record<string, (() => Transform) | undefined> = {
  gzip: () => zlib.createUnzip({ finishFlush: zlib.constants.Z_SYNC_FLUSH }),
  br: () => zlib.createBrotliDecompress({ finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH }),
  // Node has it from 22.15.
  zstd: (zlib as { createZstdDecompress?: () => Transform }).createZstdDecompress,
};

/** Gives nothing for an encoding that cannot be read. */
export function decompressor(encoding: string): Transform | undefined {
  const name = encoding.toLowerCase().replace(/^(x-gzip|deflate)$/, "gzip");
  return Object.hasOwn(DECOMPRESSORS, name) ? DECOMPRESSORS[name]?.() : undefined;
}
