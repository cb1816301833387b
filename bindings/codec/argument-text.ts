import type { Output } from "../accumulator/output.js";
import type { JsonObject, JsonValue } from "../util/json.js";

const MAY_BE_ROUNDED = /\d{16}|\de\+/;
const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]{15,}/g;

type Container = Record<string, JsonValue>;

/** For each frame that needed it: its containers, mapped to their twins in which long numbers are strings. */
const twinsByFrame = new WeakMap<JsonObject, Map<JsonValue, JsonValue>>();

function pair(value: JsonValue, twin: JsonValue, twins: Map<JsonValue, JsonValue>): Map<JsonValue, JsonValue> {
  if (typeof value === "object" && value !== null) {
    twins.set(value, twin);
    for (const [key, member] of Object.entries(value)) pair(member, (twin as Container)[key] as JsonValue, twins);
  }
  return twins;
}

function write(value: JsonValue, twin: JsonValue | undefined): string {
  if (typeof value === "number" && typeof twin === "string") return twin;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const isArray = Array.isArray(value);
  const members = Object.entries(value).map(
    ([key, member]) => (isArray ? "" : `${JSON.stringify(key)}:`) + write(member, (twin as Container)[key]),
  );
  return isArray ? `[${members}]` : `{${members}}`;
}

/**
 * The JSON text of arguments that a wire sends as a value inside `frame`. Parsing rounded any big integer among
 * them, so its digits are taken from `source`.
 */
export function argumentText(out: Output, value: JsonValue | undefined, frame: JsonObject, source: string): string {
  if (value === undefined || value === null) return "";
  if (typeof value === "string") return value;
  out.checkDepth(value);
  const text = JSON.stringify(value);
  if (source === "" || typeof value !== "object" || !MAY_BE_ROUNDED.test(text)) return text;
  let twins = twinsByFrame.get(frame);
  if (!twins) {
    out.checkDepth(frame);
    const quoted = source.replace(STRING_OR_LONG_NUMBER, (token) => (token[0] === '"' ? token : `"${token}"`));
    twins = pair(frame, JSON.parse(quoted), new Map());
    twinsByFrame.set(frame, twins);
  }
  return write(value, twins.get(value));
}
