import { RequestError } from "../model/request-error.js";
import type { JsonValue } from "../util/json.js";
import type { Ranges } from "../util/text.js";
import { encodeUtf8 } from "../util/utf8.js";
import { DEFAULT_LIMITS, parseBody } from "./parse.js";
import type { ClientRequestOptions } from "./translation.js";

/** A body that one of the engines has parsed. */
export interface OpenBody {
  readonly engine: "wasm" | "ts";
  /** With `ranges`, this is the skeleton, in which placeholders stand for long values. */
  readonly value: JsonValue;
  readonly ranges: Ranges | undefined;
  /** The JSON of a value that is made from parts of `value`. */
  serialize(value: object): Uint8Array<ArrayBuffer>;
  /** The body as it came, in bytes of its own. */
  copy(): Uint8Array<ArrayBuffer>;
}

/** `JSON.stringify` and the readers recurse, so the stack sets a limit of its own. */
const GREATEST_DEPTH = 2000;

function limitOf(name: keyof typeof DEFAULT_LIMITS, { limits }: ClientRequestOptions): number {
  const limit = limits?.[name] ?? DEFAULT_LIMITS[name];
  if (typeof limit !== "number" || !(limit > 0))
    throw new TypeError(`limits.${name} must be a positive number, got ${limit}`);
  return limit;
}

function openPlain(bytes: Uint8Array, depth: number): OpenBody {
  const value = parseBody(bytes, depth);
  const serialize = (written: unknown): Uint8Array<ArrayBuffer> =>
    encodeUtf8(JSON.stringify(written)) as Uint8Array<ArrayBuffer>;
  // A provider need not take a byte-order mark.
  const copy = (): Uint8Array<ArrayBuffer> => new Uint8Array(bytes[0] === 0xef ? bytes.subarray(3) : bytes);
  return { engine: "ts", value, ranges: undefined, serialize, copy };
}

export function openBody(bytes: Uint8Array, options: ClientRequestOptions): OpenBody {
  if (!ArrayBuffer.isView(bytes)) throw new TypeError("The body must be a Uint8Array");
  const size = limitOf("requestBytes", options);
  const depth = Math.min(limitOf("depth", options), GREATEST_DEPTH);
  if (bytes.length > size) throw new RequestError(`The body has ${bytes.length} bytes, and the limit is ${size}`, 413);
  return openPlain(bytes, depth);
}
