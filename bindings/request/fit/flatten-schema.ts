// Makes one object schema of a union or a reference at the root.
import { list, object } from "../../codec/fields.js";
import { isObject, type JsonObject, type JsonValue } from "../../util/json.js";
import { badSchema, MAX_DEPTH, targetOf } from "./schema-walk.js";

/** Each level of unions can double the result, so the work, in characters, is held to a multiple of the schema's size. */
const WORK_PER_CHARACTER = 16;
const FREE_WORK = 2 ** 14;

class Flattener {
  /** What is flattened or spelled already, so that shared parts cost once. */
  private readonly done = new Map<JsonObject, JsonObject>();
  private readonly spellings = new Map<JsonValue, string>();
  private work: number;

  constructor(
    private readonly root: JsonObject,
    private readonly owner: string,
  ) {
    this.work = FREE_WORK + WORK_PER_CHARACTER * JSON.stringify(root).length;
  }

  /** One object schema that admits all that `schema` does. */
  flatten(schema: JsonObject, depth: number): JsonObject {
    const known = this.done.get(schema);
    if (known) return known;
    if (depth > MAX_DEPTH) throw badSchema(this.owner, `has $refs nested more than ${MAX_DEPTH} deep`);
    const { $ref, allOf, anyOf, oneOf, enum: _, not: __, ...own } = schema;
    const flatten = (schemas: readonly (JsonValue | undefined)[]): JsonObject[] =>
      schemas.filter(isObject).map((inner) => this.flatten(inner, depth + 1));
    const target = flatten([targetOf($ref, this.root)]);
    const demands = [own, ...target, ...flatten(list(allOf))];
    for (const options of [flatten(list(anyOf)), flatten(list(oneOf))]) {
      if (options.length === 0) continue;
      const counts = new Map<JsonValue, number>();
      for (const name of this.requiredBy(options)) counts.set(name, (counts.get(name) ?? 0) + 1);
      const required = [...counts.keys()].filter((name) => counts.get(name) === options.length);
      demands.push({ properties: this.merged(options, "anyOf"), required });
    }
    const required = [...new Set(this.requiredBy(demands))];
    const result = { ...target[0], ...own, type: "object", properties: this.merged(demands, "allOf"), required };
    this.spend(Object.keys(result).length);
    this.done.set(schema, result);
    return result;
  }

  private spend(work: number): void {
    this.work -= work;
    if (this.work < 0) throw badSchema(this.owner, "would grow too large as one object. Give its root a plain object");
  }

  private requiredBy(schemas: JsonObject[]): JsonValue[] {
    for (const { required } of schemas) this.spend(list(required).length);
    return schemas.flatMap(({ required }) => list(required));
  }

  /** The properties of several schemas as those of one. Differing schemas for one name are joined under `keyword`. */
  private merged(schemas: JsonObject[], keyword: "allOf" | "anyOf"): JsonObject {
    const byName = new Map<string, Map<string, JsonValue>>();
    for (const schema of schemas) {
      for (const [name, value] of Object.entries(object(schema.properties))) {
        let spelling = this.spellings.get(value);
        if (spelling === undefined) {
          spelling = JSON.stringify(value);
          this.spend(spelling.length);
          this.spellings.set(value, spelling);
        }
        this.spend(1);
        byName.set(name, (byName.get(name) ?? new Map()).set(spelling, value));
      }
    }
    return Object.fromEntries(
      Array.from(byName, ([name, versions]) => {
        const all = [...versions.values()];
        return [name, all.length === 1 ? (all[0] as JsonValue) : { [keyword]: all }];
      }),
    );
  }
}

export function flattened(root: JsonObject, owner: string): JsonObject {
  return new Flattener(root, owner).flatten(root, 0);
}
