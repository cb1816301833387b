import { spell, wordOf } from "./words";

/** Where in a body a value stands, which decides what the scan does besides validating it. */
export enum Place {
  Root,
  /** Long strings are lifted. */
  Body,
  /** As in Body, and members that hold schemas are looked for. */
  Tools,
  /** A string here is lifted, and is checked for being a JSON object. */
  Arguments,
  /** Inside that object, and in every place below, nothing is lifted. */
  InArguments,
  SchemaRoot,
  Schema,
  /** The value of `properties`, whose keys are names and not keywords. */
  RootProperties,
  Properties,
  /** The value of `type`. */
  Type,
}

const TOOLS = spell("tools");
const ARGUMENTS = spell("arguments");
const INPUT_SCHEMA = spell("input_schema");
const PARAMETERS = spell("parameters");

/** The place of a member's value, for a member of an object at Root, Body or Tools. */
export function placeOfMember(place: Place, start: usize, end: usize): Place {
  const word = wordOf(start, end);
  if (place === Place.Root) return word === TOOLS ? Place.Tools : Place.Body;
  // Eight letters also match longer keys, such as `parametersJsonSchema`. A wrong match is harmless: any range resolves.
  if (place === Place.Tools) return word === PARAMETERS || word === INPUT_SCHEMA ? Place.SchemaRoot : Place.Tools;
  return word === ARGUMENTS ? Place.Arguments : Place.Body;
}
