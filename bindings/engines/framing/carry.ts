const NOTHING: Uint8Array = new Uint8Array(0);
/** A buffer this small stays for the next frame, since allocating one costs more than decoding it. */
const KEPT_BYTES = 1024;

/** Bytes held from earlier chunks. They are copied, because callers may reuse a chunk's buffer. */
export class Carry {
  private buffer = NOTHING;
  length = 0;

  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  get last(): number | undefined {
    return this.length > 0 ? this.buffer[this.length - 1] : undefined;
  }

  append(bytes: Uint8Array): void {
    const needed = this.length + bytes.length;
    if (needed > this.buffer.length) {
      const grown = new Uint8Array(Math.max(needed, this.buffer.length * 2, 64));
      grown.set(this.bytes);
      this.buffer = grown;
    }
    this.buffer.set(bytes, this.length);
    this.length = needed;
  }

  /** Empties the carry and returns what it held followed by `rest`. The result holds until the next `append`. */
  take(rest: Uint8Array = NOTHING): Uint8Array {
    if (this.length === 0) return rest;
    this.append(rest);
    const { bytes } = this;
    this.length = 0;
    if (this.buffer.length > KEPT_BYTES) this.buffer = NOTHING;
    return bytes;
  }
}
