// The loop over one chunk. It takes frames that match the current shape, and returns to the host for any other.
// The host then calls `resume`, until the result is DONE or FALL_BACK. No other stream is fed in between.
import {
  CARRY_LENGTH,
  COUNTS,
  CRC_BYTES,
  DONE,
  EVENT_STREAM,
  FALL_BACK,
  FRAME,
  FRAME_END,
  FRAME_START,
  INPUT,
  JSON_START,
  KEEPS_CONTENT,
  KEEPS_LAST_MATCH,
  LEAD_START,
  MATCHED,
  MAX_CARRY_BYTES,
  OUTPUT,
  OUTPUT_LENGTH,
  OUTPUT_PAUSE_BYTES,
  PAUSE,
  PRELUDE_BYTES,
  REFUSES_TAG,
  REST_END,
  REST_START,
  SEQUENCE,
  SHAPE_SLOT,
  SHAPE_SLOTS,
  SWITCHED,
  TEXT,
  TEXT_ENDS,
  TEXT_LENGTH,
  TRANSCODES,
} from "./abi";
import { LESS_THAN } from "./ascii";
import { findMessageEnd, headersLength, totalLength } from "./event-stream";
import { surplus, written } from "./json";
import { blankLineEnd, findLineEnd, isLineBreak, jsonOfLine, skipIgnoredLines } from "./lines";
import { report } from "./result";
import { match, Shape } from "./shape";
import { MAX_CREDIT, Stream } from "./stream";
import { holdsSeparator, writeFrame } from "./transcode";

let cursor: usize = 0;
let inputEnd: usize = 0;
/** The start of the ignored lines before the frame that matched no shape. */
let leadStart: usize = 0;
/** Set during `matchEvents`. */
let takesEventsOnly = false;

/** The end of the frame at `at` if it has the shape, else 0. `messageEnd` is 0 unless it is an event-stream message. */
function matchFrame(shape: Shape, at: usize, messageEnd: usize, text: usize, counter: u32): usize {
  if (!messageEnd) return match(shape, at - shape.leadLength, shape.leadLength, text, counter);
  // Headers hold zero bytes, so they may be compared only where they are known to lie within the input.
  if (headersLength(at) !== shape.jsonOffset) return 0;
  return match(shape, at + PRELUDE_BYTES, 0, text, counter) === messageEnd - CRC_BYTES ? messageEnd : 0;
}

/** Makes another shape the current one if the frame has it. */
function switchShape(stream: Stream, at: usize, messageEnd: usize, text: usize, counter: u32): bool {
  for (let slot: u32 = 0; slot < min<u32>(stream.learned, SHAPE_SLOTS); slot++) {
    const shape = stream.shapeAt(slot);
    if (shape && shape !== stream.current && matchFrame(shape, at, messageEnd, text, counter)) {
      stream.current = shape;
      report(SHAPE_SLOT, slot);
      return true;
    }
  }
  return false;
}

function holdsLessThan(start: usize, end: usize): bool {
  for (let at = start; at < end; at++) if (load<u8>(at) === LESS_THAN) return true;
  return false;
}

function keepInCarry(stream: Stream, start: usize): bool {
  const length = <u32>(inputEnd - start);
  return stream.carry.length + length <= <u32>MAX_CARRY_BYTES && stream.carry.append(start, length);
}

/** Whether the new input surely leaves the carried frame unfinished. */
function continuesCarry(stream: Stream): bool {
  const carry = stream.carry;
  if (!(stream.options & EVENT_STREAM)) return findLineEnd(INPUT, inputEnd) === inputEnd;
  return carry.length >= <u32>PRELUDE_BYTES && carry.length + (inputEnd - INPUT) < totalLength(carry.start);
}

/** Takes `length` bytes at INPUT. `budget` is the content that the stream may still gain, its run included. */
export function feed(stream: Stream, length: u32, budget: u32): i32 {
  cursor = INPUT;
  inputEnd = INPUT + length;
  store<u8>(inputEnd, 0);
  const carry = stream.carry;
  if (carry.length) {
    if (continuesCarry(stream) && keepInCarry(stream, INPUT)) cursor = inputEnd;
    else takeCarry(stream);
  }
  return resume(stream, budget);
}

/**
 * As `feed`, but takes only the leading events that match the current shape from their first line to their blank one.
 * Returns their length, and leaves the rest unread. The stream carries nothing.
 */
export function matchEvents(stream: Stream, length: u32, budget: u32): u32 {
  takesEventsOnly = true;
  feed(stream, length, budget);
  takesEventsOnly = false;
  return <u32>(cursor - INPUT);
}

/** Moves the unfinished frame in front of INPUT, and reports it as the rest. */
export function takeCarry(stream: Stream): void {
  const carry = stream.carry;
  cursor = INPUT - carry.length;
  memory.copy(cursor, carry.start, carry.length);
  carry.clear();
  report(REST_START, cursor);
  report(REST_END, INPUT);
}

