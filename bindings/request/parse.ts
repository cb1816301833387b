import { ParseBudget } from "../codec/request/parse-budget.js";
import { RequestError } from "../model/request-error.js";
import { messageOf } from "../model/stream-error.js";
import type { JsonValue } from "../util/json.js";
import { decodeUtf8 } from "../util/utf8.js";

export const DEFAULT_LIMITS = { requestBytes: 64 * 2 ** 20, depth: 512, values: 1_000_000 };
export type Limits = typeof DEFAULT_LIMITS;
const BYTE_ORDER_MARK = 0xfeff;

export function tooDeep(depth: number): RequestError {
  return new RequestError(`The body is nested more than ${depth} deep`);
}

export function textOf(body: Uint8Array | string): string {
  const text = typeof body === "string" ? body : decodeUtf8(body);
  return text.charCodeAt(0) === BYTE_ORDER_MARK ? text.slice(1) : text;
}

/** The reference for the Wasm scan: whatever that does not take comes here. */
export function parseBody(body: Uint8Array | string, { depth, values }: Limits): JsonValue {
  const text = textOf(body);
  if (!new ParseBudget(values).admits(text, depth)) throw tooDeep(depth);
  try {
    return JSON.parse(text);
  } catch (thrown) {
    throw new RequestError(`The body is not JSON: ${messageOf(thrown)}`);
  }
}
