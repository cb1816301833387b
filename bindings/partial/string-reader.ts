import { BACKSLASH, QUOTE, SPACE } from "../../assembly/ascii.js";
import { GrowingString } from "../util/growing-string.js";
import { endsInHighSurrogate } from "../util/utf8.js";

const UNICODE_ESCAPE_LENGTH = "\\u0000".length;
const HEX_DIGIT = /[0-9a-fA-F]/;
const SHORT_ESCAPES = new Map(
  Object.entries({ '"': '"', "\\": "\\", "/": "/", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" }),
);

/** Decodes the inside of one JSON string at a time, from fragments cut anywhere. */
export class StringReader {
  status: "open" | "closed" | "invalid" = "closed";
  private readonly decoded = new GrowingString();
  /** A high surrogate that waits for the unit after it. */
  private held = "";
  /** How many characters of an unfinished escape have arrived. */
  private escapeLength = 0;
  /** The value of the hex digits so far, in an unfinished `\u` escape. */
  private escapedUnit = 0;

  /** The string so far. Reading a character of it makes the engine copy all of it, so callers only pass it on. */
  get text(): string {
    return this.decoded.text;
  }

  begin(): void {
    this.status = "open";
    this.decoded.clear();
  }

  /** Reads to the end of the string or of the fragment, and returns the position after what it read. */
  read(fragment: string, start: number): number {
    let at = start;
    while (at < fragment.length && this.status === "open") {
      if (this.escapeLength > 0) this.readEscape(fragment.charAt(at++));
      else at = this.readRun(fragment, at);
    }
    return at;
  }

  private readRun(fragment: string, start: number): number {
    for (let at = start; at < fragment.length; at++) {
      const unit = fragment.charCodeAt(at);
      if (unit !== QUOTE && unit !== BACKSLASH && unit >= SPACE) continue;
      if (at > start) this.append(fragment.slice(start, at));
      if (unit === BACKSLASH) this.escapeLength = 1;
      else if (unit === QUOTE) this.close();
      else this.status = "invalid";
      return at + 1;
    }
    this.append(fragment.slice(start));
    return fragment.length;
  }

  private readEscape(char: string): void {
    this.escapeLength++;
    if (this.escapeLength > 2) {
      this.readHexDigit(char);
    } else if (char === "u") {
      this.escapedUnit = 0;
    } else {
      this.endEscape(SHORT_ESCAPES.get(char));
    }
  }

  private readHexDigit(char: string): void {
    this.escapedUnit = this.escapedUnit * 16 + Number.parseInt(char, 16);
    if (!HEX_DIGIT.test(char)) this.status = "invalid";
    else if (this.escapeLength === UNICODE_ESCAPE_LENGTH) this.endEscape(String.fromCharCode(this.escapedUnit));
  }

  private endEscape(decoded: string | undefined): void {
    this.escapeLength = 0;
    if (decoded === undefined) this.status = "invalid";
    else this.append(decoded);
  }

  private append(piece: string): void {
    if (endsInHighSurrogate(piece)) {
      this.decoded.append(this.held + piece.slice(0, -1));
      this.held = piece.slice(-1);
    } else {
      this.decoded.append(this.held + piece);
      this.held = "";
    }
  }

  /** A surrogate that never got its pair is kept, as `JSON.parse` keeps it. */
  private close(): void {
    this.decoded.append(this.held);
    this.decoded.flatten();
    this.held = "";
    this.status = "closed";
  }
}
