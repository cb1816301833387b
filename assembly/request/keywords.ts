// The words of a JSON Schema that decide whether it can pass unread.
import { CASE_BIT, DOT, LOWER_A, MINUS, ZERO } from "../ascii";
import { spell, wordOf } from "./words";

const UNDERSCORE = 0x5f;
const DOLLAR = 0x24;
const MAX_PROPERTY_NAME: usize = 64;

const TYPE = spell("type");
const REQUIRED = spell("required");
const ITEMS = spell("items");
const OBJECT = spell("object");
const ARRAY = spell("array");
const STRING = spell("string");
const NUMBER = spell("number");
const INTEGER = spell("integer");
const BOOLEAN = spell("boolean");
const NULL = spell("null");
const ANY_OF = spell("anyOf");
const ALL_OF = spell("allOf");
const ONE_OF = spell("oneOf");
const ENUM = spell("enum");
const NOT = spell("not");
const DOLLAR_SCHEMA = spell("$schema");
const PROPERTIES = spell("properties");
const PROPERTIES_END = spell("operties");
const DEFINITIONS = spell("definitions");
const PATTERNS = spell("patternProperties");
const DEPENDENT = spell("dependentSchemas");

export enum Keyword {
  Other,
  Type,
  Items,
  Required,
  Properties,
  /** One that the TypeScript side may rewrite or refuse. */
  Unfit,
}

export enum TypeName {
  Other,
  Object,
  Array,
  Unknown,
}

/** For a key that has no escapes. */
export function keywordOf(start: usize, end: usize, isRoot: bool): Keyword {
  const word = wordOf(start, end);
  if (word === TYPE) return Keyword.Type;
  if (word === REQUIRED) return Keyword.Required;
  if (word === ITEMS) return Keyword.Items;
  if (word === PROPERTIES && end - start === 10 && load<u64>(start, 2) === PROPERTIES_END) return Keyword.Properties;
  const isReference = <i32>load<u8>(start) === DOLLAR && word !== DOLLAR_SCHEMA;
  if (isReference || word === DEFINITIONS || word === PATTERNS || word === DEPENDENT) return Keyword.Unfit;
  const isUnion = word === ANY_OF || word === ALL_OF || word === ONE_OF || word === ENUM || word === NOT;
  return isRoot && isUnion ? Keyword.Unfit : Keyword.Other;
}

export function typeNameOf(start: usize, end: usize): TypeName {
  const word = wordOf(start, end);
  if (word === OBJECT) return TypeName.Object;
  if (word === ARRAY) return TypeName.Array;
  const isKnown = word === STRING || word === NUMBER || word === INTEGER || word === BOOLEAN || word === NULL;
  return isKnown ? TypeName.Other : TypeName.Unknown;
}

/** Claude's rule for the properties at a schema's root: 1 to 64 of `[a-zA-Z0-9_.-]`. */
export function isPlainProperty(start: usize, end: usize): bool {
  for (let at = start; at < end; at++) {
    const byte = <u32>load<u8>(at);
    const isAlphanumeric = (byte | CASE_BIT) - LOWER_A < 26 || byte - ZERO < 10;
    if (!isAlphanumeric && byte !== UNDERSCORE && byte !== DOT && byte !== MINUS) return false;
  }
  return end > start && end - start <= MAX_PROPERTY_NAME;
}
