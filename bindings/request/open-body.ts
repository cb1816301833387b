import { startError } from "../engines/wasm/compile.js";
import { checkEngineName } from "../model/options.js";
import { RequestError } from "../model/request-error.js";
import type { JsonValue } from "../util/json.js";
import { plainJson, type Ranges } from "../util/text.js";
import { encodeUtf8 } from "../util/utf8.js";
import { DEFAULT_LIMITS, type Limits, parseBody, textOf } from "./parse.js";
import type { ClientRequestOptions } from "./translation.js";
import { BodyRanges } from "./wasm/ranges.js";
import { scanner } from "./wasm/scanner.js";

/** A body that one of the engines has parsed. */
export interface OpenBody {
  readonly engine: "wasm" | "ts";
  /** With `ranges`, this is the skeleton, in which placeholders stand for long values. */
  readonly value: JsonValue;
  readonly ranges: Ranges | undefined;
  /** The JSON of a value that is made from parts of `value`. Call it with `ranges` in force. */
  serialize(value: object): Uint8Array<ArrayBuffer>;
  /** The body as it came, in bytes of its own. */
  copy(): Uint8Array<ArrayBuffer>;
}

/** `JSON.stringify` and the readers recurse, so the stack sets a limit of its own. */
const GREATEST_DEPTH = 2000;

export function limitsOf({ limits }: ClientRequestOptions): Limits {
  if (!limits) return DEFAULT_LIMITS;
  const limitOf = (name: keyof Limits): number => {
    const limit = limits[name] ?? DEFAULT_LIMITS[name];
    if (typeof limit === "number" && limit >= 1) return Math.floor(limit);
    throw new TypeError(`limits.${name} must be a number from 1 up, got ${limit}`);
  };
  return {
    requestBytes: limitOf("requestBytes"),
    depth: Math.min(limitOf("depth"), GREATEST_DEPTH),
    values: limitOf("values"),
  };
}

function stringified(value: unknown): Uint8Array<ArrayBuffer> {
  return encodeUtf8(JSON.stringify(value)) as Uint8Array<ArrayBuffer>;
}

function openPlain(bytes: Uint8Array, limits: Limits): OpenBody {
  // What goes on is what was read: it has no byte-order mark, and no broken UTF-8.
  const copy = (): Uint8Array<ArrayBuffer> => encodeUtf8(textOf(bytes)) as Uint8Array<ArrayBuffer>;
  return { engine: "ts", value: parseBody(bytes, limits), ranges: undefined, serialize: stringified, copy };
}

/** Gives nothing for a body that the scan does not take. The TS engine then reads it, or says what is wrong with it. */
function openScanned(bytes: Uint8Array, limits: Limits, isDemanded: boolean): OpenBody | undefined {
  const opened = scanner();
  if ("cause" in opened) {
    if (isDemanded && opened.isFinal) throw startError(opened.cause);
    return undefined;
  }
  const ranges = new BodyRanges(bytes);
  const skeleton = opened.scan(ranges, limits);
  if (skeleton === undefined) return undefined;
  const serialize = (value: object): Uint8Array<ArrayBuffer> => {
    const splicer = scanner();
    const spliced = "cause" in splicer ? undefined : splicer.splice(ranges, JSON.stringify(value));
    return spliced ?? stringified(plainJson(value as JsonValue));
  };
  return { engine: "wasm", value: skeleton, ranges, serialize, copy: () => new Uint8Array(bytes) };
}

export function openBody(bytes: Uint8Array, engine: ClientRequestOptions["engine"], limits: Limits): OpenBody {
  if (!ArrayBuffer.isView(bytes)) throw new TypeError("The body must be a Uint8Array");
  checkEngineName(engine);
  const size = limits.requestBytes;
  if (bytes.length > size) throw new RequestError(`The body is over the limit of ${size} bytes`, 413);
  return (engine !== "ts" && openScanned(bytes, limits, engine === "wasm")) || openPlain(bytes, limits);
}
