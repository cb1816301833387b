// Leaves the members that the wire's reader never looks at out of a frame, so that the host parses only the rest.
// What is left out is still validated: the skeleton is written only if `JSON.parse` would accept the whole frame.
import { EVENT, FRAME_END, FRAME_START, JSON_START, KEPT, LEAD_START, PATH_SEED, PRUNED, TEXT } from "./abi";
import { CLOSE_BRACE, CLOSE_BRACKET, COLON, COMMA, OPEN_BRACE, OPEN_BRACKET, QUOTE, SPACE } from "./ascii";
import { copyLoosely } from "./bytes";
import { skipNumber, skipString } from "./json";
import { eventName, findLineEnd } from "./lines";
import { childPath, roleOf } from "./paths";
import { reported } from "./result";

const MAX_NESTING = 64;
// Little-endian words.
const TRUE = 0x65757274;
const NULL = 0x6c6c756e;
const FALS = 0x736c6166;
const ALSE = 0x65736c61;

// What happens to an object's members.
const COPY_ALL = 0;
const COPY_KEPT = 1;
const COPY_NONE = 2;

let out: usize = 0;

function skipSpaces(start: usize): usize {
  let at = start;
  while (<i32>load<u8>(at) === SPACE) at++;
  return at;
}

function write(byte: i32): void {
  store<u8>(out++, byte);
}

/** Returns the end of the value, or 0 if it is not JSON. */
function skipValue(start: usize, depth: i32): usize {
  const first = <i32>load<u8>(start);
  if (first === OPEN_BRACE || first === OPEN_BRACKET) return walkContainer(start, 0, COPY_NONE, depth + 1);
  if (first === QUOTE) {
    const quote = skipString(start + 1);
    return quote ? quote + 1 : 0;
  }
  const word = load<i32>(start);
  if (word === TRUE || word === NULL) return start + 4;
  return word === FALS && load<i32>(start, 1) === ALSE ? start + 5 : skipNumber(start);
}

/** Returns the end of the member at `start`, or 0. A member that is copied is followed by a comma. */
function walkMember(start: usize, parent: i32, mode: i32, depth: i32): usize {
  const keyEnd = <i32>load<u8>(start) === QUOTE ? skipString(start + 1) : 0;
  const colon = keyEnd ? skipSpaces(keyEnd + 1) : 0;
  if (<i32>load<u8>(colon) !== COLON) return 0;
  const value = skipSpaces(colon + 1);
  if (mode === COPY_NONE) return skipValue(value, depth);
  const path = childPath(parent, start + 1, keyEnd);
  if (!path) return 0;
  const role = roleOf(path);
  if (mode === COPY_KEPT && role !== KEPT) return skipValue(value, depth);
  const isPruned = role === PRUNED && <i32>load<u8>(value) === OPEN_BRACE;
  out = copyLoosely(out, start, value - start);
  const end = isPruned ? walkContainer(value, path, COPY_KEPT, depth + 1) : skipValue(value, depth);
  if (end && !isPruned) out = copyLoosely(out, value, end - value);
  write(COMMA);
  return end;
}

function walkContainer(start: usize, path: i32, mode: i32, depth: i32): usize {
  if (depth > MAX_NESTING) return 0;
  const isObject = <i32>load<u8>(start) === OPEN_BRACE;
  const closer = isObject ? CLOSE_BRACE : CLOSE_BRACKET;
  if (mode !== COPY_NONE) write(OPEN_BRACE);
  let at = skipSpaces(start + 1);
  if (<i32>load<u8>(at) !== closer) {
    while (true) {
      at = isObject ? walkMember(at, path, mode, depth) : skipValue(at, depth);
      if (!at) return 0;
      at = skipSpaces(at);
      if (<i32>load<u8>(at) !== COMMA) break;
      at = skipSpaces(at + 1);
    }
  }
  if (mode !== COPY_NONE) {
    if (<i32>load<u8>(out - 1) === COMMA) out--;
    write(CLOSE_BRACE);
  }
  return <i32>load<u8>(at) === closer ? at + 1 : 0;
}

/** Prunes the frame last reported, if PATHS lists the name in its `event:` line. Returns the skeleton's length in TEXT, or 0. */
export function prune(): u32 {
  const json = reported(JSON_START);
  const frame = reported(FRAME_START);
  const name = reported(LEAD_START) < frame ? eventName(reported(LEAD_START)) : 0;
  if (!name || json === frame || <i32>load<u8>(json) !== OPEN_BRACE) return 0;
  if (roleOf(childPath(PATH_SEED, name, findLineEnd(name, frame))) !== EVENT) return 0;
  out = TEXT;
  const end = walkContainer(json, PATH_SEED, COPY_ALL, 0);
  return end && skipSpaces(end) === reported(FRAME_END) ? <u32>(out - TEXT) : 0;
}
