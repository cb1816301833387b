// Rewrites a JSON Schema into what every wire takes. The Wasm scan passes a schema unread only if nothing here would
// change it: assembly/request/schema.ts must stay at least as strict as this file.

import { object, string } from "../../codec/fields.js";
import type { Profile } from "../../hosts/profile.js";
import { isObject, type JsonObject, type JsonValue } from "../../util/json.js";
import type { Context } from "./context.js";
import { flattened } from "./flatten-schema.js";
import { badSchema, checkReferences, hasType, MAX_NAME, mapSchema } from "./schema-walk.js";

/** Says how a schema was changed, in words that finish "The schema of X …". A cosmetic change keeps its meaning. */
export type SchemaNote = (how: string, isCosmetic?: boolean) => void;

const TYPES = new Set<JsonValue>(["object", "array", "string", "number", "integer", "boolean", "null"]);
const NOT_AT_ROOT = ["$ref", "allOf", "anyOf", "oneOf", "enum", "not"];
const PLAIN_PROPERTY = /^[\w.-]{1,64}$/;

/** Reports each kind of change to one schema once. */
export function schemaNotes(owner: string, what: "tool" | "setting", context: Context): SchemaNote {
  let noted: Set<string> | undefined;
  return (how, isCosmetic) => {
    noted ??= new Set();
    if (!noted.has(how) && (context.keepsSources || !isCosmetic))
      context.report("rewritten", what, `The schema of ${owner} ${how}`);
    noted.add(how);
  };
}

/** Gemini's clients write `"type": "STRING"`, and Python's `"type": "float"`. */
function withKnownTypes(schema: JsonObject, note: SchemaNote): JsonObject {
  const { type } = schema;
  if (type === undefined || (Array.isArray(type) ? type.every((name) => TYPES.has(name)) : TYPES.has(type)))
    return schema;
  const { type: _, ...rest } = schema;
  const names = [type].flat().map((name) => (typeof name === "string" ? name.toLowerCase() : ""));
  if (names.every((name) => TYPES.has(name))) {
    note("has its types in lower case", true);
    return { type: Array.isArray(type) ? names : (names[0] as string), ...rest };
  }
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

/** Makes the types valid and refuses bad references. Only Claude takes an array that has no `items`. */
export function wellTyped(
  root: JsonObject,
  owner: string,
  note: SchemaNote,
  rules?: Profile["toolSchemas"],
): JsonObject {
  let hasReferences = false;
  const typed = mapSchema(root, owner, (given) => {
    hasReferences ||= given.$ref !== undefined;
    const schema = withValidMembers(withKnownTypes(given, note), note);
    if (schema.items !== undefined || !hasType(schema, "array") || rules === "claude") return schema;
    note("has items for each array", true);
    return { ...schema, items: {} };
  });
  if (hasReferences) checkReferences(typed, owner);
  return typed;
}

/** The host compiles a schema to a grammar, and cannot do so for a pattern that may match anywhere in a string. */
export function withAnchoredPatterns(root: JsonObject, owner: string, note: SchemaNote): JsonObject {
  return mapSchema(root, owner, (given) => {
    const { pattern, ...schema } = given;
    if (typeof pattern !== "string" || (pattern.startsWith("^") && pattern.endsWith("$"))) return given;
    note("has its patterns without anchors in descriptions, where they are not enforced");
    return { ...schema, description: `${string(given.description)} (pattern: ${pattern})`.trimStart() };
  });
}

/** A pattern that matches one name says the same as a property of that name. */
function withPlainProperties(root: JsonObject, owner: string, note: SchemaNote): JsonObject {
  if (Object.keys(object(root.properties)).every((name) => PLAIN_PROPERTY.test(name))) return root;
  note("has a property whose name the model refuses, which became a pattern");
  const entries = Object.entries(object(root.properties));
  if (entries.some(([name]) => name.length > MAX_NAME))
    throw badSchema(owner, `has a property whose name is over ${MAX_NAME} characters`);
  const patterns = entries
    .filter(([name]) => !PLAIN_PROPERTY.test(name))
    .map(([name, value]) => [`^${name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")}$`, value]);
  return {
    ...root,
    properties: Object.fromEntries(entries.filter(([name]) => PLAIN_PROPERTY.test(name))),
    patternProperties: { ...object(root.patternProperties), ...Object.fromEntries(patterns) },
  };
}

/** A tool's parameters. Every vendor wants an object at the root, and no union there. */
export function fitParameters(given: JsonObject, owner: string, profile: Profile, note: SchemaNote): JsonObject {
  const rules = profile.toolSchemas;
  let root = profile.anchoredPatterns ? withAnchoredPatterns(given, owner, note) : given;
  if (rules === "any") return root;
  root = wellTyped(root, owner, note, rules);
  const mayRefer = rules !== "all" && root.type === "object";
  if (NOT_AT_ROOT.some((keyword) => root[keyword] !== undefined && !(keyword === "$ref" && mayRefer))) {
    note("must be one object at its root, so it was flattened, and may admit more");
    root = flattened(root, owner);
  } else if (root.type !== "object" && (rules !== "openai" || Object.keys(root).length > 0)) {
    note("must be an object at its root, and was made one", root.type === undefined);
    root = { ...root, type: "object", properties: object(root.properties) };
  }
  return profile.plainPropertyNames ? withPlainProperties(root, owner, note) : root;
}
