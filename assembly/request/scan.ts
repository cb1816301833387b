// One pass over a body that accepts exactly what `JSON.parse` does, apart from broken UTF-8, and builds its skeleton.
// Each function returns where its value ends, or 0. The body ends in zero bytes, which no token accepts.
import {
  CASE_BIT,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  CR,
  LF,
  LOWER_E,
  MINUS,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
  TAB,
  ZERO,
} from "../ascii";
import { skipNumber, unescapeString, written } from "../json";
import { BODY, FREELY_SPELLED, MAX_ARGUMENT_DEPTH, OBJECT_TEXT, PLACEHOLDER_LENGTH, SCHEMA, SLACK, TEXT } from "./abi";
import { Place, placeOfMember } from "./places";
import { isPlainProperty, Keyword, keywordOf, TypeName, typeNameOf } from "./schema";
import { copyUpTo, lift, openSkeleton } from "./skeleton";
import { isFreelySpelled, isVisible, plainEnd, scanString } from "./strings";

const TRUE: u32 = 0x65757274;
const NULL: u32 = 0x6c6c756e;
const FALS: u32 = 0x736c6166;
/** Shorter strings stay, so that no word which a reader compares is ever a placeholder. An escape has up to 6 bytes. */
const LIFTED_BYTES: usize = 64;
const LIFTED_ESCAPED_BYTES: usize = 6 * 32;
/** The most characters in a number that `JSON.parse` surely keeps exact. */
const EXACT_DIGITS: usize = 15;

/** Cleared by anything in the present schema or arguments that the TypeScript side would not pass as it is. */
let isFit = true;
/** What the strings of the present `type` have named. */
let namesArray = false;
let namesObject = false;

function skipSpace(start: usize): usize {
  let at = start;
  let byte = <i32>load<u8>(at);
  while (byte <= SPACE && (byte === SPACE || byte === LF || byte === TAB || byte === CR)) byte = <i32>load<u8>(++at);
  return at;
}

/** Whether a string's content spells an object that parsing and writing again would leave the same. */
function spellsObject(start: usize): bool {
  const text = copyUpTo(start) + SLACK;
  if (!unescapeString(start, text)) return false;
  const end = written;
  store<u64>(end, 0);
  const first = skipSpace(text);
  if (<i32>load<u8>(first) !== OPEN_BRACE) return false;
  isFit = true;
  const last = object(first, Place.InArguments, MAX_ARGUMENT_DEPTH);
  return last !== 0 && isFit && skipSpace(last) === end;
}

function liftString(start: usize, end: usize, place: Place): void {
  const spelling = isFreelySpelled ? FREELY_SPELLED : 0;
  if (place === Place.Arguments && spellsObject(start)) lift(OBJECT_TEXT | spelling, start, end, false);
  else if (end - start >= (spelling ? LIFTED_ESCAPED_BYTES : LIFTED_BYTES) && isVisible(start, end))
    lift(TEXT | spelling, start, end, false);
}

function string(start: usize, place: Place): usize {
  const end = scanString(start);
  if (!end) return 0;
  if (place === Place.Type) {
    const name = typeNameOf(start, end);
    if (name === TypeName.Array) namesArray = true;
    if (name === TypeName.Unknown) isFit = false;
    namesObject = name === TypeName.Object;
  } else if (end - start >= <usize>PLACEHOLDER_LENGTH && place <= Place.Arguments) {
    liftString(start, end, place);
  }
  return end + 1;
}

function number(start: usize, place: Place): usize {
  const end = skipNumber(start);
  if (place !== Place.InArguments || !end) return end;
  // Parsing may round a long number, makes `1e999` infinite, and loses the sign of `-0`.
  if (end - start > EXACT_DIGITS || (<i32>load<u8>(start) === MINUS && <i32>load<u8>(start, 1) === ZERO)) isFit = false;
  for (let at = start; at < end; at++) if ((<i32>load<u8>(at) | CASE_BIT) === LOWER_E) isFit = false;
  return end;
}

