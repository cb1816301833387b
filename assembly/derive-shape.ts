// Derives a shape from a frame that `JSON.parse` has accepted, so its syntax needs no second check.
// The walk only ever errs towards bytes that must be equal, which can cost a miss but never a wrong result.
import { AFFIXES, COUNTER, FRAGMENT, HOLES, MAX_HOLES, PATH_SEED, PINNED, SLACK, TOTAL } from "./abi";
import { CLOSE_BRACE, CLOSE_BRACKET, COMMA, LOWER_A, OPEN_BRACE, OPEN_BRACKET, QUOTE, SPACE } from "./ascii";
import { areEqual, copyLoosely } from "./bytes";
import { allocate } from "./heap";
import { positiveValue, skipNumber, skipPositive, skipString } from "./json";
import { childPath, roleOf } from "./paths";
import {
  END,
  FIRST_FRAGMENT,
  firstHole,
  HOLE_BYTES,
  Hole,
  NEXT_NUMBER,
  NUMBER,
  POSITIVE,
  Shape,
  SPACES,
  STRING,
  TWIN,
} from "./shape";

const MAX_TEMPLATE_BYTES: usize = 8192;
const MAX_NESTING = 16;

let origin: usize = 0;
let holeCount = 0;
let fragmentStart: usize = 0;
let fragmentLength: usize = 0;
/** One more than the number at the COUNTER path, or 0 if there is none. */
export let counter: u32 = 0;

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

/** False if the frame cannot serve as a shape. */
function addNumber(start: usize, end: usize, role: i32): bool {
  const isPositive = skipPositive(start) === end;
  if (role === COUNTER) {
    if (!isPositive || holeCount === MAX_HOLES) return false;
    addHole(NEXT_NUMBER, start, end);
    counter = positiveValue + 1;
  } else if (role === TOTAL ? isPositive : role === 0) {
    offerHole(role === TOTAL ? POSITIVE : NUMBER, start, end);
  }
  return true;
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

function walkObject(start: usize, parent: i32, parentRole: i32, depth: i32): usize {
  let valueEnd = start + 1;
  let at = skipBlanks(valueEnd);
  while (<i32>load<u8>(at) !== CLOSE_BRACE) {
    const key = at + 1;
    at = skipString(key);
    const path = at ? childPath(parent, key, at) : 0;
    if (!path) return 0;
    const ownRole = roleOf(path);
    const role = ownRole ? ownRole : parentRole === FRAGMENT || parentRole === COUNTER ? PINNED : parentRole;
    const colon = skipBlanks(at + 1);
    valueEnd = walkValue(skipBlanks(colon + 1), path, role, depth + 1);
    if (!valueEnd) return 0;
    at = skipSeparator(valueEnd);
  }
  // Anthropic pads each frame with a random run of spaces here.
  if (depth === 0) offerHole(SPACES, valueEnd, at);
  return at + 1;
}

/** Returns the end of the value, or 0 if the frame cannot serve as a shape. */
function walkValue(start: usize, path: i32, role: i32, depth: i32): usize {
  if (depth > MAX_NESTING) return 0;
  const first = <i32>load<u8>(start);
  if (first === OPEN_BRACE) return walkObject(start, path, role, depth);
  if (first === OPEN_BRACKET) {
    let at = skipBlanks(start + 1);
    while (<i32>load<u8>(at) !== CLOSE_BRACKET) {
      at = walkValue(at, path, role, depth + 1);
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
    if (role === FRAGMENT) return addFragment(start + 1, end) ? end + 1 : 0;
    if (role === 0) offerHole(STRING, start + 1, end);
    return end + 1;
  }
  let end = start;
  if (first >= LOWER_A) {
    while (<u32>load<u8>(end) - LOWER_A < 26) end++;
  } else {
    end = skipNumber(start);
    if (!addNumber(start, end, role)) return 0;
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

/** A shape of the bytes from `start` to `end`, whose JSON object begins at `json`. The roles of its paths are in PATHS. */
export function deriveShape(start: usize, json: usize, end: usize, affixBytes: u32): Shape | null {
  const length = end - start;
  if (length > MAX_TEMPLATE_BYTES) return null;
  origin = start;
  holeCount = 0;
  fragmentStart = 0;
  counter = 0;
  if (!walkValue(skipBlanks(json), PATH_SEED, 0, 0) || !fragmentStart) return null;
  addHole(END, end, end);
  linkStops();

  const holeBytes = <usize>holeCount * HOLE_BYTES;
  const size = <u32>(offsetof<Shape>() + holeBytes + length) + affixBytes + SLACK;
  const block = allocate(size);
  if (!block) return null;
  const shape = changetype<Shape>(block);
  shape.size = size;
  shape.jsonOffset = <u32>(json - start);
  shape.template = copyLoosely(firstHole(shape), HOLES, holeBytes);
  shape.affixes = copyLoosely(shape.template, start, length);
  copyLoosely(shape.affixes, AFFIXES, affixBytes);
  return shape;
}
