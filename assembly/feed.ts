// The loop over one chunk. It takes frames that match the current shape, and returns to the host for any other.
// The host then calls `resume`, until the result is DONE. No other stream is fed in between.
import {
  CARRY_LENGTH,
  DONE,
  ECHO,
  ECHO_LENGTH,
  ECHO_PAUSE_BYTES,
  ECHOED,
  FRAMED_BY_LINE,
  HEADROOM,
  INPUT,
  KEEPS_CONTENT,
  LATE_LENGTH,
  LATE_START,
  MATCHED,
  NO_MEMORY,
  PARSED_LATE,
  PAUSE,
  RUN_LENGTH,
  RUN_START,
  SEQUENCE,
  SHAPE_SLOT,
  SHAPE_SLOTS,
  SPAN_END,
  SPAN_START,
  SWITCHED,
  TAPE,
  TEXT,
  TEXT_LENGTH,
} from "./abi";
import { echoFragment } from "./echo";
import { findFrameEnd, isLineBreak, readEvent, spanEnd, spanStart } from "./framing";
import { surplus, written } from "./json";
import { deriveShape } from "./learn";
import { match } from "./shape";
import { Stream } from "./stream";

const MAX_CREDIT = 64;
/** Out of credit, a stream still tries one lesson in this many, in case it has turned regular. */
const RETRY_INTERVAL = 16;

let cursor: usize = 0;
let inputEnd: usize = 0;
/** The frame last handed to the host. */
let frameStart: usize = 0;
let frameEnd: usize = 0;

function report(word: i32, value: usize): void {
  store<usize>(word << 2, value);
}

function isFramedByLine(stream: Stream): bool {
  return (stream.options & FRAMED_BY_LINE) !== 0;
}

function handOver(stream: Stream, start: usize, end: usize): i32 {
  const status = readEvent(start, end, isFramedByLine(stream));
  frameStart = start;
  frameEnd = end;
  report(SPAN_START, spanStart);
  report(SPAN_END, spanEnd);
  return status;
}

/** Makes another shape the current one if the frame has it. */
function switchShape(stream: Stream, frame: usize, text: usize): bool {
  for (let slot: u32 = 0; slot < min<u32>(stream.learned, SHAPE_SLOTS); slot++) {
    const shape = stream.shapeAt(slot);
    if (shape && shape !== stream.current && match(shape, frame, text)) {
      stream.current = shape;
      report(SHAPE_SLOT, slot);
      return true;
    }
  }
  return false;
}

/** Takes `length` bytes at INPUT. `budget` is the content that the stream may still gain, its run included. */
export function feed(stream: Stream, length: u32, budget: u32): i32 {
  cursor = INPUT;
  inputEnd = INPUT + length;
  store<u8>(inputEnd, 0);
  const carry = stream.carry;
  if (!carry.length) return resume(stream, budget);

  report(MATCHED, 0);
  // The two line breaks that end a frame may straddle the chunks.
  store<u8>(INPUT - 1, load<u8>(carry.start + carry.length - 1));
  const end = findFrameEnd(INPUT - 1, inputEnd, isFramedByLine(stream));
  if (end && carry.length <= <u32>HEADROOM) {
    cursor = INPUT - carry.length;
    memory.copy(cursor, carry.start, carry.length);
    return resume(stream, budget);
  }
  if (!carry.append(INPUT, <u32>((end ? end : inputEnd) - INPUT))) return NO_MEMORY;
  report(CARRY_LENGTH, carry.length);
  if (!end) return DONE;
  cursor = end;
  const status = handOver(stream, carry.start, carry.start + carry.length);
  return status === DONE ? resume(stream, budget) : status;
}

export function resume(stream: Stream, budget: u32): i32 {
  if (stream.carry.start) stream.carry.clear();
  const shape = stream.current;
  const textLimit = <usize>TEXT + budget - stream.run.length;
  let at = cursor;
  let text = <usize>TEXT;
  let echo = <usize>ECHO;
  let matched: u32 = 0;
  let units: u32 = 0;
  let lastStart: usize = 0;
  let lastEnd: usize = 0;
  let status = DONE;

  while (true) {
    while (isLineBreak(load<u8>(at))) at++;
    if (at >= inputEnd) break;
    if (shape) {
      const end = match(shape, at, text);
      // A fragment over the budget goes the slow way, which reports the limit.
      if (end && written <= textLimit) {
        units += <u32>(written - text) - surplus;
        text = written;
        store<u32>(matched << 2, units, TAPE);
        lastStart = at;
        lastEnd = at = end;
        if (shape.options & ECHOED) echo = echoFragment(shape, echo, load<u32>(SEQUENCE << 2) + matched);
        matched++;
        if (echo - ECHO < <usize>ECHO_PAUSE_BYTES) continue;
        status = PAUSE;
        break;
      }
      if (!end && switchShape(stream, at, text)) {
        status = SWITCHED;
        break;
      }
    }
    const end = findFrameEnd(at, inputEnd, isFramedByLine(stream));
    if (!end) {
      if (!stream.carry.append(at, <u32>(inputEnd - at))) status = NO_MEMORY;
      at = inputEnd;
      break;
    }
    status = handOver(stream, at, end);
    at = end;
    if (status !== DONE) break;
  }
  cursor = at;

  report(MATCHED, matched);
  report(CARRY_LENGTH, stream.carry.length);
  if (!shape || !matched) return status;
  report(TEXT_LENGTH, text - TEXT);
  report(ECHO_LENGTH, echo - ECHO);
  stream.credit = min(max(stream.credit, 0) + <i32>matched, MAX_CREDIT);
  if (shape.options & PARSED_LATE) {
    stream.late.length = 0;
    if (!stream.late.append(lastStart, <u32>(lastEnd - lastStart))) return NO_MEMORY;
  }
  if (stream.options & KEEPS_CONTENT && !stream.run.append(TEXT, <u32>(text - TEXT))) return NO_MEMORY;
  return status;
}

/** Learns the frame last handed over and returns its slot, or -1. The host has collected the run. */
export function learn(stream: Stream, pathCount: u32, options: u32, prefix: u32, infix: u32, suffix: u32): i32 {
  if (stream.credit === -RETRY_INTERVAL) stream.credit = 0;
  if (stream.credit-- < 0) return -1;
  const shape = deriveShape(frameStart, load<usize>(SPAN_START << 2), frameEnd, pathCount, prefix + infix + suffix);
  if (!shape) return -1;
  shape.options = options;
  shape.prefixLength = prefix;
  shape.infixLength = infix;
  shape.suffixLength = suffix;
  const slot = stream.learned++ % SHAPE_SLOTS;
  stream.replaceShape(slot, shape);
  stream.current = shape;
  return slot;
}

/** Reports the run and the JSON text of the late frame. */
export function exposeRun(stream: Stream): void {
  const late = stream.late;
  if (late.length) readEvent(late.start, late.start + late.length, isFramedByLine(stream));
  report(RUN_START, stream.run.start);
  report(RUN_LENGTH, stream.run.length);
  report(LATE_START, spanStart);
  report(LATE_LENGTH, late.length ? spanEnd - spanStart : 0);
}

export function clearRun(stream: Stream): void {
  stream.run.clear();
  stream.late.clear();
}

export function exposeCarry(stream: Stream): void {
  report(SPAN_START, stream.carry.start);
  report(SPAN_END, stream.carry.start + stream.carry.length);
}

export function clearCarry(stream: Stream): void {
  stream.carry.clear();
}
