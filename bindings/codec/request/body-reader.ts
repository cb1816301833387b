// Reads a request body strictly: a member of the wrong type is a `RequestError` that names its path.
import type { Effort } from "../../model/host-profile.js";
import type { ClientWire } from "../../model/request.js";
import { RequestError } from "../../model/request-error.js";
import type { Native } from "../../model/turn.js";
import { type Field, isObject, type JsonObject, setMember } from "../../util/json.js";
import type { Range, Ranges, Text } from "../../util/text.js";
import { isGiven } from "../fields.js";
import { ChangeList, quoted } from "./change-list.js";
import type { Mark } from "./neutral.js";
import type { ParseBudget } from "./parse-budget.js";

export const EFFORTS: readonly Effort[] = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];
/** No vendor takes more than 128. A name is copied to each of its calls, and a namespace to each of its tools. */
const MAX_TOOL_NAME = 1024;

export function names(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/));
}

/** Each method takes a member's value and its name. `null` counts as absent, since many SDKs write it. */
export class BodyReader {
  /** What only the body's own JSON keeps, and so is lost on the way to another wire. */
  readonly losses = new ChangeList();
  /** Why only the body's own wire can serve it, if that is so. */
  pinned: string | undefined;
  holdsState = false;
  private readonly steps: (string | number)[] = [];

  constructor(
    readonly wire: ClientWire,
    readonly ranges: Ranges,
    /** For the arguments of calls, which are JSON inside strings. */
    readonly budget: ParseBudget,
  ) {}

  path(name?: string): string {
    const steps = name === undefined ? this.steps : [...this.steps, quoted(name)];
    return steps.map((step, at) => (typeof step === "number" ? `[${step}]` : at > 0 ? `.${step}` : step)).join("");
  }

  fail(value: Field, name: string | undefined, expected: string): never {
    throw new RequestError(this.fault(value, name, expected));
  }

  private fault(value: Field, name: string | undefined, expected: string): string {
    const { ranges } = this;
    let got = Array.isArray(value) ? "an array" : isObject(value) || ranges.isObject(value) ? "an object" : undefined;
    got ??= this.isText(value) ? JSON.stringify(ranges.head(value, 40)) : `${ranges.numberIn(value) ?? value}`;
    return `${this.path(name) || "The body"}: expected ${expected}, got ${value === undefined ? "nothing" : got}`;
  }

  isText(value: Field): value is string {
    return typeof value === "string" && this.ranges.numberIn(value) === undefined;
  }

  /** A string that may be long and only moves. */
  text(value: Field, name: string): Text | undefined {
    return value == null ? undefined : this.requiredText(value, name);
  }

  requiredText(value: Field, name: string): Text {
    return this.isText(value) ? value : this.fail(value, name, "a string");
  }

  string(value: Field, name: string): string | undefined {
    return value == null ? undefined : this.ranges.plain(this.requiredText(value, name));
  }

  /** A string that is not empty. */
  name(value: Field, name: string): string {
    return this.isText(value) && value !== "" ? this.ranges.plain(value) : this.fail(value, name, "a non-empty string");
  }

  toolName(value: Field, name = "name"): string {
    return this.label(value, name) || this.fail(value, name, "a non-empty string");
  }

  /** A string that may be copied many times. It is `""` if absent. */
  label(value: Field, name: string, maxLength = MAX_TOOL_NAME): string {
    const text = this.string(value, name) ?? "";
    return text.length <= maxLength ? text : this.fail(value, name, `at most ${maxLength} characters`);
  }

  /** Some hosts make calls whose name is empty, and their clients send those back. */
  calledName(value: Field): string {
    return value === "" ? value : this.toolName(value);
  }

  oneOf<T extends string>(value: Field, name: string, allowed: readonly T[]): T | undefined {
    if (value == null || allowed.includes(value as T)) return (value ?? undefined) as T | undefined;
    return this.fail(value, name, choices(allowed));
  }

  /** Vendors add words. One that is not known is left to the body's own wire, and refused for any other. */
  word<T extends string>(value: Field, name: string, known: readonly T[]): T | undefined {
    if (!this.isText(value) || known.includes(value as T)) return this.oneOf(value, name, known);
    this.pinned ??= this.fault(value, name, choices(known));
    return undefined;
  }

  /** A role that is not known counts as the user's. */
  role<T extends string>(value: Field, known: readonly T[]): T | "user" {
    return this.word(value ?? this.fail(value, "role", choices(known)), "role", known) ?? "user";
  }

  number(value: Field, name: string): number | undefined {
    const number = this.ranges.numberIn(value) ?? value ?? undefined;
    return number === undefined || Number.isFinite(number) ? (number as number) : this.fail(value, name, "a number");
  }

  integer(value: Field, name: string): number | undefined {
    const number = this.ranges.numberIn(value) ?? value ?? undefined;
    return number === undefined || Number.isInteger(number) ? (number as number) : this.fail(value, name, "an integer");
  }

  boolean(value: Field, name: string): boolean | undefined {
    return value == null || typeof value === "boolean" ? (value ?? undefined) : this.fail(value, name, "true or false");
  }

  object(value: Field, name: string): JsonObject | undefined {
    return value == null || isObject(value) ? (value ?? undefined) : this.fail(value, name, "an object");
  }

  /** An object that is kept whole. */
  json(value: Field, name: string): JsonObject | undefined {
    return this.object(value == null ? value : this.ranges.plainJson(value), name);
  }

  /** A free-text call's input, which has the name that other wires give to arguments. */
  freeText(value: Field): Text {
    return this.ranges.isObject(value) ? this.fail(value, "input", "a string") : (this.text(value, "input") ?? "");
  }

  /** A tool's schema or a call's arguments, which the scan may have left as a range. */
  subtree(value: Field, name: string): JsonObject | Range | undefined {
    return this.ranges.isObject(value) ? value : this.json(value, name);
  }

  strings(value: Field, name: string): string[] | undefined {
    if (value == null) return undefined;
    const isList = Array.isArray(value) && value.every((each) => this.isText(each));
    return isList ? value.map((each) => this.ranges.plain(each)) : this.fail(value, name, "an array of strings");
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
      setMember(rest, name, this.ranges.plainJson(source[name]));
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

  /** Lists those members as lost, for objects that the neutral request has no place beside. */
  dropRest(source: JsonObject, known: ReadonlySet<string>): void {
    for (const name in source) {
      if (!known.has(name) && isGiven(source[name]))
        this.losses.add("dropped", "metadata", `${this.path(name)} is not sent`);
    }
  }

  /** Notes state that only the body's own provider holds. `cure` tells the client how to do without. */
  pin(name: string | undefined, cure: string): void {
    this.pinned ??= `${this.path(name)} refers to state that only its own provider holds. ${cure}`;
  }

  /** The same, where that state includes earlier turns. */
  pinTurns(name: string | undefined, cure: string): void {
    this.pin(name, cure);
    this.holdsState = true;
  }

  cacheMark({ cache_control: control, prompt_cache_breakpoint: breakpoint }: JsonObject): Mark | undefined {
    if (control == null) return breakpoint == null ? undefined : { member: "prompt_cache_breakpoint" };
    return {
      ttl: this.within(control, "cache_control", (mark) => this.string(mark.ttl, "ttl")),
      member: "cache_control",
    };
  }
}

function choices(words: readonly string[]): string {
  return `one of ${words.map((each) => `"${each}"`).join(", ")}`;
}
