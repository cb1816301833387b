import { JsonScanner } from "../engines/framing/json-scanner.js";
import { parseJson } from "../util/json.js";

/**
 * Decides how much of a call's argument text a client may see before the call is delivered. That is never the closing
 * brace, since some clients run a call as soon as its text parses. Nor is it anything that the delivered arguments may
 * not start with. Servers send `null`, a JSON string (`"{\"a\":1}"`), all the text so far again (`{"a"`, `{"a":1}`), or
 * more after a whole object (`{}`, `{"a":1}`).
 */
export class ArgumentGate {
  /** Whether the text has closed its outermost brace, so that a lenient client could complete it. */
  looksWhole = false;
  private passed = "";
  /** All the text from the first character that may not pass. */
  private withheld = "";
  private readonly scanner = new JsonScanner();

  get isOpen(): boolean {
    return this.withheld === "";
  }

  /** All the fragments so far. */
  get text(): string {
    return this.passed + this.withheld;
  }

  get nesting(): number {
    return this.scanner.nesting;
  }

  /** Returns the part of the fragment that may be sent now. */
  add(fragment: string): string {
    const length = this.isOpen ? this.passingLength(fragment) : 0;
    const passing = fragment.slice(0, length);
    this.passed += passing;
    this.withheld += fragment.slice(length);
    return passing;
  }

  /** The text that completes what has passed to the delivered arguments, or nothing if no text can. */
  remainder(argumentsJson: string): string | undefined {
    const { passed, withheld } = this;
    if (argumentsJson.startsWith(passed)) return argumentsJson.slice(passed.length);
    // Responses restates a call when it closes, at times with other spacing.
    const normalized = (text: string): string => JSON.stringify(parseJson(text));
    return normalized(passed + withheld) === normalized(argumentsJson) ? withheld : undefined;
  }

  private passingLength(fragment: string): number {
    const { passed, scanner } = this;
    const isSuspect =
      passed === "" ? fragment[0] !== "{" : fragment.length >= passed.length && fragment.startsWith(passed);
    if (isSuspect) return 0;
    const close = scanner.findClose(fragment);
    this.looksWhole = fragment[close] === "}";
    return close < 0 ? fragment.length : close;
  }
}
