// Walks a JSON Schema without taking a property's name for a keyword. References are measured, never expanded.
import { RequestError } from "../../model/request-error.js";
import { isObject, type JsonObject, type JsonValue, setMember } from "../../util/json.js";

const MAPS = new Set(["properties", "patternProperties", "$defs", "definitions", "dependentSchemas"]);
const NESTED = new Set([
  "items",
  "prefixItems",
  "additionalProperties",
  "anyOf",
  "oneOf",
  "allOf",
  "not",
  "if",
  "then",
  "else",
]);
export const MAX_DEPTH = 512;
/** The most subschemas that a schema may have once its references are expanded, as providers expand them. */
const MAX_SUBSCHEMAS = 1_000_000;

/** Rewriting a longer reference, or a longer name of a property, would take many times its size. */
export const MAX_NAME = 4096;

export type Rewrite = (schema: JsonObject) => JsonObject;

export function badSchema(owner: string, cause: string): RequestError {
  return new RequestError(`The schema of ${owner} ${cause}`);
}

/** Applies `change` to each member. Gives the object itself if none changes. */
function mapMembers(source: JsonObject, change: (value: JsonValue, key: string) => JsonValue): JsonObject {
  let result = source;
  for (const key in source) {
    const value = source[key] as JsonValue;
    const changed = change(value, key);
    if (changed === value) continue;
    if (result === source) result = { ...source };
    setMember(result, key, changed);
  }
  return result;
}

/** Rewrites every subschema, outermost first, and copies only what changes. */
export function mapSchema(root: JsonObject, owner: string, rewrite: Rewrite): JsonObject {
  let visited = 0;
  let depth = 0;
  const visit = (value: JsonValue): JsonValue => {
    if (typeof value !== "object" || value === null) return value;
    if (++depth > MAX_DEPTH) throw badSchema(owner, `contains itself, or is nested more than ${MAX_DEPTH} deep`);
    if (++visited > MAX_SUBSCHEMAS) throw badSchema(owner, `has more than ${MAX_SUBSCHEMAS} subschemas`);
    const result = Array.isArray(value) ? visitList(value) : mapMembers(rewrite(value), visitMember);
    depth--;
    return result;
  };
  const visitList = (list: JsonValue[]): JsonValue[] => {
    const changed = list.map(visit);
    return changed.some((each, index) => each !== list[index]) ? changed : list;
  };
  const visitMember = (value: JsonValue, key: string): JsonValue => {
    if (typeof value !== "object") return value;
    if (NESTED.has(key)) return visit(value);
    return MAPS.has(key) && isObject(value) ? mapMembers(value, visit) : value;
  };
  return visit(root) as JsonObject;
}

export function subschemasOf(root: JsonObject, owner: string): JsonObject[] {
  const found: JsonObject[] = [];
  mapSchema(root, owner, (schema) => {
    found.push(schema);
    return schema;
  });
  return found;
}

export function hasType({ type }: JsonObject, name: string): boolean {
  return type === name || (Array.isArray(type) && type.includes(name));
}

/** What a reference such as `#/$defs/node` points to, if it points into `root`. */
export function targetOf(reference: JsonValue | undefined, root: JsonObject): JsonObject | undefined {
  if (typeof reference !== "string" || reference.length > MAX_NAME || !/^#(\/|$)/.test(reference)) return undefined;
  let node: JsonValue | undefined = root;
  for (const step of reference.split("/").slice(1)) {
    const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
    node =
      typeof node === "object" && node !== null && Object.hasOwn(node, key) ? (node as JsonObject)[key] : undefined;
  }
  return isObject(node) ? node : undefined;
}

const SAME_VALUE = ["allOf", "anyOf", "oneOf"];

/** The schemas one step from `schema`: those that describe the same value, or else those that describe its parts. */
function neighboursOf(schema: JsonObject, root: JsonObject, sameValue: boolean): JsonObject[] {
  const found: (JsonValue | undefined)[] = sameValue ? [targetOf(schema.$ref, root)] : [];
  for (const [key, value] of Object.entries(schema)) {
    if (SAME_VALUE.includes(key) !== sameValue || key === "$defs" || key === "definitions") continue;
    if (NESTED.has(key)) found.push(value);
    else if (MAPS.has(key) && isObject(value)) found.push(Object.values(value));
  }
  return found.flat().filter(isObject);
}

/** The size of `start` with all that `next` leads to, each schema being measured once. `onCycle` hears of a way back. */
function measure(
  start: JsonObject,
  owner: string,
  sizes: Map<JsonObject, number>,
  next: (schema: JsonObject) => JsonObject[],
  onCycle: () => void,
  depth = 0,
): number {
  const known = sizes.get(start);
  if (known === 0) onCycle();
  if (known !== undefined) return known;
  if (depth > 2 * MAX_DEPTH) throw badSchema(owner, `has $refs nested more than ${MAX_DEPTH} deep`);
  sizes.set(start, 0);
  let size = 1;
  for (const inner of next(start)) size += measure(inner, owner, sizes, next, onCycle, depth + 1);
  if (size > MAX_SUBSCHEMAS) throw badSchema(owner, `has $refs that expand to more than ${MAX_SUBSCHEMAS} subschemas`);
  sizes.set(start, size);
  return size;
}

/** Refuses references that explode or that only lead to each other. Returns whether the schema is recursive, as a tree is. */
export function checkReferences(root: JsonObject, owner: string): boolean {
  const sameValue = (schema: JsonObject): JsonObject[] => neighboursOf(schema, root, true);
  const all = (schema: JsonObject): JsonObject[] => [...sameValue(schema), ...neighboursOf(schema, root, false)];
  let isRecursive = false;
  const [expanded, aliased] = [new Map<JsonObject, number>(), new Map<JsonObject, number>()];
  for (const schema of subschemasOf(root, owner)) {
    measure(schema, owner, aliased, sameValue, () => {
      throw badSchema(owner, "has a cycle of $refs that describes no value");
    });
    measure(schema, owner, expanded, all, () => {
      isRecursive = true;
    });
  }
  return isRecursive;
}
