import { PRELUDE_BYTES } from "../../assembly/abi.js";
import { CR, LF, OPEN_BRACKET, SPACE, TAB } from "../../assembly/ascii.js";
import { startsWithPrelude } from "../engines/framing/event-stream-framer.js";
import { StreamFault } from "../model/stream-error.js";
import { BYTE_ORDER_MARK } from "../util/utf8.js";

export type Framing = "lines" | "array" | "event-stream";

/** No frame that says anything is shorter, so waiting for this much delays nothing. */
export const SNIFFED_BYTES = PRELUDE_BYTES;

const UTF_16 = "UTF-16 text: save or send it as UTF-8";
const SIGNATURES: [start: number[], what: string][] = [
  [[0x3c], "an HTML or XML page: check the URL, and any proxy in front of the provider"],
  [[0x1f, 0x8b], "gzip data: decompress it first"],
  [[0x28, 0xb5, 0x2f, 0xfd], "zstd data: decompress it first"],
  [[0x78, 0x9c], "deflate data: decompress it first"],
  [[0xff, 0xfe], UTF_16],
  [[0xfe, 0xff], UTF_16],
];

function startsWith(bytes: Uint8Array, at: number, prefix: number[]): boolean {
  return bytes[at] === prefix[0] && prefix.every((byte, index) => bytes[at + index] === byte);
}

/** The body without the blanks and byte-order marks before it. */
export function trimLead(bytes: Uint8Array): Uint8Array {
  let at = 0;
  for (;;) {
    const byte = bytes[at];
    if (byte === LF || byte === CR || byte === SPACE || byte === TAB) at++;
    else if (startsWith(bytes, at, BYTE_ORDER_MARK)) at += BYTE_ORDER_MARK.length;
    else return at === 0 ? bytes : bytes.subarray(at);
  }
}

export function notAStream(what: string): StreamFault {
  return new StreamFault("not-a-stream", `The body is ${what}`);
}

/** Tells the framing from a body's first bytes. Content types are no help: hosts omit or mislabel them. */
export function sniff(head: Uint8Array, expectsEventStream: boolean): Framing {
  const first = head[0];
  if (first === OPEN_BRACKET) return "array";
  // The top byte of a message's length.
  if (first === 0 || first === 1) {
    if (expectsEventStream || head.length < PRELUDE_BYTES || startsWithPrelude(head)) return "event-stream";
    throw notAStream("binary data of no known kind");
  }
  for (const [start, what] of SIGNATURES) if (startsWith(head, 0, start)) throw notAStream(what);
  return "lines";
}
