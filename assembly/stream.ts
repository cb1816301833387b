// One stream's state. Its address is the host's handle.
//
//   | Stream | carry | run | late | routes | shape address × SHAPE_SLOTS |
import { SHAPE_SLOTS } from "./abi";
import { Bytes } from "./bytes";
import { allocate, free } from "./heap";
import { Shape } from "./shape";

const BUFFERS: usize = 4;
/** Shapes that a stream may learn before any has paid off. */
const INITIAL_CREDIT = 8;

@unmanaged
export class Stream {
  options: u32;
  /** The shape tried first. The run and the late frame are its own. */
  current: Shape | null;
  /** Shapes learned since they were last forgotten. */
  learned: u32;
  /** Falls with each lesson and rises with each match. */
  credit: i32;
  parts: i32;

  private buffer(index: usize): Bytes {
    return changetype<Bytes>(changetype<usize>(this) + offsetof<Stream>() + index * offsetof<Bytes>());
  }

  /** A frame that the last chunk left unfinished. */
  get carry(): Bytes {
    return this.buffer(0);
  }

  /** Matched fragments, merged, that the host has yet to collect. */
  get run(): Bytes {
    return this.buffer(1);
  }

  /** The last matched frame, if its shape carries usage for the host to parse. */
  get late(): Bytes {
    return this.buffer(2);
  }

  /** The ledger's table. */
  get routes(): Bytes {
    return this.buffer(3);
  }

  private slotAddress(slot: u32): usize {
    return changetype<usize>(this.buffer(BUFFERS)) + (slot << 2);
  }

  shapeAt(slot: u32): Shape | null {
    return changetype<Shape | null>(load<usize>(this.slotAddress(slot)));
  }

  replaceShape(slot: u32, shape: Shape | null): void {
    const old = this.shapeAt(slot);
    if (old) free(changetype<usize>(old), old.size);
    store<usize>(this.slotAddress(slot), changetype<usize>(shape));
  }
}

function recordSize(): u32 {
  return <u32>(offsetof<Stream>() + BUFFERS * offsetof<Bytes>()) + SHAPE_SLOTS * 4;
}

/** Returns 0 when there is no memory. */
export function openStream(): usize {
  const record = allocate(recordSize());
  if (record) {
    memory.fill(record, 0, recordSize());
    changetype<Stream>(record).credit = INITIAL_CREDIT;
  }
  return record;
}

export function configure(stream: Stream, options: u32): void {
  stream.options = options;
}

export function forgetShapes(stream: Stream): void {
  for (let slot = 0; slot < SHAPE_SLOTS; slot++) stream.replaceShape(slot, null);
  stream.current = null;
  stream.learned = 0;
}

export function closeStream(stream: Stream): void {
  forgetShapes(stream);
  stream.carry.clear();
  stream.run.clear();
  stream.late.clear();
  stream.routes.clear();
  free(changetype<usize>(stream), recordSize());
}
