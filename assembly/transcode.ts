import { NUMBERED } from "./abi";
import { copyLoosely, writeDecimal } from "./bytes";
import { fragmentEnd, fragmentStart, nestingAfter, Shape } from "./shape";

/**
 * Writes the matched fragment as another wire's delta frame, and returns the end. The fragment was validated as
 * the content of a JSON string and stays escaped, so it can end neither its string nor its line.
 */
export function writeFrame(shape: Shape, to: usize, sequence: u32): usize {
  if (shape.nesting) shape.nesting = nestingAfter;
  const infix = shape.affixes + shape.prefixLength;
  let out = copyLoosely(to, shape.affixes, shape.prefixLength);
  out = copyLoosely(out, fragmentStart, fragmentEnd - fragmentStart);
  out = copyLoosely(out, infix, shape.infixLength);
  if (shape.options & NUMBERED) out = writeDecimal(out, sequence);
  return copyLoosely(out, infix + shape.infixLength, shape.suffixLength);
}

/** Whether UTF-8 text has U+0085, U+2028 or U+2029. */
export function holdsSeparator(start: usize, end: usize): bool {
  for (let at = start; at < end; at++) {
    const bytes = load<u32>(at);
    if ((bytes & 0xffff) === 0x85c2 || (bytes & 0xfeffff) === 0xa880e2) return true;
  }
  return false;
}
