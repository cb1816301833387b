import { startError } from "../../engines/wasm/compile.js";
import { checkEngineName } from "../../model/options.js";
import { RequestError } from "../../model/request-error.js";
import type { JsonValue } from "../../util/json.js";
import { keysInText } from "../../util/json-text.js";
import { Ranges } from "../../util/text.js";
import { encodeUtf8 } from "../../util/utf8.js";
import { type Limits, parseBody, textOf } from "./parse.js";
import { BodyRanges } from "./ranges.js";
import { scanner } from "./scanner.js";

type Bytes = Uint8Array<ArrayBuffer>;

/** A body that one of the engines has parsed. */
export interface OpenBody {
  /** On the Wasm engine this is the skeleton, in which placeholders stand for long values. */
  readonly value: JsonValue;
  readonly ranges: Ranges;
  /**
   * The JSON of `value`, or of a value that is made from its parts. `value` itself goes as it came, unless the body
   * repeats a member: a host's parser might take the other one, and what was checked must be what is sent.
   */
  serialize(value: JsonValue): Bytes;
}

function keysIn(value: JsonValue | undefined): number {
  if (typeof value !== "object" || value === null) return 0;
  let keys = 0;
  if (Array.isArray(value)) for (const element of value) keys += keysIn(element);
  else for (const key in value) keys += 1 + keysIn(value[key]);
  return keys;
}

function openPlain(bytes: Uint8Array, limits: Limits): OpenBody {
  const ranges = new Ranges();
  const value = parseBody(bytes, limits, ranges);
  const serialize = (written: JsonValue): Bytes => {
    // What goes on is what was read: it has no byte-order mark, and no broken UTF-8.
    const text = written === value ? textOf(bytes) : undefined;
    return encodeUtf8(text && keysInText(text) === keysIn(value) ? text : ranges.stringify(written)) as Bytes;
  };
  return { value, ranges, serialize };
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
  if (!skeleton) return undefined;
  const { value, tapeKeys, leaves } = skeleton;
  const serialize = (written: JsonValue): Bytes => {
    if (written === value && tapeKeys + keysInText(leaves) === keysIn(value)) return new Uint8Array(bytes);
    const splicer = scanner();
    const spliced = "cause" in splicer ? undefined : splicer.splice(ranges, ranges.stringify(written));
    return spliced ?? (encodeUtf8(ranges.stringify(ranges.plainJson(written))) as Bytes);
  };
  return { value, ranges, serialize };
}

export function openBody(bytes: Uint8Array, engine: "wasm" | "ts" | undefined, limits: Limits): OpenBody {
  if (!ArrayBuffer.isView(bytes)) throw new TypeError("The body must be a Uint8Array");
  checkEngineName(engine);
  const size = limits.requestBytes;
  if (bytes.length > size) throw new RequestError(`The body is over the limit of ${size} bytes`, 413);
  return (engine !== "ts" && openScanned(bytes, limits, engine === "wasm")) || openPlain(bytes, limits);
}
