// Rewrites a JSON Schema into what every wire takes. The Wasm scan passes a schema unread only if nothing here would
// change it: assembly/request/schema.ts must stay at least as strict as this file.
import type { HostProfile } from "../../model/host-profile.js";
import { isObject, type JsonObject, type JsonValue } from "../../util/json.js";
import { list, object } from "../fields.js";
import { checkReferences, hasType, mapSchema, targetOf } from "./schema-walk.js";

/** Says how a schema was changed, in words that finish "The schema of X …". */
export type SchemaNote = (how: string) => void;

const TYPES = new Set<JsonValue>(["object", "array", "string", "number", "integer", "boolean", "null"]);
const NOT_AT_ROOT = ["$ref", "allOf", "anyOf", "oneOf", "enum", "not"];
const PLAIN_PROPERTY = /^[\w.-]{1,64}$/;

/** Gemini's clients write `"type": "STRING"`, and Python's `"type": "float"`. */
function withKnownTypes(schema: JsonObject, note: SchemaNote): JsonObject {
  const { type } = schema;
  if (type === undefined || (Array.isArray(type) ? type.every((name) => TYPES.has(name)) : TYPES.has(type)))
    return schema;
  const { type: _, ...rest } = schema;
  const names = [type].flat().map((name) => (typeof name === "string" ? name.toLowerCase() : ""));
  if (names.every((name) => TYPES.has(name)))
    return { type: Array.isArray(type) ? names : (names[0] as string), ...rest };
  note("has lost a type that JSON Schema lacks");
  return rest;
}

/** PHP writes an empty map as `"properties": []`, and Draft 3 has `"required": true` on the property itself. */
function withValidMembers(given: JsonObject, note: SchemaNote): JsonObject {
  let schema = given;
  if (schema.properties !== undefined && !isObject(schema.properties)) {
    note("has properties that are no object, which became an empty one");
    schema = { ...schema, properties: {} };
  }
  if (schema.required === undefined || Array.isArray(schema.required)) return schema;
  note("has lost a required that is no array");
  const { required: _, ...rest } = schema;
  return rest;
}

/** Makes the types valid and refuses bad references. */
export function wellTyped(root: JsonObject, owner: string, note: SchemaNote): JsonObject {
  let hasReferences = false;
  const typed = mapSchema(root, owner, (given) => {
    hasReferences ||= given.$ref !== undefined;
    const schema = withValidMembers(withKnownTypes(given, note), note);
    return schema.items === undefined && hasType(schema, "array") ? { ...schema, items: {} } : schema;
  });
  if (hasReferences) checkReferences(typed, owner);
  return typed;
}

/** The properties of several schemas as those of one. Differing schemas for one name are joined under `keyword`. */
function mergedProperties(schemas: JsonObject[], keyword: "allOf" | "anyOf"): JsonObject {
  const byName = new Map<string, Map<string, JsonValue>>();
  for (const schema of schemas) {
    for (const [name, value] of Object.entries(object(schema.properties))) {
      byName.set(name, (byName.get(name) ?? new Map()).set(JSON.stringify(value), value));
    }
  }
  return Object.fromEntries(
    Array.from(byName, ([name, versions]) => {
      const all = [...versions.values()];
      return [name, all.length === 1 ? (all[0] as JsonValue) : { [keyword]: all }];
    }),
  );
}

/** One object schema that admits all that `schema` does. `done` holds what is flattened, so that shared parts cost once. */
function flattened(schema: JsonObject, root: JsonObject, done: Map<JsonObject, JsonObject>): JsonObject {
  const known = done.get(schema);
  if (known) return known;
  const { $ref, allOf, anyOf, oneOf, enum: _, not: __, ...own } = schema;
  const flatten = (schemas: readonly (JsonValue | undefined)[]): JsonObject[] =>
    schemas.filter(isObject).map((inner) => flattened(inner, root, done));
  const target = flatten([targetOf($ref, root)]);
  const demands = [own, ...target, ...flatten(list(allOf))];
  for (const options of [flatten(list(anyOf)), flatten(list(oneOf))]) {
    if (options.length === 0) continue;
    const counts = new Map<JsonValue, number>();
    for (const name of options.flatMap((option) => list(option.required)))
      counts.set(name, (counts.get(name) ?? 0) + 1);
    const required = [...counts.keys()].filter((name) => counts.get(name) === options.length);
    demands.push({ properties: mergedProperties(options, "anyOf"), required });
  }
  const required = [...new Set(demands.flatMap((each) => list(each.required)))];
  const result = { ...target[0], ...own, type: "object", properties: mergedProperties(demands, "allOf"), required };
  done.set(schema, result);
  return result;
}

/** A pattern that matches one name says the same as a property of that name. */
function withPlainProperties(root: JsonObject, note: SchemaNote): JsonObject {
  if (Object.keys(object(root.properties)).every((name) => PLAIN_PROPERTY.test(name))) return root;
  note("has a property whose name the model refuses, which became a pattern");
  const entries = Object.entries(object(root.properties));
  const patterns = entries
    .filter(([name]) => !PLAIN_PROPERTY.test(name))
    .map(([name, value]) => [`^${name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")}$`, value]);
  return {
    ...root,
    properties: Object.fromEntries(entries.filter(([name]) => PLAIN_PROPERTY.test(name))),
    patternProperties: { ...object(root.patternProperties), ...Object.fromEntries(patterns) },
  };
}

/** A tool's parameters, with an object at the root and no union there. */
export function fitParameters(given: JsonObject, owner: string, host: HostProfile, note: SchemaNote): JsonObject {
  let root = wellTyped(given, owner, note);
  if (NOT_AT_ROOT.some((keyword) => root[keyword] !== undefined)) {
    note("must be one object at its root, so it was flattened, and may admit more");
    root = flattened(root, root, new Map());
  } else if (root.type !== "object") {
    if (root.type !== undefined) note("must be an object at its root, and was made one");
    root = { ...root, type: "object", properties: object(root.properties) };
  }
  return host.plainPropertyNames ? withPlainProperties(root, note) : root;
}
