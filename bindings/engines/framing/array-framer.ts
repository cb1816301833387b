import { CLOSE_BRACKET, COMMA, OPEN_BRACE, OPEN_BRACKET, SPACE } from "../../../assembly/ascii.js";
import { decodeUtf8, isUtf8 } from "../../util/utf8.js";
import { Carry } from "./carry.js";
import type { Framer } from "./framer.js";
import { JsonScanner } from "./json-scanner.js";

/** Frames the objects of a JSON array that is sent gradually. */
export class ArrayFramer implements Framer {
  private readonly carry = new Carry();
  /** Present inside an object. */
  private scanner: JsonScanner | undefined;
  private inArray = false;
  /** Set once a byte that has no place between objects was handed on, so that a run of them counts once. */
  private inDebris = false;

  /** `onElement` takes each object's text, and the first character of anything else between two objects. */
  constructor(private readonly onElement: (text: string, isUtf8: boolean) => void) {}

  get pending(): number {
    return this.carry.length;
  }

  feed(bytes: Uint8Array): void {
    let start = 0;
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      if (!this.scanner) {
        if (byte !== OPEN_BRACE) {
          this.readSeparator(byte);
          continue;
        }
        this.scanner = new JsonScanner();
        start = at;
      }
      if (this.scanner.step(byte)) {
        this.scanner = undefined;
        this.inDebris = false;
        const element = this.carry.take(bytes.subarray(start, at + 1));
        const text = decodeUtf8(element);
        this.onElement(text, isUtf8(element, text));
      }
    }
    if (this.scanner) this.carry.append(bytes.subarray(start));
  }

  end(): boolean {
    return this.inArray || this.scanner !== undefined;
  }

  private readSeparator(byte: number): void {
    if (byte === OPEN_BRACKET || byte === CLOSE_BRACKET) {
      this.inArray = byte === OPEN_BRACKET;
    } else if (byte > SPACE && byte !== COMMA && this.inArray && !this.inDebris) {
      this.inDebris = true;
      this.onElement(String.fromCharCode(byte), true);
    }
  }
}
