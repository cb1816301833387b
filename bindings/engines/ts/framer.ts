import { CR, LF } from "../../../assembly/ascii.js";
import { decodeUtf8 } from "../../util/utf8.js";
import { Carry } from "../framing/carry.js";
import type { Framer, FrameSink, TextFraming } from "../framing/framer.js";
import { TextReader } from "../framing/text-reader.js";

function isLineBreak(byte: number | undefined): boolean {
  return byte === LF || byte === CR;
}

/**
 * Cuts each chunk at its last frame boundary and decodes all before it at once. No code point spans a boundary,
 * so no decoder state is needed, and `pending` is exact in bytes.
 */
export class TsFramer implements Framer {
  private readonly carry = new Carry();
  private readonly reader: TextReader;

  constructor(
    private readonly framing: TextFraming,
    sink: FrameSink,
  ) {
    this.reader = new TextReader(framing, sink);
  }

  get pending(): number {
    return this.carry.length;
  }

  feed(bytes: Uint8Array): void {
    let cut = this.framing === "lines" ? bytes.lastIndexOf(LF) + 1 : this.afterLastBlankLine(bytes);
    if (cut > 0) this.reader.read(decodeUtf8(this.carry.take(cut < bytes.length ? bytes.subarray(0, cut) : bytes)));
    if (this.carry.length === 0) while (cut < bytes.length && isLineBreak(bytes[cut])) cut++;
    if (cut < bytes.length) this.carry.append(bytes.subarray(cut));
  }

  end(): boolean {
    return this.reader.readRemainder(decodeUtf8(this.carry.take()));
  }

  /** Gives up the bytes of the unfinished frame. */
  takePending(): Uint8Array {
    return this.carry.take();
  }

  private afterLastBlankLine(bytes: Uint8Array): number {
    for (let at = bytes.length - 1; at >= 0; at--) {
      const byte = bytes[at];
      if (!isLineBreak(byte)) continue;
      const before = at > 0 ? bytes[at - 1] : this.carry.last;
      if (before === LF || (before === CR && byte === CR)) return at + 1;
    }
    return 0;
  }
}
