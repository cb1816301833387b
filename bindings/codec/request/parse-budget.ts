import { RequestError } from "../../model/request-error.js";
import { afterString } from "../../util/json-text.js";

const QUOTE = 0x22;
const COMMA = 0x2c;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
/** Set in a bracket's code, this makes it a brace. */
const BRACE_BIT = 0x20;

/**
 * Bounds what parsing may cost, before it happens. A value can take 50 times the memory of its text, and
 * `JSON.stringify` overflows the stack on what is deep.
 */
export class ParseBudget {
  private values = 0;

  constructor(private readonly maxValues: number) {}

  /** Whether the text nests no deeper than `maxDepth`. Throws once all the texts together hold too many values. */
  admits(json: string, maxDepth: number): boolean {
    let depth = 0;
    for (let at = 0; at < json.length; ) {
      const code = json.charCodeAt(at);
      at = code === QUOTE ? afterString(json, at) : at + 1;
      const opens = (code & ~BRACE_BIT) === OPEN_BRACKET;
      if ((code & ~BRACE_BIT) === CLOSE_BRACKET) depth--;
      else if (opens && ++depth > maxDepth) return false;
      if ((opens || code === COMMA) && ++this.values > this.maxValues) {
        throw new RequestError(`The body holds more than ${this.maxValues} JSON values`, 413);
      }
    }
    return true;
  }
}