/** Deals with a frame that matches no shape. Sets the cursor, and returns the status. */
function leaveFrame(stream: Stream, start: usize, messageEnd: usize): i32 {
  const end = messageEnd ? messageEnd : findLineEnd(start, inputEnd);
  const next = messageEnd ? end : end + 1;
  cursor = start;
  if (next > inputEnd) {
    if (!keepInCarry(stream, start)) return FALL_BACK;
    cursor = inputEnd;
    return DONE;
  }
  const json = messageEnd ? start + PRELUDE_BYTES + headersLength(start) : jsonOfLine(start);
  if (!json) return FALL_BACK;
  cursor = next;
  report(LEAD_START, leadStart);
  report(FRAME_START, start);
  report(FRAME_END, end);
  report(JSON_START, json);
  return FRAME;
}

/** Adds matches to what the stream keeps for the host. False if memory runs out, which leaves all as it was. */
function keepMatches(stream: Stream, shape: Shape, textLength: u32, json: usize, jsonEnd: usize): bool {
  const run = stream.run;
  const keepsContent = (stream.options & KEEPS_CONTENT) !== 0;
  if (keepsContent && !run.reserve(textLength)) return false;
  if (shape.options & KEEPS_LAST_MATCH && !stream.lastMatch.replace(json, <u32>(jsonEnd - json))) return false;
  if (keepsContent) run.appendReserved(TEXT, textLength);
  return true;
}

export function resume(stream: Stream, budget: u32): i32 {
  const shape = stream.current;
  const options = shape ? shape.options : 0;
  const isEventStream = (stream.options & EVENT_STREAM) !== 0;
  const textLimit = <usize>TEXT + budget - stream.run.length;
  let at = cursor;
  let text = <usize>TEXT;
  let output = <usize>OUTPUT;
  let counter = stream.counter;
  let matched: u32 = 0;
  let units: u32 = 0;
  // Where the template lies over the current frame, and over the last that matched.
  let origin: usize = 0;
  let lastOrigin: usize = 0;
  let lastEnd: usize = 0;
  let messageEnd: usize = 0;
  let status = DONE;

  while (true) {
    let end: usize = 0;
    if (!isEventStream) {
      while (!takesEventsOnly && isLineBreak(load<u8>(at))) at++;
      if (at >= inputEnd) break;
      // Most frames match here, together with the `event:` line before them.
      if (shape) end = inline.always(match(shape, at, 0, text, counter));
      if (takesEventsOnly) {
        if (end) end = blankLineEnd(end - 1);
        if (!end) break;
      }
      origin = at;
    }
    if (!end) {
      leadStart = at;
      if (!isEventStream) at = skipIgnoredLines(at, inputEnd);
      if (at >= inputEnd) break;
      status = FRAME;
      if (isEventStream) {
        messageEnd = findMessageEnd(at, inputEnd, stream.maxMessageBytes);
        if (!messageEnd) status = FALL_BACK;
        if (!messageEnd || messageEnd > inputEnd) break;
      }
      if (!shape) break;
      end = matchFrame(shape, at, messageEnd, text, counter);
      if (!end && switchShape(stream, at, messageEnd, text, counter)) status = SWITCHED;
      if (!end) break;
      origin = isEventStream ? at + PRELUDE_BYTES : at - shape.leadLength;
    }
    // A fragment over the budget goes the slow way, which reports the limit. So does one that may start a tag,
    // and one with a line separator, which a client's frame must have escaped.
    const mustEscape = options & TRANSCODES && surplus && holdsSeparator(text, written);
    if (written > textLimit || mustEscape || (options & REFUSES_TAG && holdsLessThan(text, written))) {
      if (takesEventsOnly) break;
      leadStart = at;
      if (!isEventStream) at = skipIgnoredLines(at, inputEnd);
      status = FRAME;
      break;
    }
    units += <u32>(written - text) - surplus;
    text = written;
    store<u32>(matched << 2, units, TEXT_ENDS);
    lastOrigin = origin;
    lastEnd = at = end;
    if (options & COUNTS) counter++;
    if (options & TRANSCODES) output = writeFrame(changetype<Shape>(shape), output, load<u32>(SEQUENCE << 2) + matched);
    matched++;
    status = output - OUTPUT < <usize>OUTPUT_PAUSE_BYTES ? DONE : PAUSE;
    if (status === PAUSE) break;
  }

  if (shape && matched) {
    const json = lastOrigin + shape.jsonOffset;
    if (
      inline.always(keepMatches(stream, shape, <u32>(text - TEXT), json, lastEnd - (isEventStream ? CRC_BYTES : 0)))
    ) {
      report(TEXT_LENGTH, text - TEXT);
      report(OUTPUT_LENGTH, output - OUTPUT);
      stream.counter = counter;
      stream.credit = min(max(stream.credit, 0) + <i32>matched, MAX_CREDIT);
    } else {
      stream.current = shape;
      matched = 0;
      at = cursor;
      status = FALL_BACK;
    }
  }
  cursor = at;
  if (status === FRAME) status = leaveFrame(stream, at, messageEnd);
  report(MATCHED, matched);
  report(CARRY_LENGTH, stream.carry.length);
  if (status === DONE) return DONE;
  // The host may read frames that the engine does not count. Only a shape that is learned anew sets the counter again.
  if (status === FRAME || status === FALL_BACK) stream.counter = 0;
  report(REST_START, cursor);
  report(REST_END, inputEnd);
  return status;
}
