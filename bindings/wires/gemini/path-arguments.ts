import { string } from "../../codec/fields.js";
import type { MessageSink } from "../../codec/message-sink.js";
import type { ReaderContext } from "../../codec/stream-reader.js";
import { isObject, type JsonObject, type JsonValue, parseJson, setMember } from "../../util/json.js";
import { quoteLongNumbers } from "../../util/json-text.js";
import { mintId } from "../../util/mint.js";

/** One step of an RFC 9535 singular path: `.name`, `[0]`, `['name']` or `["name"]`. */
const STEP = /\.([^.[]+)|\[(\d+)\]|\['((?:[^'\\]|\\.)*)'\]|\[("(?:[^"\\]|\\.)*")\]/gy;

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;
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

/** Builds a call's arguments from Vertex's `partialArgs`, which are values at JSON paths and not JSON text. */
export class PathArguments {
  /** False once an entry had a path that leads nowhere, such as an index far past the end. */
  isValid = true;
  /** The JSON text of `args`, if a part had the arguments whole. */
  stated = "";
  /** Paths whose string goes on in a later entry. */
  private readonly continuing = new Set<string>();

  private readonly value: JsonObject = {};
  /** A number that a double may not hold is kept as a string: this unguessable prefix, then its digits. */
  private digitsMark = "";

  constructor(
    private readonly budget: MessageSink["budget"],
    private readonly context: ReaderContext,
  ) {}

  toText(): string {
    const text = this.stated || this.context.argumentText(this.value);
    return this.digitsMark ? text.replace(new RegExp(`"${this.digitsMark}([^"]*)"`, "g"), "$1") : text;
  }

  add(entry: JsonObject): void {
    // It is not known whether a value adds to whole arguments or replaces them.
    if (this.stated) this.isValid = false;
    const path = string(entry.jsonPath);
    const value = "nullValue" in entry ? null : (entry.stringValue ?? this.numberOf(entry) ?? entry.boolValue);
    if (typeof value === "object" && value !== null) this.isValid = false;
    const continues = this.continuing.delete(path);
    const { budget } = this;
    if (!budget.keepsContent || !this.isValid) return;
    // Escapes count, since the arguments end as JSON text.
    budget.spend(JSON.stringify(string(value)).length - 2 + (continues ? 0 : path.length));
    if (entry.willContinue === true && (value === undefined || value === entry.stringValue)) this.continuing.add(path);
    if (value === undefined) return;
    const steps = path.length <= MAX_PATH_LENGTH ? parsePath(path) : undefined;
    this.isValid = steps !== undefined && this.set(steps, value, continues);
  }

  private numberOf(entry: JsonObject): JsonValue | undefined {
    let number = entry.numberValue;
    if (typeof number === "number" && Math.abs(number) > Number.MAX_SAFE_INTEGER) {
      number = JSON.parse(quoteLongNumbers(this.context.argumentText(entry))).numberValue;
    }
    if (typeof number !== "string") return number;
    // This JSON may spell any number as a string, "NaN" included.
    this.isValid &&= NUMBER.test(number);
    this.digitsMark ||= mintId();
    return this.digitsMark + number;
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
