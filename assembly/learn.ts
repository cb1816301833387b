// Derives a shape from a frame that `JSON.parse` has accepted, so its syntax needs no second check.
// The walk only ever errs towards literal bytes and twins, which can cost a miss but never a wrong result.
import { AFFIXES, FRAGMENT, HOLES, MAX_HOLES, PATH_PRIME, PATH_SEED, PATHS, SLACK } from "./abi";
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COMMA,
  DOT,
  LOWER_A,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
} from "./ascii";
import { areEqual, copyLoosely, findEither } from "./bytes";
import { allocate } from "./heap";
import { skipNumber, skipString } from "./json";
import { END, FIRST_FRAGMENT, firstHole, HOLE_BYTES, Hole, NUMBER, Shape, SPACES, STRING, TWIN } from "./shape";

const MAX_TEMPLATE_BYTES: usize = 8192;
const MAX_NESTING = 16;

let origin: usize = 0;
let pathsEnd: usize = 0;
let holeCount = 0;
let fragmentStart: usize = 0;
let fragmentLength: usize = 0;

function holeAt(index: i32): Hole {
  return changetype<Hole>(HOLES + <usize>index * HOLE_BYTES);
}

function addHole(kind: u8, start: usize, end: usize): void {
  const hole = holeAt(holeCount++);
  hole.kind = kind;
  hole.start = <u16>(start - origin);
  hole.end = <u16>(end - origin);
}

function offerHole(kind: u8, start: usize, end: usize): void {
  if (holeCount < MAX_HOLES) addHole(kind, start, end);
}

function addFragment(start: usize, end: usize): bool {
  if (holeCount === MAX_HOLES) return false;
  if (fragmentStart) {
    addHole(TWIN, start, end);
    return end - start === fragmentLength && areEqual(start, fragmentStart, fragmentLength);
  }
  addHole(FIRST_FRAGMENT, start, end);
  fragmentStart = start;
  fragmentLength = end - start;
  return true;
}

/** The first entry wins, and the host lists fragments first. */
function roleOf(path: i32): i32 {
  for (let entry = <usize>PATHS; entry < pathsEnd; entry += 8) {
    if (load<i32>(entry) === path) return load<i32>(entry, 4);
  }
  return 0;
}

function skipBlanks(start: usize): usize {
  let at = start;
  while (<i32>load<u8>(at) <= SPACE) at++;
  return at;
}

/** To the next member or element, or to the closing bracket. */
function skipSeparator(start: usize): usize {
  const at = skipBlanks(start);
  return <i32>load<u8>(at) === COMMA ? skipBlanks(at + 1) : at;
}

function walkObject(start: usize, parent: i32, pinned: bool, depth: i32): usize {
  let valueEnd = start + 1;
  let at = skipBlanks(valueEnd);
  while (<i32>load<u8>(at) !== CLOSE_BRACE) {
    let path = (parent ^ DOT) * PATH_PRIME;
    for (let byte = <i32>load<u8>(++at); byte !== QUOTE; byte = load<u8>(++at)) {
      // An escaped key could spell a path that the adapter reads.
      if (byte === BACKSLASH) return 0;
      path = (path ^ byte) * PATH_PRIME;
    }
    const role = roleOf(path);
    const colon = skipBlanks(at + 1);
    valueEnd = walkValue(skipBlanks(colon + 1), path, role === FRAGMENT, pinned || role !== 0, depth + 1);
    if (!valueEnd) return 0;
    at = skipSeparator(valueEnd);
  }
  // Anthropic pads each frame with a random run of spaces here.
  if (depth === 0) offerHole(SPACES, valueEnd, at);
  return at + 1;
}

/** Returns the end of the value, or 0 if the frame cannot serve as a shape. */
function walkValue(start: usize, path: i32, isFragment: bool, pinned: bool, depth: i32): usize {
  if (depth > MAX_NESTING) return 0;
  const first = <i32>load<u8>(start);
  if (first === OPEN_BRACE) return walkObject(start, path, pinned, depth);
  if (first === OPEN_BRACKET) {
    let at = skipBlanks(start + 1);
    while (<i32>load<u8>(at) !== CLOSE_BRACKET) {
      at = walkValue(at, path, isFragment, pinned, depth + 1);
      if (!at) return 0;
      at = skipSeparator(at);
    }
    return at + 1;
  }
  if (first === QUOTE) {
    const end = skipString(start + 1);
    if (!end) return 0;
    // Wires write "" for "not given", so an empty string stays literal: any other value would mean more.
    if (end === start + 1) return end + 1;
    if (isFragment) return addFragment(start + 1, end) ? end + 1 : 0;
    if (!pinned) offerHole(STRING, start + 1, end);
    return end + 1;
  }
  let end = start;
  if (first >= LOWER_A) {
    while (<u32>load<u8>(end) - LOWER_A < 26) end++;
  } else {
    end = skipNumber(start);
    if (!pinned) offerHole(NUMBER, start, end);
  }
  return end;
}

function linkStops(): void {
  let stop = holeCount - 1;
  for (let index = stop; index >= 0; index--) {
    const hole = holeAt(index);
    if (hole.kind >= FIRST_FRAGMENT) stop = index;
    hole.stop = holeAt(stop).start;
    hole.stopDistance = <u8>(stop - index);
  }
}

/** `json` is where the frame's JSON object begins. The roles of its paths are in PATHS. */
export function deriveShape(frame: usize, json: usize, end: usize, pathCount: u32, affixBytes: u32): Shape | null {
  const length = end - frame;
  if (length > MAX_TEMPLATE_BYTES || findEither(frame, end, 0, 0) < end) return null;
  origin = frame;
  pathsEnd = PATHS + pathCount * 8;
  holeCount = 0;
  fragmentStart = 0;
  if (!walkValue(skipBlanks(json), PATH_SEED, false, false, 0) || !fragmentStart) return null;
  addHole(END, end, end);
  linkStops();

  const holeBytes = <usize>holeCount * HOLE_BYTES;
  const size = <u32>(offsetof<Shape>() + holeBytes + length) + affixBytes + SLACK;
  const block = allocate(size);
  if (!block) return null;
  const shape = changetype<Shape>(block);
  shape.size = size;
  shape.template = copyLoosely(firstHole(shape), HOLES, holeBytes);
  shape.affixes = copyLoosely(shape.template, frame, length);
  copyLoosely(shape.affixes, AFFIXES, affixBytes);
  return shape;
}
