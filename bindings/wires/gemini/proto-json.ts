// A Gemini body is a protocol buffer in JSON: a member may be in snake case, and a lone object stands for a list of one.
import { list, object } from "../../codec/fields.js";
import { isObject, type JsonObject, type JsonValue, setMember } from "../../util/json.js";

/** The object with its own members in camel case. Their values stay as they are. */
export function camel(source: JsonObject): JsonObject {
  for (const name in source) {
    if (!name.includes("_")) continue;
    const renamed: JsonObject = {};
    for (const [key, value] of Object.entries(source)) {
      setMember(
        renamed,
        key.replace(FIELD_BREAK, (_, letter: string) => letter.toUpperCase()),
        value,
      );
    }
    return renamed;
  }
  return source;
}

const FIELD_BREAK = /(?<=[a-z])_([a-z])/g;

export function listed(value: JsonValue | undefined): JsonValue | undefined {
  return isObject(value) ? [value] : value;
}

const COUNTS = /^(min|max)(Items|Length|Properties)$/;

/** A schema in the OpenAPI subset of `parameters` and `responseSchema`, as JSON Schema. */
export function fromOpenApi(given: JsonObject): JsonObject {
  const { type, nullable, properties, items, anyOf, propertyOrdering: _, example, ...rest } = camel(given);
  const schema: JsonObject = {};
  const name = typeof type === "string" && type !== "TYPE_UNSPECIFIED" ? type.toLowerCase() : undefined;
  if (name) schema.type = nullable === true && name !== "null" ? [name, "null"] : name;
  // A 64-bit integer is a string in this JSON: `"maxItems": "5"`.
  for (const [key, value] of Object.entries(rest)) {
    if (value !== null) setMember(schema, key, COUNTS.test(key) ? Number(value) : value);
  }
  if (isObject(properties)) {
    schema.properties = Object.fromEntries(
      Object.entries(properties).map(([key, value]) => [key, fromOpenApi(object(value))]),
    );
  }
  if (isObject(items)) schema.items = fromOpenApi(items);
  if (anyOf)
    schema.anyOf = [
      ...list(anyOf).map((option) => fromOpenApi(object(option))),
      ...(nullable === true ? [{ type: "null" }] : []),
    ];
  if (example != null) schema.examples = [example];
  if (nullable === true && Array.isArray(schema.enum)) schema.enum = [...schema.enum, null];
  return schema;
}