function array(start: usize, place: Place, depth: i32): usize {
  if (depth === 0) return 0;
  let at = skipSpace(start + 1);
  if (<i32>load<u8>(at) === CLOSE_BRACKET) return at + 1;
  // An element has its array's place, except where the place describes one value only.
  let inner = place;
  if (place === Place.Root || place === Place.Arguments) inner = Place.Body;
  else if (place >= Place.SchemaRoot && place !== Place.Type) inner = Place.Schema;
  while (true) {
    if (place === Place.Type && <i32>load<u8>(at) !== QUOTE) isFit = false;
    at = value(at, inner, depth - 1);
    if (!at) return 0;
    at = skipSpace(at);
    const byte = <i32>load<u8>(at);
    if (byte === CLOSE_BRACKET) return at + 1;
    if (byte !== COMMA) return 0;
    at = skipSpace(at + 1);
  }
}

function object(start: usize, place: Place, depth: i32): usize {
  if (depth === 0) return 0;
  const isRoot = place === Place.SchemaRoot;
  const isSchema = isRoot || place === Place.Schema;
  let lacksType = isRoot;
  let isArray = false;
  let hasItems = false;
  let at = skipSpace(start + 1);
  let byte = <i32>load<u8>(at);
  while (byte !== CLOSE_BRACE) {
    if (byte !== QUOTE) return 0;
    const key = at + 1;
    let end = plainEnd(key);
    if (!end) {
      end = scanString(key);
      if (!end) return 0;
      // An escape could spell a keyword, as in `"\u0024ref"`.
      if (isSchema && isFreelySpelled) isFit = false;
    }
    let inner = place;
    if (place <= Place.Arguments) {
      inner = placeOfMember(place, key, end);
    } else if (isSchema) {
      const keyword = keywordOf(key, end, isRoot);
      inner = Place.Schema;
      if (keyword === Keyword.Type) inner = Place.Type;
      else if (keyword === Keyword.Properties) inner = isRoot ? Place.RootProperties : Place.Properties;
      else if (keyword === Keyword.Items) hasItems = true;
      else if (keyword === Keyword.Unfit) isFit = false;
    } else if (place !== Place.InArguments) {
      if (place === Place.RootProperties && !isPlainProperty(key, end)) isFit = false;
      inner = Place.Schema;
    }
    at = skipSpace(end + 1);
    if (<i32>load<u8>(at) !== COLON) return 0;
    at = skipSpace(at + 1);
    if (inner === Place.Type) {
      const first = <i32>load<u8>(at);
      namesArray = false;
      at = value(at, inner, depth - 1);
      if (isRoot ? first !== QUOTE || !namesObject : first !== QUOTE && first !== OPEN_BRACKET) isFit = false;
      if (namesArray) isArray = true;
      lacksType = false;
    } else {
      at = inner === Place.SchemaRoot ? schema(at, depth - 1) : value(at, inner, depth - 1);
    }
    if (!at) return 0;
    at = skipSpace(at);
    byte = <i32>load<u8>(at);
    if (byte === CLOSE_BRACE) break;
    if (byte !== COMMA) return 0;
    at = skipSpace(at + 1);
    byte = <i32>load<u8>(at);
    if (byte === CLOSE_BRACE) return 0;
  }
  if (lacksType || (isArray && !hasItems)) isFit = false;
  return at + 1;
}

function schema(start: usize, depth: i32): usize {
  if (<i32>load<u8>(start) !== OPEN_BRACE) return value(start, Place.Body, depth);
  isFit = true;
  const end = object(start, Place.SchemaRoot, depth);
  if (end && isFit && end - start >= <usize>PLACEHOLDER_LENGTH + 2) lift(SCHEMA, start, end, true);
  return end;
}

/** `depth` is how many more levels the value may open. */
function value(at: usize, place: Place, depth: i32): usize {
  const byte = <i32>load<u8>(at);
  if (byte === QUOTE) return string(at + 1, place);
  if (byte === OPEN_BRACE) return object(at, place, depth);
  if (byte === OPEN_BRACKET) return array(at, place, depth);
  const word = load<u32>(at);
  if (word === TRUE || word === NULL) return at + 4;
  if (word === FALS) return <i32>load<u8>(at, 4) === LOWER_E ? at + 5 : 0;
  return number(at, place);
}

/**
 * Scans the `length` bytes at BODY, and returns the length of the skeleton, which starts SLACK after them. Returns 0
 * for a body that it does not take. Memory must hold twice the body, and SLACK four times.
 */
export function scan(length: u32, depth: i32): u32 {
  const end = <usize>BODY + length;
  store<u64>(end, 0);
  openSkeleton(end + SLACK);
  const last = value(skipSpace(BODY), Place.Root, depth);
  return last && skipSpace(last) === end ? <u32>(copyUpTo(end) - end - SLACK) : 0;
}
