import { RequestError } from "../../model/request-error.js";
import { afterString } from "../../util/json-text.js";

const QUOTE = 0x22;
const COMMA = 0x2c;
const ZERO = 0x30;
const NINE = 0x39;
const UPPER_E = 0x45;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
/** Set in a bracket's code, this makes it a brace, and in a letter's, lower case. */
const CASE_BIT = 0x20;
/** A double holds any integer of this many digits. */
const EXACT_DIGITS = 15;

/**
 * Bounds what parsing may cost, before it happens. A value can take 50 times the memory of its text, and
 * `JSON.stringify` overflows the stack on what is deep.
 */
export class ParseBudget {
  /** Whether the last text has a number of many digits, or with an exponent, which parsing might change. */
  sawLongNumber = false;
  private values = 0;

  constructor(private readonly maxValues: number) {}

  /** Whether the text nests no deeper than `maxDepth`. Throws once all the texts together hold too many values. */
  admits(json: string, maxDepth: number): boolean {
    let depth = 0;
    let digits = 0;
    this.sawLongNumber = false;
    for (let at = 0; at < json.length; ) {
      const code = json.charCodeAt(at);
      const folded = code & ~CASE_BIT;
      at = code === QUOTE ? afterString(json, at) : at + 1;
      if (digits > 0 && (digits > EXACT_DIGITS || folded === UPPER_E)) this.sawLongNumber = true;
      digits = code >= ZERO && code <= NINE ? digits + 1 : 0;
      if (folded === CLOSE_BRACKET) depth--;
      else if (folded === OPEN_BRACKET && ++depth > maxDepth) return false;
      if ((folded === OPEN_BRACKET || code === COMMA) && ++this.values > this.maxValues) {
        throw new RequestError(`The body holds more than ${this.maxValues} JSON values`, 413);
      }
    }
    return true;
  }
}
