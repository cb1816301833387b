// A Gemini body is a protocol buffer in JSON: a member may be in snake case, a lone object stands for a list of one, a
// number may be a string, and an enum may be its number.
import { list, object } from "../../codec/fields.js";
import { RequestError } from "../../model/request-error.js";
import { type Field, isObject, type JsonObject, type JsonValue, setMember } from "../../util/json.js";
import type { Ranges } from "../../util/text.js";

const FIELD_BREAK = /(?<=[a-z])_([a-z])/g;
/** No member's name is longer, and replacing in a longer one would be costly. */
const MAX_NAME = 64;
const NUMBER = /^-?(0|[1-9]\d{0,19})(\.\d{1,20})?([eE][+-]?\d{1,2})?$/;
const TYPES = ["", "string", "number", "integer", "boolean", "array", "object", "null"];
const NUMERIC = /^(min|max)(Items|Length|Properties|imum)$/;

/** The object with its own members in camel case. Their values stay as they are. */
export function camel(source: JsonObject): JsonObject {
  for (const name in source) {
    if (!name.includes("_")) continue;
    const renamed: JsonObject = {};
    for (const [key, value] of Object.entries(source)) {
      const own = key.length > MAX_NAME ? key : key.replace(FIELD_BREAK, (_, letter: string) => letter.toUpperCase());
      if (!Object.hasOwn(renamed, own) || renamed[own] === null) setMember(renamed, own, value);
      // The one that was not read would be sent unchecked. Some clients copy a signature under both names.
      else if (value !== null && own !== "thoughtSignature") throw new RequestError(`${own} is given in two spellings`);
    }
    return renamed;
  }
  return source;
}

export function listed(value: Field): Field {
  return isObject(value) ? [value] : value;
}

export function numeric<Value extends Field>(value: Value): Value | number {
  return typeof value === "string" && NUMBER.test(value) ? Number(value) : value;
}

/** An enum's name in lower case. `byNumber` has the names, and `""` for the one that means "not set". */
export function enumName(value: Field, byNumber: readonly string[]): Field {
  if (typeof value === "number") return byNumber[value] === undefined ? `${value}` : byNumber[value] || undefined;
  return typeof value !== "string" || !/^\w+$/.test(value)
    ? value
    : /unspecified$/i.test(value)
      ? undefined
      : value.toLowerCase();
}

function schemasOf(given: JsonObject, ranges: Ranges): JsonObject {
  return Object.fromEntries(Object.entries(given).map(([key, value]) => [key, fromOpenApi(object(value), ranges)]));
}

function exactNumber(value: JsonValue, ranges: Ranges): JsonValue {
  const number = numeric(value);
  return typeof value === "string" && number !== value ? ranges.exact(value, number) : value;
}

/** The subset has only strings in an `enum`, whatever the type. */
function choiceOf(value: JsonValue, type: Field, ranges: Ranges): JsonValue {
  if (type === "boolean" && (value === "true" || value === "false")) return value === "true";
  return type === "integer" || type === "number" ? exactNumber(value, ranges) : value;
}

/** A schema in the OpenAPI subset of `parameters` and `responseSchema`, as JSON Schema. */
export function fromOpenApi(given: JsonObject, ranges: Ranges): JsonObject {
  const { type, nullable, properties, items, anyOf, propertyOrdering: _, example, ref, defs, ...rest } = camel(given);
  const schema: JsonObject = {};
  const name = enumName(type, TYPES);
  const isNullable = nullable === true;
  if (typeof name === "string") schema.type = isNullable && name !== "null" ? [name, "null"] : name;
  for (const [key, value] of Object.entries(rest)) {
    if (value !== null) setMember(schema, key, NUMERIC.test(key) ? exactNumber(value, ranges) : value);
  }
  if (schema.format === "enum") delete schema.format;
  if (isObject(properties)) schema.properties = schemasOf(properties, ranges);
  if (isObject(items)) schema.items = fromOpenApi(items, ranges);
  if (anyOf)
    schema.anyOf = [
      ...list(listed(anyOf)).map((option) => fromOpenApi(object(option), ranges)),
      ...(isNullable ? [{ type: "null" }] : []),
    ];
  if (typeof ref === "string") schema.$ref = ref.replace(/^#\/defs\//, "#/$$defs/");
  if (isObject(defs)) schema.$defs = schemasOf(defs, ranges);
  if (example != null) schema.examples = [example];
  if (Array.isArray(schema.enum)) {
    schema.enum = schema.enum.map((value) => (typeof value === "string" ? choiceOf(value, name, ranges) : value));
    if (isNullable) schema.enum.push(null);
  }
  return schema;
}
