import { PRELUDE_BYTES } from "../../assembly/abi.js";
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COMMA,
  CR,
  LF,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
  TAB,
} from "../../assembly/ascii.js";
import { Carry } from "../engines/framing/carry.js";
import { startsWithPrelude } from "../engines/framing/event-stream-framer.js";
import { BYTE_ORDER_MARK } from "../util/utf8.js";
import { CaptureError } from "./capture-error.js";

/** A capture is cut into records. Together they hold all its bytes, in order, but for byte-order marks. */
export interface CaptureRecord {
  /** `punctuation` is a bracket or comma of an array of objects, and `message` is one of Amazon's binary messages. */
  kind: "blank" | "line" | "object" | "punctuation" | "message";
  bytes: Uint8Array;
}

/** The first letters of `HTTP/`, `data:` and `event:`. No line of JSON starts with one. */
const NOT_JSON = Array.from("Hde", (character) => character.charCodeAt(0));
/** `curl -v` notes each read as `{ [5 bytes data]`. */
const CURL_TRACE = [OPEN_BRACE, SPACE, OPEN_BRACKET];
/** Engines cannot make a string of twice this size. */
const MAX_RECORD_BYTES = 256 * 2 ** 20;

const isBreak = (byte: number | undefined): boolean => byte === LF || byte === CR;
const isBlank = (byte: number | undefined): boolean => isBreak(byte) || byte === SPACE || byte === TAB;

/** Finds the end of an object across chunks. One that was cut short ends where the next record plainly begins. */
class ObjectScan {
  private depth = 0;
  private inString = false;
  private escaped = false;
  /** Whether a line of it has ended. Until then, a line that starts with `{` is the next line of a log. */
  private spansLines = false;
  private atLineStart = false;

  /** The position after the object, or -1 if it does not end in `bytes`. */
  endIn(bytes: Uint8Array, from: number): number {
    for (let at = from; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      if (isBreak(byte)) {
        if (this.inString) return at;
        this.atLineStart = true;
        continue;
      }
      if (this.atLineStart) {
        if (NOT_JSON.includes(byte) || (byte === OPEN_BRACE && !this.spansLines)) return at;
        this.atLineStart = false;
        this.spansLines = true;
      }
      if (this.escaped) this.escaped = false;
      else if (byte === QUOTE) this.inString = !this.inString;
      else if (this.inString) this.escaped = byte === BACKSLASH;
      else if (byte === OPEN_BRACE) this.depth++;
      else if (byte === CLOSE_BRACE && --this.depth === 0) return at + 1;
    }
    return -1;
  }
}

/** Cuts a capture into records as its bytes arrive, in time linear in its size. */
export class RecordScanner {
  private carry = new Carry();
  /** How many bytes of the unfinished record have been searched for its end. */
  private searched = 0;
  private object: ObjectScan | undefined;
  private inArray = false;

  *push(chunk: Uint8Array): Generator<CaptureRecord> {
    this.carry.append(chunk);
    const { bytes } = this.carry;
    let start = 0;
    while (start < bytes.length) {
      const rest = bytes.subarray(start);
      const record = this.next(rest);
      this.searched = record ? 0 : rest.length;
      if (!record) break;
      start += record.bytes.length;
      if (record.kind !== "blank" || record.bytes.length < BYTE_ORDER_MARK.length) yield record;
    }
    if (this.searched > MAX_RECORD_BYTES) {
      throw new CaptureError(`The capture has a line or a JSON value of over ${MAX_RECORD_BYTES / 2 ** 20} MiB`);
    }
    if (start === 0) return;
    // Records are views of the old buffer, so it must not be written again.
    this.carry = new Carry();
    this.carry.append(bytes.subarray(start));
  }

  /** The last record, if the capture ends inside one. */
  end(): CaptureRecord[] {
    const { bytes } = this.carry;
    return bytes.length > 0 ? [{ kind: bytes[0] === OPEN_BRACE ? "object" : "line", bytes }] : [];
  }

  private next(bytes: Uint8Array): CaptureRecord | undefined {
    const take = (kind: CaptureRecord["kind"], length: number): CaptureRecord | undefined =>
      length > 0 && length <= bytes.length ? { kind, bytes: bytes.subarray(0, length) } : undefined;
    const first = bytes[0];
    if (isBlank(first)) return take("blank", 1);
    if (BYTE_ORDER_MARK.every((byte, at) => (bytes[at] ?? byte) === byte)) return take("blank", BYTE_ORDER_MARK.length);
    if (first === OPEN_BRACE && !this.object && bytes.length < CURL_TRACE.length) return undefined;
    if (first === OPEN_BRACE && !CURL_TRACE.every((byte, at) => bytes[at] === byte)) {
      const from = this.object ? this.searched : 0;
      this.object ??= new ObjectScan();
      const end = this.object.endIn(bytes, from);
      if (end >= 0) this.object = undefined;
      return take("object", end);
    }
    if (this.inArray && (first === COMMA || first === CLOSE_BRACKET)) {
      this.inArray = first === COMMA;
      return take("punctuation", 1);
    }
    if (first === OPEN_BRACKET) {
      // `[DONE]` and `[12:00:01] connected` are lines.
      const next = bytes.find((byte, at) => at > 0 && !isBlank(byte));
      if (next === undefined) return undefined;
      this.inArray = next === OPEN_BRACE;
      if (this.inArray) return take("punctuation", 1);
    }
    // The top byte of a message's length.
    if (first === 0 || first === 1) {
      if (bytes.length < PRELUDE_BYTES) return undefined;
      const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0);
      if (length >= PRELUDE_BYTES && startsWithPrelude(bytes)) return take("message", length);
    }
    return take("line", lineEnd(bytes, this.searched > PRELUDE_BYTES ? this.searched : 0));
  }
}

/** The position after the first line break, or -1. The LF of a CRLF is left to be a blank record. */
function lineEnd(bytes: Uint8Array, from: number): number {
  for (let at = from; at < bytes.length; at++) if (isBreak(bytes[at])) return at + 1;
  return -1;
}
