import { spell, wordOf } from "./words";

/** Where a value stands in the part of a body that goes on the tape. */
export enum Place {
  Root,
  Body,
  /** Under the root's `tools`. */
  Tools,
  /** A string here may spell a call's arguments. */
  ArgumentsText,
  /** An object here may be a call's arguments. */
  Arguments,
  /** An object here may be a tool's schema. */
  Schema,
}

const TOOLS = spell("tools");
const ARGUMENTS = spell("arguments");
const INPUT = spell("input");
const ARGS = spell("args");
const INPUT_SCHEMA = spell("input_schema");
const PARAMETERS = spell("parameters");

/** Eight letters also match longer keys, such as `parametersJsonSchema`. A wrong match is harmless: any range resolves. */
export function placeOfMember(place: Place, start: usize, end: usize): Place {
  const word = wordOf(start, end);
  if (place === Place.Root) return word === TOOLS ? Place.Tools : Place.Body;
  if (place === Place.Tools) return word === PARAMETERS || word === INPUT_SCHEMA ? Place.Schema : Place.Tools;
  if (word === INPUT || word === ARGS) return Place.Arguments;
  return word === ARGUMENTS ? Place.ArgumentsText : Place.Body;
}
