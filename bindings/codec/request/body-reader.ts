// Reads a request body strictly: a member of the wrong type is a `RequestError` that names its path.
import type { ClientWire, RequestChange } from "../../model/request.js";
import { RequestError } from "../../model/request-error.js";
import type { CacheMark, Native } from "../../model/turn.js";
import { type Field, isObject, type JsonObject, setMember } from "../../util/json.js";
import { head, isObjectRange, plain, plainJson, type Range, type Text } from "../../util/text.js";
import { isGiven } from "../fields.js";
import { ParseBudget } from "./parse-budget.js";

function describe(value: Field): string {
  if (value === undefined) return "nothing";
  if (isObjectRange(value) || isObject(value)) return "an object";
  if (typeof value === "string") return JSON.stringify(head(value, 40));
  return Array.isArray(value) ? "an array" : String(value);
}

export function names(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/));
}

/** Each method takes a member's value and its name. `null` counts as absent, since many SDKs write it. */
export class BodyReader {
  /** What could not be kept. */
  readonly changes: RequestChange[] = [];
  /** Why only the body's own provider can serve it, if that is so. */
  pinned: string | undefined;
  private readonly steps: (string | number)[] = [];

  constructor(
    readonly wire: ClientWire,
    /** For the arguments of calls, which are JSON inside strings. */
    readonly budget = new ParseBudget(Number.POSITIVE_INFINITY),
  ) {}

  path(name?: string): string {
    const steps = name === undefined ? this.steps : [...this.steps, name];
    return steps.map((step, at) => (typeof step === "number" ? `[${step}]` : at > 0 ? `.${step}` : step)).join("");
  }

  fail(value: Field, name: string | undefined, expected: string): never {
    throw new RequestError(`${this.path(name) || "The body"}: expected ${expected}, got ${describe(value)}`);
  }

  /** A string that may be long and only moves. */
  text(value: Field, name: string): Text | undefined {
    if (typeof value === "string") return value;
    return value == null ? undefined : this.fail(value, name, "a string");
  }

  requiredText(value: Field, name: string): Text {
    return typeof value === "string" ? value : this.fail(value, name, "a string");
  }

  string(value: Field, name: string): string | undefined {
    if (typeof value === "string") return plain(value);
    return value == null ? undefined : this.fail(value, name, "a string");
  }

  /** A string that is not empty. */
  name(value: Field, name: string): string {
    return typeof value === "string" && value !== "" ? plain(value) : this.fail(value, name, "a non-empty string");
  }

  oneOf<T extends string>(value: Field, name: string, allowed: readonly T[]): T | undefined {
    if (value == null || allowed.includes(value as T)) return (value ?? undefined) as T | undefined;
    return this.fail(value, name, `one of ${allowed.map((each) => `"${each}"`).join(", ")}`);
  }

  number(value: Field, name: string): number | undefined {
    return value == null || Number.isFinite(value)
      ? ((value ?? undefined) as number | undefined)
      : this.fail(value, name, "a number");
  }

  integer(value: Field, name: string): number | undefined {
    return value == null || Number.isInteger(value)
      ? ((value ?? undefined) as number | undefined)
      : this.fail(value, name, "an integer");
  }

  boolean(value: Field, name: string): boolean | undefined {
    return value == null || typeof value === "boolean" ? (value ?? undefined) : this.fail(value, name, "true or false");
  }

  object(value: Field, name: string): JsonObject | undefined {
    return value == null || isObject(value) ? (value ?? undefined) : this.fail(value, name, "an object");
  }

  /** An object that is kept whole. */
  json(value: Field, name: string): JsonObject | undefined {
    return this.object(value == null ? value : plainJson(value), name);
  }

  /** A free-text call's input, which has the name that other wires give to arguments. */
  freeText(value: Field): Text {
    return isObjectRange(value) ? this.fail(value, "input", "a string") : (this.text(value, "input") ?? "");
  }

  /** A tool's schema or a call's arguments, which the scan may have left as a range. */
  subtree(value: Field, name: string): JsonObject | Range | undefined {
    return isObjectRange(value) ? value : this.json(value, name);
  }

  strings(value: Field, name: string): string[] | undefined {
    if (value == null) return undefined;
    const isList = Array.isArray(value) && value.every((each) => typeof each === "string");
    return isList ? value.map(plain) : this.fail(value, name, "an array of strings");
  }

  /** Reads a member that must be an object. */
  within<T>(value: Field, name: string, read: (member: JsonObject) => T): T {
    if (!isObject(value)) this.fail(value, name, "an object");
    this.steps.push(name);
    const result = read(value);
    this.steps.pop();
    return result;
  }

  /** Reads each object of an array, if there is one. */
  each(value: Field, name: string, read: (element: JsonObject) => void, expected = "an array"): void {
    if (value == null) return;
    if (!Array.isArray(value)) this.fail(value, name, expected);
    const { steps } = this;
    const place = steps.push(name, 0) - 1;
    for (let index = 0; index < value.length; index++) {
      const element = value[index];
      steps[place] = index;
      if (!isObject(element)) this.fail(element, undefined, "an object");
      read(element);
    }
    steps.pop();
    steps.pop();
  }

  /** The members that are not `known` and hold something. */
  rest(source: JsonObject, known: ReadonlySet<string>): JsonObject | undefined {
    let rest: JsonObject | undefined;
    for (const name in source) {
      if (known.has(name) || source[name] == null) continue;
      rest ??= {};
      setMember(rest, name, plainJson(source[name]));
    }
    return rest;
  }

  /** Those members, for the body's own wire. */
  native(source: JsonObject, known: ReadonlySet<string>): Native | undefined {
    const members = this.rest(source, known);
    return members && { wire: this.wire, members };
  }

  /** Says which wire a part came from, and from where in the body. */
  origin(members: JsonObject = {}): Native {
    return { wire: this.wire, members, path: this.path() };
  }

  /** Reports those members as dropped, for objects that the model has no place beside. */
  dropRest(source: JsonObject, known: ReadonlySet<string>): void {
    for (const name in source) {
      if (!known.has(name) && isGiven(source[name]))
        this.report("dropped", "metadata", `${this.path(name)} is not sent`);
    }
  }

  report(kind: RequestChange["kind"], what: RequestChange["what"], message: string): void {
    this.changes.push({ kind, what, message });
  }

  /** Notes state that only the body's own provider holds. `cure` tells the client how to do without. */
  pin(name: string | undefined, cure: string): void {
    this.pinned ??= `${this.path(name)} refers to state that only its own provider holds. ${cure}`;
  }

  cacheMark({ cache_control: control, prompt_cache_breakpoint: breakpoint }: JsonObject): CacheMark | undefined {
    if (control == null) return breakpoint == null ? undefined : {};
    const ttl = this.within(control, "cache_control", (mark) => this.string(mark.ttl, "ttl"));
    return ttl === undefined ? {} : { ttl };
  }
}
