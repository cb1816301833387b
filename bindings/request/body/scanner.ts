import binary from "deltafold:request-wasm";
import { BODY, HAS_LONG_NUMBER, SLACK } from "../../../assembly/request/abi.js";
import { compile } from "../../engines/wasm/compile.js";
import type { JsonValue } from "../../util/json.js";
import { decodeUtf8, encodeUtf8Into } from "../../util/utf8.js";
import type { Limits } from "./parse.js";
import type { BodyRanges } from "./ranges.js";
import { SkeletonBuilder } from "./skeleton.js";

/** The exports of `assembly/request/index.ts`. */
interface Exports {
  memory: WebAssembly.Memory;
  setSecret(low: number, high: number): void;
  scan(length: number, depth: number, values: number, tape: number, tapeBytes: number): number;
  splice(bodyLength: number, length: number): number;
}

const PAGE_BYTES = 65536;
/** A placeholder has 30 bits for an offset, and memory must hold a body several times. */
const MAX_BODY_BYTES = 2 ** 28;
/** Memory never shrinks, so an instance that has grown past this is let go as soon as the present task is done. */
const RETIREMENT_BYTES = 32 * 2 ** 20;
const SPARE_TAPE_BYTES = 4096;
const UTF8_BYTES_PER_UNIT = 3;

export interface Skeleton {
  value: JsonValue;
  /** The body's keys are those on the tape, and those in the JSON of the leaves. */
  tapeKeys: number;
  leaves: string;
}

/** One instance, whose memory is scratch for one request at a time. */
class Scanner {
  private readonly exports: Exports;
  private bytes = new Uint8Array(0);
  private words = new Int32Array(0);
  /** The marker of the body that is in memory. Holding its ranges would hold the caller's bytes. */
  private loaded = "";

  constructor(module: WebAssembly.Module) {
    this.exports = new WebAssembly.Instance(module).exports as unknown as Exports;
    this.view();
  }

  /** The skeleton, or `undefined` if the body is not valid, may be past a limit, or is too large for memory. */
  scan(ranges: BodyRanges, { depth, values }: Limits): Skeleton | undefined {
    const { length } = ranges.bytes;
    // The leaves are no longer than the body, and the scratch that follows them fits in what they have not yet used.
    const leavesBytes = length + 3 * SLACK;
    const tapeBytes = length + SPARE_TAPE_BYTES;
    if (length > MAX_BODY_BYTES || !this.load(ranges, leavesBytes + tapeBytes + SLACK)) return undefined;
    const start = BODY + length + SLACK;
    const tape = (start + leavesBytes) >> 2;
    const size = this.exports.scan(length, depth, Math.min(values, MAX_BODY_BYTES), tape << 2, tapeBytes);
    if (size === 0) return undefined;
    ranges.hasLongNumber = this.words[HAS_LONG_NUMBER >> 2] !== 0;
    const leaves = decodeUtf8(this.bytes.subarray(start, start + size));
    const builder = new SkeletonBuilder(this.words, tape, ranges.parse(leaves) as JsonValue[]);
    return { value: builder.value(), tapeKeys: builder.keys, leaves };
  }

  /** `json` with its placeholders replaced, or `undefined` if memory cannot hold that. */
  splice(ranges: BodyRanges, json: string): Uint8Array<ArrayBuffer> | undefined {
    const room = json.length * UTF8_BYTES_PER_UNIT;
    if (!this.load(ranges, room + 2 * SLACK)) return undefined;
    const start = BODY + ranges.bytes.length + SLACK;
    const length = encodeUtf8Into(json, this.bytes.subarray(start, start + room));
    const size = this.exports.splice(ranges.bytes.length, length);
    this.view();
    const output = start + length + SLACK;
    // Unlike `slice`, the constructor does not first fill the copy with zeros.
    return size === 0 ? undefined : new Uint8Array(this.bytes.subarray(output, output + size));
  }

  /** Makes sure that the body is in memory, with `room` after it. */
  private load({ bytes, marker }: BodyRanges, room: number): boolean {
    const missing = BODY + bytes.length + SLACK + room - this.bytes.length;
    if (missing > 0) {
      try {
        this.exports.memory.grow(Math.ceil(missing / PAGE_BYTES));
      } catch {
        return false;
      }
      this.view();
    }
    if (this.loaded === marker) return true;
    this.bytes.set(bytes, BODY);
    this.exports.setSecret(wordAt(marker, 1), wordAt(marker, 5));
    this.loaded = marker;
    return true;
  }

  private view(): void {
    // Growing detaches the old buffer, which then has no length.
    if (this.bytes.length > 0) return;
    this.bytes = new Uint8Array(this.exports.memory.buffer);
    this.words = new Int32Array(this.bytes.buffer);
    if (this.bytes.length <= RETIREMENT_BYTES) return;
    queueMicrotask(() => {
      if (current === this) current = undefined;
    });
  }
}

function wordAt(text: string, at: number): number {
  return (
    text.charCodeAt(at) |
    (text.charCodeAt(at + 1) << 8) |
    (text.charCodeAt(at + 2) << 16) |
    (text.charCodeAt(at + 3) << 24)
  );
}

interface Failure {
  cause: unknown;
  isFinal: boolean;
}

let module: WebAssembly.Module | undefined;
let current: Scanner | undefined;
/** Why Wasm never started. That is final: trying again can cost several full collections. */
let failure: Failure | undefined;

/** The scanner, or why there is none. */
export function scanner(): Scanner | Failure {
  const known = current ?? failure;
  if (known) return known;
  try {
    const compiled = module ?? compile(binary);
    current = new Scanner(compiled);
    module = compiled;
    return current;
  } catch (cause) {
    if (!module) failure = { cause, isFinal: true };
    return failure ?? { cause, isFinal: false };
  }
}
