import { JsonScanner } from "../engines/framing/json-scanner.js";
import { GrowingString } from "../util/growing-string.js";
import { isObject, type JsonObject, type JsonValue, parseJson } from "../util/json.js";

interface WholeArguments {
  text: string;
  value: JsonObject;
}

/** The message's `Budget`, which refuses text that would take too much memory once parsed. */
interface Parser {
  parse(text: string): JsonValue | undefined;
  preview?(value: JsonValue): void;
}

const UNLIMITED: Parser = { parse: parseJson };
/** Shorter arguments are not counted until their delivery, since parsing them early costs little. */
const PREVIEWED_LENGTH = 1024;

export function asWholeArguments(text: string, parser = UNLIMITED): WholeArguments | undefined {
  // A failed parse throws, which is slow, so text that is plainly unfinished is not parsed.
  const value = text.trimEnd().endsWith("}") ? parser.parse(text) : undefined;
  return isObject(value) ? { text, value } : undefined;
}

/** The object in text that only repeats it, `{"a":1}{"a":1}`, or that encodes it twice, `"{\"a\":1}"`. */
export function unwrapArguments(text: string, parser: Parser): WholeArguments | undefined {
  const trimmed = text.trim();
  if (trimmed.startsWith('"')) {
    const inner = parser.parse(trimmed);
    return typeof inner === "string" ? asWholeArguments(inner.toWellFormed(), parser) : undefined;
  }
  const first = text.slice(0, new JsonScanner().findClose(text) + 1);
  if (first === "" || first === text || text.length % first.length !== 0) return undefined;
  return text === first.repeat(text.length / first.length) ? asWholeArguments(first, parser) : undefined;
}

/**
 * A call's argument text. Some servers send a `{}` placeholder first, all the text so far in each fragment, or the
 * whole text once more. Only fragments that start with `{` can be one of those, and the fast path never merges them.
 */
export class CallArguments {
  // The text is kept in two parts, because reading a string that is still growing copies all of it.
  private readonly scanned = new GrowingString();
  private readonly unscanned = new GrowingString();
  private scanner: JsonScanner | undefined;
  /** Set once the outermost bracket has closed: whether the text was then an object. */
  private closedWhole: boolean | undefined;

  private startsWithPlaceholder = false;
  /** The last fragment, if it starts with `{`. */
  private last: string | undefined;
  /** The longest fragment, for as long as every other one is a prefix of it. */
  private longest: string | undefined = "";

  constructor(private readonly parser = UNLIMITED) {}

  get text(): string {
    return this.scanned.text + this.unscanned.text;
  }

  get isEmpty(): boolean {
    return this.scanned.text === "" && this.unscanned.text === "";
  }

  add(fragment: string): void {
    const { longest } = this;
    this.last = fragment[0] === "{" ? fragment : undefined;
    if (fragment === "{}" && this.isEmpty) this.startsWithPlaceholder = true;
    else if (longest === undefined || this.last === undefined) this.longest = undefined;
    else if (!longest.startsWith(fragment)) this.longest = fragment.startsWith(longest) ? fragment : undefined;
    this.unscanned.append(fragment);
  }

  /** Whether the text so far is one JSON object. Asking after every fragment takes linear time in all. */
  isWhole(): boolean {
    const fresh = this.unscanned.text;
    this.scanned.append(fresh);
    this.unscanned.clear();
    this.scanner ??= new JsonScanner();
    if (this.closedWhole !== undefined) this.closedWhole &&= /^[ \t\r\n]*$/.test(fresh);
    else if (this.scanner.closesIn(fresh)) this.closedWhole = this.parsesWhole();
    return this.closedWhole === true;
  }

  /** The arguments, if they are a whole object. Cut JSON is never repaired. */
  resolve(): WholeArguments | undefined {
    const { text, last, parser } = this;
    const start = this.startsWithPlaceholder ? "{}".length : 0;
    const joined = asWholeArguments(text, parser) ?? (start ? asWholeArguments(text.slice(start), parser) : undefined);
    if (joined) return joined;
    const lastHasAll = last !== undefined && (last === this.longest || last === text.slice(start, -last.length));
    return (lastHasAll ? asWholeArguments(last, parser) : undefined) ?? unwrapArguments(text, parser);
  }

  private parsesWhole(): boolean {
    const whole = asWholeArguments(this.text, this.parser);
    if (whole && whole.text.length >= PREVIEWED_LENGTH) this.parser.preview?.(whole.value);
    return whole !== undefined;
  }
}
