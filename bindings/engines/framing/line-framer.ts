import { CR, LF } from "../../../assembly/ascii.js";
import { decodeUtf8, hasReplacement, isUtf8 } from "../../util/utf8.js";
import { Carry } from "./carry.js";
import type { FallbackFramer, LineSink } from "./framer.js";

/**
 * Cuts each chunk at its last line break and decodes all before it at once. No code point spans a line break, so no
 * decoder state is needed, and `pending` is exact in bytes.
 */
export class LineFramer implements FallbackFramer {
  private readonly carry = new Carry();

  /** `afterCr` says that the last byte read was a CR, so that an LF which comes next ends no line. */
  constructor(
    private readonly sink: LineSink,
    private afterCr = false,
  ) {}

  get pending(): number {
    return this.carry.length;
  }

  get isIdle(): boolean {
    return !this.sink.midEvent;
  }

  feed(bytes: Uint8Array): void {
    const { length } = bytes;
    if (length === 0) return;
    const start = this.afterCr && bytes[0] === LF ? 1 : 0;
    this.afterCr = bytes[length - 1] === CR;
    const cut = bytes[length - 1] === LF ? length : Math.max(bytes.lastIndexOf(LF), bytes.lastIndexOf(CR)) + 1;
    if (cut > start) this.readLines(this.carry.take(cut - start === length ? bytes : bytes.subarray(start, cut)));
    if (cut < length) this.carry.append(bytes.subarray(cut));
  }

  end(): boolean {
    const bytes = this.carry.take();
    const text = decodeUtf8(bytes);
    return this.sink.lastLine(text, isUtf8(bytes, text));
  }

  takePending(): Uint8Array {
    return this.carry.take();
  }

  private readLines(bytes: Uint8Array): void {
    const decoded = decodeUtf8(bytes);
    if (hasReplacement(decoded)) {
      this.readCheckedLines(bytes);
      return;
    }
    const text = decoded.includes("\r") ? decoded.replace(/\r\n?/g, "\n") : decoded;
    for (let start = 0; start < text.length; ) {
      const end = text.indexOf("\n", start);
      this.sink.line(text.slice(start, end), true);
      start = end + 1;
    }
  }

  private readCheckedLines(bytes: Uint8Array): void {
    for (let start = 0, at = 0; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte !== LF && byte !== CR) continue;
      const line = bytes.subarray(start, at);
      const text = decodeUtf8(line);
      this.sink.line(text, isUtf8(line, text));
      if (byte === CR && bytes[at + 1] === LF) at++;
      start = at + 1;
    }
  }
}
