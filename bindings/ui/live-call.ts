import { createPartialJson } from "../partial/partial-json.js";
import { isObject, type JsonValue } from "../util/json.js";
import type { CallPart } from "./view.js";

/**
 * The argument fragments of one call, shared by all its versions. The list only grows, so a version is a length of it,
 * and reducing an earlier view again cannot disturb a later one.
 */
class FragmentLog {
  private parser = createPartialJson();
  private parsed = 0;

  constructor(private readonly fragments: string[]) {}

  /** A log that has `fragment` after the first `count` of these. React's strict mode appends each fragment twice. */
  extended(count: number, fragment: string): FragmentLog {
    if (count === this.fragments.length) this.fragments.push(fragment);
    return this.fragments[count] === fragment ? this : new FragmentLog([...this.fragments.slice(0, count), fragment]);
  }

  valueAfter(count: number): JsonValue | undefined {
    if (count < this.parsed) {
      this.parser = createPartialJson();
      this.parsed = 0;
    }
    while (this.parsed < count) this.parser.push(this.fragments[this.parsed++] as string);
    // JSON arguments are an object. Anything else is the free text of a custom call, such as `1 + 2`.
    return isObject(this.parser.value) ? this.parser.snapshot() : undefined;
  }
}

interface Version {
  log: FragmentLog;
  count: number;
}

const versions = new WeakMap<CallPart, Version>();

/** A part that was copied, as by a JSON round trip, starts a new log from its text. */
function versionOf(part: CallPart): Version {
  return versions.get(part) ?? { log: new FragmentLog([part.argumentsText]), count: 1 };
}

/** `arguments` is computed when first read. A snapshot for every fragment of a long array would take quadratic time. */
function liveCall(key: string, name: string | undefined, argumentsText: string, version: Version): CallPart {
  const part: CallPart = { key, state: "streaming", type: "tool-call", argumentsText };
  if (name !== undefined) part.name = name;
  if (argumentsText === "") return part;
  let value: JsonValue | undefined;
  const get = (): JsonValue | undefined => (value ??= version.log.valueAfter(version.count));
  versions.set(part, version);
  return Object.defineProperty(part, "arguments", { get, enumerable: true, configurable: true });
}

export function withName(part: CallPart, name: string): CallPart {
  return liveCall(part.key, name, part.argumentsText, versionOf(part));
}

export function withFragment(part: CallPart, fragment: string): CallPart {
  const { log, count } = versionOf(part);
  const version = { log: log.extended(count, fragment), count: count + 1 };
  return liveCall(part.key, part.name, part.argumentsText + fragment, version);
}
