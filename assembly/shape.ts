// A shape is one frame's own bytes, framing included, with the ranges that may differ marked as holes:
//
//   | Shape | Hole × n, the last one END | template | prefix | infix | suffix |
//
// Only fragments are always scanned. Any other hole is compared like literal bytes and scanned only when it
// turns out to differ, so a value that never changes costs nothing.
import { REFUSES_BRACE } from "./abi";
import { OPEN_BRACE, SPACE } from "./ascii";
import { followBrackets } from "./brackets";
import { areEqual } from "./bytes";

import { positiveValue, skipNumber, skipPositive, skipString, unescapeString, written } from "./json";

// Kinds of hole. Those from FIRST_FRAGMENT on are stops: comparison halts there even if the bytes are equal.
export const STRING: u8 = 0;
export const NUMBER: u8 = 1;
export const SPACES: u8 = 2;
/** A whole number above zero. */
export const POSITIVE: u8 = 3;
export const FIRST_FRAGMENT: u8 = 4;
/** The fragment once more, which must be byte-equal to the first. */
export const TWIN: u8 = 5;
/** A number that must be one more than in the frame before. */
export const NEXT_NUMBER: u8 = 6;
export const END: u8 = 7;

export const HOLE_BYTES: usize = 8;

/** Offsets count from the start of the template. A string's range leaves out its quotes. */
@unmanaged
export class Hole {
  start: u16;
  end: u16;
  /** The start of the first stop at or after this hole. */
  stop: u16;
  kind: u8;
  /** How many holes further on that stop is. */
  stopDistance: u8;
}

@unmanaged
export class Shape {
  size: u32;
  options: u32;
  template: usize;
  /** The bytes of ignored lines with which the template starts. A frame may match without them. */
  leadLength: u32;
  /** Where the JSON starts in the template. */
  jsonOffset: u32;
  affixes: usize;
  prefixLength: u32;
  infixLength: u32;
  suffixLength: u32;
  /** The nesting of the arguments written so far, if the fragment that closes them must not match. Else 0. */
  nesting: u32;
}

/** The last matched fragment as it stands in the frame, still escaped. */
export let fragmentStart: usize = 0;
export let fragmentEnd: usize = 0;
/** The nesting after that fragment, if its shape has one. */
export let nestingAfter: u32 = 0;

export function firstHole(shape: Shape): usize {
  return changetype<usize>(shape) + offsetof<Shape>();
}

function skipTwin(start: usize): usize {
  const length = fragmentEnd - fragmentStart;
  // The fragment has no zero byte, so a difference shows at the end of the input at the latest.
  return areEqual(start, fragmentStart, length) ? start + length : 0;
}

/**
 * Returns the end of the frame at `frame` if it has this shape, else 0, and unescapes its fragment to `text`.
 * The template's first `from` bytes are left out of the comparison.
 * The input ends in a zero byte and a line's template has none, so no match runs past it.
 */
export function match(shape: Shape, frame: usize, from: usize, text: usize, counter: u32): usize {
  const template = shape.template;
  let next = firstHole(shape);
  let offset = from;
  // Where the template's first byte would lie in the input, given the holes passed so far.
  let origin = frame;
  while (true) {
    const stop = <usize>changetype<Hole>(next).stop;
    do {
      const low = i8x16.bitmask(i8x16.eq(v128.load(template + offset), v128.load(origin + offset)));
      const high = i8x16.bitmask(i8x16.eq(v128.load(template + offset, 16), v128.load(origin + offset, 16)));
      const different = ~(low | (high << 16));
      if (different) {
        offset += ctz(different);
        break;
      }
      offset += 32;
    } while (offset < stop);

    if (offset >= stop) {
      next += <usize>changetype<Hole>(next).stopDistance * HOLE_BYTES;
    } else {
      while (<usize>changetype<Hole>(next).end < offset) next += HOLE_BYTES;
      if (offset < <usize>changetype<Hole>(next).start) return 0;
    }

    const hole = changetype<Hole>(next);
    const kind = hole.kind;
    let at = origin + <usize>hole.start;
    if (kind === END) return at;
    if (kind === FIRST_FRAGMENT) {
      fragmentStart = at;
      fragmentEnd = at = inline.always(unescapeString(at, text));
      // An empty fragment can mean something else: readers fall back on other fields.
      if (at === fragmentStart) return 0;
      if (shape.options & REFUSES_BRACE && <i32>load<u8>(text) === OPEN_BRACE) return 0;
      if (shape.nesting) {
        nestingAfter = followBrackets(shape.nesting, text, written);
        if (!nestingAfter) return 0;
      }
    } else if (kind === STRING) {
      at = skipString(at);
    } else if (kind === NUMBER) {
      at = skipNumber(at);
    } else if (kind === TWIN) {
      at = skipTwin(at);
    } else if (kind !== SPACES) {
      at = skipPositive(at);
      if (kind === NEXT_NUMBER && positiveValue !== counter) return 0;
    } else {
      while (<i32>load<u8>(at) === SPACE) at++;
    }
    if (!at) return 0;
    offset = hole.end;
    origin = at - offset;
    next += HOLE_BYTES;
  }
}
