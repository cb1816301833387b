import { DEPTH_UNIT, ESCAPED, IN_STRING } from "../../../assembly/abi.js";
import { BACKSLASH, CLOSE_BRACE, CLOSE_BRACKET, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../../../assembly/ascii.js";

/** Follows the brackets of JSON that arrives in pieces, honouring strings and escapes. It validates nothing. */
export class JsonScanner {
  private depth = 0;
  private inString = false;
  private escaped = false;

  /** The scanner's state, in the form in which the Wasm engine carries it on. */
  get nesting(): number {
    return this.depth * DEPTH_UNIT + (this.escaped ? ESCAPED : 0) + (this.inString ? IN_STRING : 0);
  }

  /** Takes a byte or a UTF-16 unit, and returns whether it closes the outermost bracket. */
  step(code: number): boolean {
    if (this.inString) {
      this.inString = this.escaped || code !== QUOTE;
      this.escaped = !this.escaped && code === BACKSLASH;
    } else if (code === QUOTE) {
      this.inString = true;
    } else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
      this.depth++;
    } else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) {
      return --this.depth === 0;
    }
    return false;
  }

  /** The index at which the outermost bracket closes within `text`, or -1. */
  findClose(text: string): number {
    for (let at = 0; at < text.length; at++) if (this.step(text.charCodeAt(at))) return at;
    return -1;
  }

  /** From now on, no bracket counts as the outermost. */
  stop(): void {
    this.depth = Number.POSITIVE_INFINITY;
  }

  closesIn(text: string): boolean {
    return this.findClose(text) >= 0;
  }
}
