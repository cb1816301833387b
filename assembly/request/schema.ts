// Validates a tool's schema, and tells whether bindings/request/fit/schemas.ts would leave it unchanged. This may
// be stricter than that file, which only costs time, but never more lenient.
import { CLOSE_BRACE, CLOSE_BRACKET, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../ascii";
import { isPlainProperty, Keyword, keywordOf, TypeName, typeNameOf } from "./keywords";
import { isFreelySpelled, scanString } from "./strings";
import { afterKey, afterValue, skipLiteral, skipSpace } from "./tokens";

enum Role {
  Root,
  Subschema,
  /** The value of `properties`, whose keys are names and not keywords. */
  RootProperties,
  Properties,
  /** The value of `type`. */
  Type,
}

export let isFit = true;
/** What the strings of the present `type` have named. */
let namesArray = false;
let namesObject = false;

function object(start: usize, role: Role, depth: i32): usize {
  const isRoot = role === Role.Root;
  let lacksType = isRoot;
  let isArray = false;
  let hasItems = false;
  let at = skipSpace(start + 1);
  while (at && <i32>load<u8>(at) !== CLOSE_BRACE) {
    const key = at + 1;
    const end = <i32>load<u8>(at) === QUOTE ? scanString(key) : 0;
    at = end ? afterKey(end) : 0;
    if (!at) return 0;
    const keyword = role <= Role.Subschema ? keywordOf(key, end, isRoot) : Keyword.Other;
    // An escape could spell a keyword, as in `"\u0024ref"`.
    if (isFreelySpelled || keyword === Keyword.Unfit) isFit = false;
    if (role === Role.RootProperties && !isPlainProperty(key, end)) isFit = false;
    if (keyword === Keyword.Items) hasItems = true;
    let inner = Role.Subschema;
    if (keyword === Keyword.Required && <i32>load<u8>(at) !== OPEN_BRACKET) isFit = false;
    if (keyword === Keyword.Properties) {
      inner = isRoot ? Role.RootProperties : Role.Properties;
      if (<i32>load<u8>(at) !== OPEN_BRACE) isFit = false;
    }
    if (keyword === Keyword.Type) {
      const first = <i32>load<u8>(at);
      namesArray = false;
      at = value(at, Role.Type, depth);
      if (isRoot ? first !== QUOTE || !namesObject : first !== QUOTE && first !== OPEN_BRACKET) isFit = false;
      if (namesArray) isArray = true;
      lacksType = false;
    } else {
      at = value(at, inner, depth);
    }
    at = afterValue(at, CLOSE_BRACE);
  }
  if (lacksType || (isArray && !hasItems)) isFit = false;
  return at ? at + 1 : 0;
}

function value(start: usize, role: Role, depth: i32): usize {
  const byte = <i32>load<u8>(start);
  if (byte === QUOTE) {
    const end = scanString(start + 1);
    if (end && role === Role.Type) {
      const name = typeNameOf(start + 1, end);
      if (name === TypeName.Array) namesArray = true;
      if (name === TypeName.Unknown) isFit = false;
      namesObject = name === TypeName.Object;
    }
    return end ? end + 1 : 0;
  }
  if (byte !== OPEN_BRACE && byte !== OPEN_BRACKET) return skipLiteral(start);
  if (depth === 0) return 0;
  if (byte === OPEN_BRACE) return object(start, role, depth - 1);
  let at = skipSpace(start + 1);
  while (at && <i32>load<u8>(at) !== CLOSE_BRACKET) {
    if (role === Role.Type && <i32>load<u8>(at) !== QUOTE) isFit = false;
    at = afterValue(value(at, role === Role.Type ? role : Role.Subschema, depth - 1), CLOSE_BRACKET);
  }
  return at ? at + 1 : 0;
}

/** Returns where the object at `start` ends, or 0, and sets `isFit`. */
export function scanSchema(start: usize, depth: i32): usize {
  isFit = true;
  return value(start, Role.Root, depth);
}
