import { ParseBudget } from "../../codec/request/parse-budget.js";
import { RequestError } from "../../model/request-error.js";
import { messageOf } from "../../model/stream-error.js";
import type { JsonValue } from "../../util/json.js";
import type { Ranges } from "../../util/text.js";
import { decodeUtf8 } from "../../util/utf8.js";

export interface Limits {
  /** The size of the body. Default 64 MiB. */
  requestBytes: number;
  /** How deep its JSON may nest. Default 512, and at most 2,000. */
  depth: number;
  /** How many JSON values it may hold. Default 1,000,000. The same limit holds for its arguments and its envelopes. */
  values: number;
}

export const DEFAULT_LIMITS: Limits = { requestBytes: 64 * 2 ** 20, depth: 512, values: 1_000_000 };
/** `JSON.stringify` and the readers recurse, so the stack sets a limit of its own. */
const GREATEST_DEPTH = 2000;
const BYTE_ORDER_MARK = 0xfeff;

export function limitsOf(limits: Partial<Limits> | undefined): Limits {
  if (!limits) return DEFAULT_LIMITS;
  const limitOf = (name: keyof Limits): number => {
    const limit = limits[name] ?? DEFAULT_LIMITS[name];
    if (typeof limit === "number" && limit >= 1) return Math.floor(limit);
    throw new TypeError(`limits.${name} must be a number from 1 up, got ${limit}`);
  };
  const depth = Math.min(limitOf("depth"), GREATEST_DEPTH);
  return { requestBytes: limitOf("requestBytes"), depth, values: limitOf("values") };
}

export function tooDeep(depth: number): RequestError {
  return new RequestError(`The body is nested more than ${depth} deep`);
}

export function textOf(body: Uint8Array | string): string {
  const text = typeof body === "string" ? body : decodeUtf8(body);
  return text.charCodeAt(0) === BYTE_ORDER_MARK ? text.slice(1) : text;
}

/** The reference for the Wasm scan: whatever that does not take comes here. */
export function parseBody(body: Uint8Array | string, { depth, values }: Limits, ranges: Ranges): JsonValue {
  const text = textOf(body);
  const budget = new ParseBudget(values);
  if (!budget.admits(text, depth)) throw tooDeep(depth);
  try {
    const parsed: JsonValue = JSON.parse(text);
    return budget.sawLongNumber ? ranges.exact(text, parsed) : parsed;
  } catch (thrown) {
    throw new RequestError(`The body is not JSON: ${messageOf(thrown)}`);
  }
}
