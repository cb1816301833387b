import { JsonScanner } from "../engines/framing/json-scanner.js";
import { isObject, type JsonObject, parseJson } from "../util/json.js";

export interface WholeArguments {
  text: string;
  value: JsonObject;
}

export function asWholeArguments(text: string): WholeArguments | undefined {
  // A failed parse throws, which is slow, so the plainly unfinished are turned away first.
  const value = text.trimEnd().endsWith("}") ? parseJson(text) : undefined;
  return isObject(value) ? { text, value } : undefined;
}

/**
 * A call's argument text. Some servers send a `{}` placeholder first, all the text so far in each fragment, or the
 * whole text once more. Only fragments that start with `{` can be one of those, and the fast path never merges them.
 */
export class CallArguments {
  // The text is kept in two parts, because reading a string that is still growing copies all of it.
  private scanned = "";
  private unscanned = "";
  private scanner: JsonScanner | undefined;
  /** Set once the outermost bracket has closed: whether the text was then an object. */
  private closedWhole: boolean | undefined;

  private startsWithPlaceholder = false;
  /** The last fragment, if it starts with `{`. */
  private last: string | undefined;
  /** Whether each fragment has started with the one before. */
  private cumulative = true;

  get text(): string {
    return this.scanned + this.unscanned;
  }

  get isEmpty(): boolean {
    return this.scanned === "" && this.unscanned === "";
  }

  add(fragment: string): void {
    const opens = fragment[0] === "{";
    if (this.isEmpty) this.startsWithPlaceholder = fragment === "{}";
    else this.cumulative &&= opens && this.last !== undefined && fragment.startsWith(this.last);
    this.last = opens ? fragment : undefined;
    this.unscanned += fragment;
  }

  /** Whether the text so far is one JSON object. Asking after every fragment takes linear time in all. */
  isWhole(): boolean {
    const fresh = this.unscanned;
    this.scanned += fresh;
    this.unscanned = "";
    this.scanner ??= new JsonScanner();
    if (this.closedWhole !== undefined) this.closedWhole &&= /^[ \t\r\n]*$/.test(fresh);
    else if (this.scanner.closesIn(fresh)) this.closedWhole = asWholeArguments(this.scanned) !== undefined;
    return this.closedWhole === true;
  }

  /** The arguments, if they are a whole object. Cut JSON is never repaired. */
  resolve(): WholeArguments | undefined {
    const { text, last } = this;
    const joined = asWholeArguments(text) ?? (this.startsWithPlaceholder ? asWholeArguments(text.slice(2)) : undefined);
    if (joined || last === undefined) return joined;
    const earlier = text.slice(this.startsWithPlaceholder ? 2 : 0, -last.length);
    return this.cumulative || earlier === last ? asWholeArguments(last) : undefined;
  }
}
