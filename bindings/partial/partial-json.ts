import type { JsonValue } from "../util/json.js";
import { GrowingValue } from "./growing-value.js";
import { StringReader } from "./string-reader.js";

/**
 * Parses JSON as it arrives. The value only grows, except that a repeated key replaces its member, and at the end it
 * equals `JSON.parse` of the text.
 * - A member appears when its value does, and a literal when it is whole.
 * - A string shows neither half an escape nor half a surrogate pair.
 * - A number appears when a comma, a closing bracket or white space follows it, so push `" "` after a bare number.
 * Only memory limits the depth. A long string takes under 5 bytes a character, however small its fragments are.
 */
export interface PartialJson {
  /** Takes the next piece of the text. From the first character that is not JSON, all input is ignored. */
  push(fragment: string): void;
  /** The value so far, updated in place at no cost. It shares containers with snapshots, so do not change it. */
  readonly value: JsonValue | undefined;
  /**
   * The value so far, never changed afterwards. Whatever did not change since the last one keeps its identity, as
   * `useSyncExternalStore` requires. It copies each container on a changed path, so taking one after every fragment of
   * a very long array is quadratic: take one for each render.
   */
  snapshot(): JsonValue | undefined;
}

/** What the next character must be, or belongs to. */
type State =
  | "value"
  | "value-or-close"
  | "key"
  | "key-or-close"
  | "colon"
  | "comma-or-close"
  | "in-key"
  | "in-string"
  | "in-number"
  | "in-literal"
  | "invalid";

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
const LITERALS: Record<string, string> = { t: "true", f: "false", n: "null" };

function isWhitespace(char: string): boolean {
  return char === " " || char === "\n" || char === "\r" || char === "\t";
}

function endsNumber(char: string): boolean {
  return char === "," || char === "}" || char === "]" || isWhitespace(char);
}

/** Visits each character once and never recurses. */
class Parser implements PartialJson {
  private state: State = "value";
  private readonly tree = new GrowingValue();
  private readonly string = new StringReader();
  /** The characters so far of a number, or all those of the literal that is expected. */
  private token = "";
  /** How many characters of that literal have arrived. */
  private matched = 0;

  get value(): JsonValue | undefined {
    return this.tree.value;
  }

  snapshot(): JsonValue | undefined {
    return this.tree.snapshot();
  }

  push(fragment: string): void {
    let at = 0;
    while (at < fragment.length) {
      switch (this.state) {
        case "in-string":
        case "in-key":
          at = this.readString(fragment, at);
          break;
        case "in-number":
          at = this.readNumber(fragment, at);
          break;
        case "in-literal":
          this.state = this.readLiteral(fragment.charAt(at++));
          break;
        case "invalid":
          return;
        default:
          this.state = this.readBetweenTokens(fragment.charAt(at++));
      }
    }
  }

  private readString(fragment: string, start: number): number {
    const { string } = this;
    const shown = string.text.length;
    const end = string.read(fragment, start);
    const isKey = this.state === "in-key";
    if (!isKey && string.text.length > shown) this.tree.set(string.text);
    if (string.status === "closed") this.state = isKey ? "colon" : "comma-or-close";
    else if (string.status === "invalid") this.state = "invalid";
    return end;
  }

  /** Only the character after a number shows that it is whole. That character is left unread. */
  private readNumber(fragment: string, start: number): number {
    let end = start;
    while (end < fragment.length && !endsNumber(fragment.charAt(end))) end++;
    this.token += fragment.slice(start, end);
    if (end < fragment.length) this.state = NUMBER.test(this.token) ? this.endValue(Number(this.token)) : "invalid";
    return end;
  }

  private readLiteral(char: string): State {
    const { token } = this;
    if (char !== token[this.matched++]) return "invalid";
    if (this.matched < token.length) return "in-literal";
    return this.endValue(token === "null" ? null : token === "true");
  }

  private readBetweenTokens(char: string): State {
    if (isWhitespace(char)) return this.state;
    switch (this.state) {
      case "value-or-close":
        return char === "]" ? this.close() : this.beginValue(char);
      case "key-or-close":
        return char === "}" ? this.close() : this.beginKey(char);
      case "key":
        return this.beginKey(char);
      case "colon":
        this.tree.moveToKey(this.string.text);
        return char === ":" ? "value" : "invalid";
      case "comma-or-close":
        return this.readAfterValue(char);
      default:
        return this.beginValue(char);
    }
  }

  private readAfterValue(char: string): State {
    const { inside } = this.tree;
    if (inside === "root") return "invalid";
    if (char !== ",") return char === (inside === "array" ? "]" : "}") ? this.close() : "invalid";
    if (inside === "object") return "key";
    this.tree.moveToNextElement();
    return "value";
  }

  private beginKey(char: string): State {
    this.string.begin();
    return char === '"' ? "in-key" : "invalid";
  }

  private beginValue(char: string): State {
    switch (char) {
      case '"':
        this.string.begin();
        this.tree.set("");
        return "in-string";
      case "{":
        this.tree.open({});
        return "key-or-close";
      case "[":
        this.tree.open([]);
        return "value-or-close";
      case "t":
      case "f":
      case "n":
        this.token = LITERALS[char] as string;
        this.matched = 1;
        return "in-literal";
      default:
        this.token = char;
        return char === "-" || (char >= "0" && char <= "9") ? "in-number" : "invalid";
    }
  }

  private endValue(value: JsonValue): State {
    this.tree.set(value);
    return "comma-or-close";
  }

  private close(): State {
    this.tree.close();
    return "comma-or-close";
  }
}

/** Reads JSON text that arrives in fragments, in time linear in its length. The value only grows. */
export function createPartialJson(): PartialJson {
  return new Parser();
}
