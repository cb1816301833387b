import { encodeUtf8 } from "../../util/utf8.js";
import { escapeSeparators } from "./json-text.js";

const FIRST_SLAB_BYTES = 1024;
const LARGEST_SLAB_BYTES = 8192;

/**
 * The bytes that one stream has yet to return. They are views into a slab, because allocating a buffer costs more
 * than transcoding a frame. A slab serves one stream, and nothing that was returned is ever overwritten.
 */
export class OutputBuffer {
  private slab = new Uint8Array(0);
  private buffer = this.slab.buffer;
  private start = 0;
  private end = 0;
  private text = "";

  writeText(text: string): void {
    this.text += text;
  }

  writeBytes(bytes: Uint8Array): void {
    if (this.text !== "") this.encodeText();
    if (this.end + bytes.length > this.slab.length) this.renew(bytes.length);
    this.slab.set(bytes, this.end);
    this.end += bytes.length;
  }

  take(): Uint8Array {
    if (this.text !== "") this.encodeText();
    const { start, end } = this;
    this.start = end;
    return start === end ? new Uint8Array(0) : new Uint8Array(this.buffer, start, end - start);
  }

  private encodeText(): void {
    const { text } = this;
    this.text = "";
    this.writeBytes(encodeUtf8(escapeSeparators(text)));
  }

  /** A slab that its reader transferred away has no length, so it is replaced here too. */
  private renew(extra: number): void {
    const held = this.end - this.start;
    const usual = Math.min(Math.max(2 * this.slab.length, FIRST_SLAB_BYTES), LARGEST_SLAB_BYTES);
    const slab = new Uint8Array(Math.max(usual, 2 * held + extra));
    if (held > 0) slab.set(this.slab.subarray(this.start, this.end));
    this.slab = slab;
    this.buffer = slab.buffer;
    this.start = 0;
    this.end = held;
  }
}
