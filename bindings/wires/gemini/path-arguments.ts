import { string } from "../../codec/fields.js";
import type { MessageSink } from "../../codec/message-sink.js";
import { isObject, type JsonObject, type JsonValue, parseJson, setMember } from "../../util/json.js";

/** One step of an RFC 9535 singular path: `.name`, `[0]`, `['name']` or `["name"]`. */
const STEP = /\.([^.[]+)|\[(\d+)\]|\['((?:[^'\\]|\\.)*)'\]|\[("(?:[^"\\]|\\.)*")\]/gy;

const MAX_PATH_LENGTH = 4096;

type Step = string | number;

function parsePath(path: string): Step[] | undefined {
  const steps: Step[] = [];
  let length = 1;
  for (const [whole, name, index, single, double] of path.slice(1).matchAll(STEP)) {
    const requoted = single?.replace(/\\.|"/g, (text) => (text === "\\'" ? "'" : text === '"' ? '\\"' : text));
    const step = name ?? (index === undefined ? parseJson(double ?? `"${requoted}"`) : Number(index));
    if (step === undefined) return undefined;
    steps.push(step as Step);
    length += whole.length;
  }
  return path[0] === "$" && length === path.length && steps.length > 0 ? steps : undefined;
}

function statedValue(entry: JsonObject): JsonValue | undefined {
  return "nullValue" in entry ? null : (entry.stringValue ?? entry.numberValue ?? entry.boolValue);
}

/** Builds a call's arguments from Vertex's `partialArgs`, which are values at JSON paths and not JSON text. */
export class PathArguments {
  readonly value: JsonObject = {};
  /** False once an entry had a path that leads nowhere, such as an index far past the end. */
  isValid = true;
  /** The JSON text of `args`, if a part had the arguments whole. */
  stated = "";
  /** Paths whose string goes on in a later entry. */
  private readonly continuing = new Set<string>();

  constructor(private readonly budget: MessageSink["budget"]) {}

  add(entry: JsonObject): void {
    // It is not known whether a value adds to whole arguments or replaces them.
    if (this.stated) this.isValid = false;
    const path = string(entry.jsonPath);
    const value = statedValue(entry);
    if (typeof value === "object" && value !== null) this.isValid = false;
    const continues = this.continuing.delete(path);
    const { budget } = this;
    if (!budget.keepsContent || !this.isValid) return;
    budget.spend(string(value).length + (continues ? 0 : path.length));
    if (entry.willContinue === true) this.continuing.add(path);
    if (value === undefined) return;
    const steps = path.length <= MAX_PATH_LENGTH ? parsePath(path) : undefined;
    this.isValid = steps !== undefined && this.set(steps, value, continues);
  }

  private set(steps: Step[], value: JsonValue, continues: boolean): boolean {
    let container: JsonValue = this.value;
    for (const [position, step] of steps.entries()) {
      const fits = Array.isArray(container)
        ? typeof step === "number" && step <= container.length
        : isObject(container) && typeof step === "string";
      if (!fits) return false;
      const parent = container as JsonObject;
      const old = Object.hasOwn(parent, step) ? parent[step] : undefined;
      if (old === undefined) this.budget.keepValues(1);
      const next = steps[position + 1];
      if (next !== undefined) container = old ?? (typeof next === "number" ? [] : {});
      else container = continues && typeof value === "string" ? string(old) + value : value;
      setMember(parent, `${step}`, container);
    }
    return true;
  }
}
