// A strict schema is enforced while the model writes, and each vendor enforces only some of JSON Schema.

import { list, object, string } from "../../codec/fields.js";
import { isObject, type JsonObject } from "../../util/json.js";
import { checkReferences, hasType, mapSchema, subschemasOf } from "./schema-walk.js";
import type { SchemaNote } from "./schemas.js";

const OPENAI_REFUSES = ["oneOf", "allOf", "not", "if"];
const CLAUDE_BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "maxItems"];

function optionalCount({ properties, required }: JsonObject): number {
  const names = new Set(list(required));
  return Object.keys(object(properties)).filter((name) => !names.has(name)).length;
}

function isOpen(schema: JsonObject): boolean {
  return hasType(schema, "object") && schema.additionalProperties !== false;
}

function refusedBounds(schema: JsonObject): string[] {
  const bounds = CLAUDE_BOUNDS.filter((keyword) => schema[keyword] !== undefined);
  return typeof schema.minItems === "number" && schema.minItems > 1 ? [...bounds, "minItems"] : bounds;
}

export function isStrictForOpenAI(root: JsonObject, owner: string): boolean {
  if (root.type !== "object" || root.anyOf || root.enum) return false;
  return subschemasOf(root, owner).every(
    (schema) =>
      OPENAI_REFUSES.every((keyword) => schema[keyword] === undefined) &&
      !isOpen(schema) &&
      !(hasType(schema, "object") && optionalCount(schema) > 0),
  );
}

/** Claude compiles all the strict tools of a request into one grammar, whose size it limits. */
export class ClaudeStrictTools {
  private tools = 0;
  private unions = 0;
  private optionals = 0;

  /** Whether the schema can be strict beside those admitted before it. */
  admit(root: JsonObject, owner: string): boolean {
    const all = subschemasOf(root, owner);
    const isRefused = (schema: JsonObject): boolean =>
      isOpen(schema) ||
      schema.oneOf !== undefined ||
      refusedBounds(schema).length > 0 ||
      !Object.values(object(schema.properties)).every(isObject);
    if (all.some(isRefused) || checkReferences(root, owner)) return false;
    const unions = this.unions + all.filter(({ anyOf, type }) => anyOf || Array.isArray(type)).length;
    const optionals = all.reduce((sum, schema) => sum + optionalCount(schema), this.optionals);
    if (this.tools >= 20 || unions >= 16 || optionals >= 24) return false;
    this.tools++;
    this.unions = unions;
    this.optionals = optionals;
    return true;
  }
}

/** Claude's output schemas are always strict. Gives nothing for one that cannot be made so: a recursive one, or a map. */
export function strictForClaude(root: JsonObject, owner: string, note: SchemaNote): JsonObject | undefined {
  const isMap = (schema: JsonObject): boolean => isOpen(schema) && !isObject(schema.properties);
  if (checkReferences(root, owner) || subschemasOf(root, owner).some(isMap)) return undefined;
  return mapSchema(root, owner, (given) => {
    const bounds = refusedBounds(given);
    const entries = Object.entries(object(given.properties));
    const hasBareProperty = entries.some(([, value]) => !isObject(value));
    if (bounds.length === 0 && !isOpen(given) && given.oneOf === undefined && !hasBareProperty) return given;
    const { oneOf, ...schema } = given;
    if (isOpen(given)) {
      note("admits no properties but those that it names");
      schema.additionalProperties = false;
    }
    if (oneOf) {
      note("has anyOf in the place of oneOf");
      schema.anyOf = oneOf;
    }
    // `"a": true` admits anything, and `"a": false` nothing.
    if (hasBareProperty) {
      schema.properties = Object.fromEntries(
        entries.flatMap(([name, value]) => (value ? [[name, { ...object(value) }]] : [])),
      );
    }
    if (bounds.length > 0) {
      note("has its bounds in descriptions, where they are not enforced");
      const words = bounds.map((keyword) => `${keyword}: ${JSON.stringify(given[keyword])}`).join(", ");
      schema.description = `${string(given.description)} (${words})`.trimStart();
      for (const keyword of bounds) delete schema[keyword];
    }
    return schema;
  });
}
