// Amazon's binary event stream, whose layout is drawn in `assembly/abi.ts`.
import { CRC_BYTES, CRC_POLYNOMIAL, PRELUDE_BYTES } from "../../../assembly/abi.js";
import { type Limits, limitFault } from "../../model/options.js";
import { StreamFault } from "../../model/stream-error.js";
import { decodeUtf8 } from "../../util/utf8.js";
import { Carry } from "./carry.js";
import type { FallbackFramer, MessageHeaders, MessageSink } from "./framer.js";

const STRING_HEADER = 7;
/** The size of a header's value, by its type. Bytes and strings state their own. */
const VALUE_BYTES = [0, 0, 1, 2, 4, 8, "stated", "stated", 8, 16] as const;

let crcTable: Int32Array | undefined;

function crc32(bytes: Uint8Array, length: number): number {
  crcTable ??= Int32Array.from({ length: 256 }, (_, byte) => {
    let crc = byte;
    for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? CRC_POLYNOMIAL ^ (crc >>> 1) : crc >>> 1;
    return crc;
  });
  let crc = -1;
  for (let at = 0; at < length; at++) crc = (crcTable[(crc ^ (bytes[at] as number)) & 0xff] as number) ^ (crc >>> 8);
  return ~crc >>> 0;
}

function readUint(bytes: Uint8Array, at: number, size: number): number {
  let value = 0;
  for (let end = at + size; at < end; at++) value = value * 256 + (bytes[at] ?? 0);
  return value;
}

function endsInItsCrc(bytes: Uint8Array, length: number): boolean {
  return crc32(bytes, length - CRC_BYTES) === readUint(bytes, length - CRC_BYTES, CRC_BYTES);
}

export function startsWithPrelude(bytes: Uint8Array): boolean {
  return endsInItsCrc(bytes, PRELUDE_BYTES);
}

// A corrupt message hides where the next one starts, so there is no going on.
function corrupt(what: string): StreamFault {
  return new StreamFault("transport", `The event stream is corrupt: ${what}`);
}

function readStringHeaders(bytes: Uint8Array): Map<string, string> {
  const headers = new Map<string, string>();
  for (let at = 0; at < bytes.length; ) {
    const nameEnd = at + 1 + readUint(bytes, at, 1);
    const type = readUint(bytes, nameEnd, 1);
    const size = VALUE_BYTES[type];
    if (size === undefined) throw corrupt(`a header has the unknown type ${type}`);
    const start = nameEnd + (size === "stated" ? 3 : 1);
    const end = start + (size === "stated" ? readUint(bytes, nameEnd + 1, 2) : size);
    if (end > bytes.length) throw corrupt("a header overruns its message");
    if (type === STRING_HEADER) {
      headers.set(decodeUtf8(bytes.subarray(at + 1, nameEnd)), decodeUtf8(bytes.subarray(start, end)));
    }
    at = end;
  }
  return headers;
}

/** Each kind of event has the same header bytes every time, so short ones are kept for the next time. */
const knownHeaders: { bytes: Uint8Array; headers: MessageHeaders }[] = [];
const MAX_KNOWN = 12;
const MAX_KNOWN_BYTES = 128;

function readHeaders(message: Uint8Array, end: number): MessageHeaders {
  for (const { bytes, headers } of knownHeaders) {
    if (bytes.length !== end) continue;
    let same = PRELUDE_BYTES;
    while (same < end && bytes[same] === message[same]) same++;
    if (same === end) return headers;
  }
  const headers = readStringHeaders(message.subarray(PRELUDE_BYTES, end));
  if (end > MAX_KNOWN_BYTES) return headers;
  if (knownHeaders.push({ bytes: message.slice(0, end), headers }) > MAX_KNOWN) knownHeaders.shift();
  return headers;
}

/** Hands on a whole message whose lengths and checksums are right. */
export function readMessage(message: Uint8Array, sink: MessageSink): void {
  const payloadStart = PRELUDE_BYTES + readUint(message, 4, 4);
  sink(readHeaders(message, payloadStart), decodeUtf8(message.subarray(payloadStart, -CRC_BYTES)));
}

export class EventStreamFramer implements FallbackFramer {
  readonly isIdle = true;
  private readonly carry = new Carry();
  /** The current message's length, once its prelude has been checked. */
  private total = 0;

  constructor(
    private readonly limits: Limits,
    private readonly sink: MessageSink,
  ) {}

  get pending(): number {
    return this.carry.length;
  }

  feed(bytes: Uint8Array): void {
    const { carry } = this;
    for (let at = 0; at < bytes.length; ) {
      const missing = (this.total || PRELUDE_BYTES) - carry.length;
      const piece = bytes.subarray(at, at + missing);
      at += piece.length;
      carry.append(piece);
      if (piece.length < missing) return;
      if (this.total === 0) this.readPrelude(carry.bytes);
      else this.finishMessage(carry.take());
    }
  }

  end(): boolean {
    return this.carry.length > 0;
  }

  takePending(): Uint8Array {
    this.total = 0;
    return this.carry.take();
  }

  private readPrelude(prelude: Uint8Array): void {
    if (!startsWithPrelude(prelude)) throw corrupt("a prelude fails its checksum");
    this.total = readUint(prelude, 0, 4);
    if (this.total > this.limits.frameBytes) throw limitFault(this.limits, "frameBytes");
    if (PRELUDE_BYTES + readUint(prelude, 4, 4) + CRC_BYTES > this.total) throw corrupt("a message's lengths disagree");
  }

  private finishMessage(message: Uint8Array): void {
    this.total = 0;
    if (!endsInItsCrc(message, message.length)) throw corrupt("a message fails its checksum");
    readMessage(message, this.sink);
  }
}
