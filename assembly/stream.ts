// One stream's state. Its address is the host's handle.
//
//   | Stream | carry | run | last match | routes | shape address × SHAPE_SLOTS |
import { EVENT_STREAM, LAST_MATCH_LENGTH, LAST_MATCH_START, RUN_LENGTH, RUN_START, SHAPE_SLOTS } from "./abi";
import { Bytes } from "./bytes";
import { fillCrcTables } from "./event-stream";
import { allocate, free } from "./heap";
import { report } from "./result";
import { Shape } from "./shape";

const BUFFERS: usize = 4;
/** Shapes that a stream may learn before any has paid off. */
const INITIAL_CREDIT = 8;
export const MAX_CREDIT = 64;

@unmanaged
export class Stream {
  options: u32;
  /** The shape tried first. The run and the last match are its own. */
  current: Shape | null;
  /** Shapes learned since they were last forgotten. */
  learned: u32;
  /** Falls with each shape learned and rises with each match, so that learning stops where it does not pay. */
  credit: i32;
  /** The number that the next frame must carry at a COUNTER path, or 0 if that is not known. */
  counter: u32;
  /** For an event stream: the longest message that may be carried. */
  maxMessageBytes: u32;
  /** How many parts the routes have opened. */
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

  /** The JSON of the last matched frame, if it has values that the host must still read, such as usage. */
  get lastMatch(): Bytes {
    return this.buffer(2);
  }

  /** The table of `routes.ts`. */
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

export function configure(stream: Stream, options: u32, maxMessageBytes: u32): void {
  stream.options = options;
  stream.maxMessageBytes = maxMessageBytes;
  if (options & EVENT_STREAM) fillCrcTables();
}

export function reportRun(stream: Stream): void {
  report(RUN_START, stream.run.start);
  report(RUN_LENGTH, stream.run.length);
  report(LAST_MATCH_START, stream.lastMatch.start);
  report(LAST_MATCH_LENGTH, stream.lastMatch.length);
}

export function clearRun(stream: Stream): void {
  stream.run.clear();
  stream.lastMatch.clear();
}

export function forgetShapes(stream: Stream): void {
  for (let slot = 0; slot < SHAPE_SLOTS; slot++) stream.replaceShape(slot, null);
  stream.current = null;
  stream.learned = 0;
}

export function closeStream(stream: Stream): void {
  forgetShapes(stream);
  stream.carry.clear();
  clearRun(stream);
  stream.routes.clear();
  free(changetype<usize>(stream), recordSize());
}
