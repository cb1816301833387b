// Decides whether a stream learns a frame, which of its bytes the shape covers, and where the shape is kept.
import {
  COUNTS,
  CRC_BYTES,
  EVENT_STREAM,
  FRAME_END,
  FRAME_START,
  JSON_START,
  LEAD_START,
  PRELUDE_BYTES,
  SHAPE_SLOTS,
} from "./abi";
import { findEither } from "./bytes";
import { counter, deriveShape } from "./derive-shape";
import { reported } from "./result";
import { Stream } from "./stream";

const MAX_LEAD_BYTES: usize = 128;
/** Out of credit, a stream still learns one frame in this many, in case it has turned regular. */
const RETRY_INTERVAL = 16;

/** Learns the frame last reported, and returns its shape's slot or -1. The host has collected the run. */
export function learn(stream: Stream, options: u32, prefix: u32, infix: u32, suffix: u32, nesting: u32): i32 {
  if (stream.credit === -RETRY_INTERVAL) stream.credit = 0;
  if (stream.credit-- < 0) return -1;
  // A message's shape leaves out its lengths and checksums. A line's takes in the lines before and its line break.
  const isMessage = (stream.options & EVENT_STREAM) !== 0;
  const frame = reported(FRAME_START);
  const lead = reported(LEAD_START);
  const keepsLead = !isMessage && frame - lead <= MAX_LEAD_BYTES && findEither(lead, frame, 0, 0) === frame;
  const start = isMessage ? frame + PRELUDE_BYTES : keepsLead ? lead : frame;
  const end = isMessage ? reported(FRAME_END) - CRC_BYTES : reported(FRAME_END) + 1;
  const shape = deriveShape(start, reported(JSON_START), end, prefix + infix + suffix);
  if (!shape) return -1;
  shape.options = counter ? options | COUNTS : options;
  shape.leadLength = keepsLead ? <u32>(frame - lead) : 0;
  shape.prefixLength = prefix;
  shape.infixLength = infix;
  shape.suffixLength = suffix;
  shape.nesting = nesting;
  const slot = stream.learned++ % SHAPE_SLOTS;
  stream.replaceShape(slot, shape);
  stream.current = shape;
  stream.counter = counter;
  return slot;
}
