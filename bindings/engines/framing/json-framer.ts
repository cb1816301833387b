import { CLOSE_BRACKET, OPEN_BRACE, OPEN_BRACKET } from "../../../assembly/ascii.js";
import { decodeUtf8 } from "../../util/utf8.js";
import { Carry } from "./carry.js";
import type { Framer, FrameSink } from "./framer.js";
import { JsonScanner } from "./json-scanner.js";

/** Frames the objects of a JSON array that is sent gradually, or objects that stand alone and span lines. */
export class JsonFramer implements Framer {
  private readonly carry = new Carry();
  /** Present inside an object. */
  private scanner: JsonScanner | undefined;
  private inArray = false;

  constructor(private readonly sink: FrameSink) {}

  get pending(): number {
    return this.carry.length;
  }

  feed(bytes: Uint8Array): void {
    let start = 0;
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      if (!this.scanner) {
        if (byte === OPEN_BRACKET || byte === CLOSE_BRACKET) this.inArray = byte === OPEN_BRACKET;
        if (byte !== OPEN_BRACE) continue;
        this.scanner = new JsonScanner();
        start = at;
      }
      if (this.scanner.step(byte)) {
        this.scanner = undefined;
        this.sink.frame(decodeUtf8(this.carry.take(bytes.subarray(start, at + 1))));
      }
    }
    if (this.scanner) this.carry.append(bytes.subarray(start));
  }

  end(): boolean {
    return this.inArray || this.scanner !== undefined;
  }
}
