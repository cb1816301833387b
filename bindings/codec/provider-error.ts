import type { ProviderError } from "../model/stream-error.js";
import { compact, isObject, type JsonObject } from "../util/json.js";
import { isGiven, list, object, string } from "./fields.js";

/** Whether the frame is an error in one of the forms that providers and their gateways share. */
export function reportsError(frame: JsonObject): boolean {
  const { error } = frame;
  return (typeof error !== "boolean" && isGiven(error)) || frame.type === "error" || frame.object === "error";
}

const MAX_UPSTREAM_LENGTH = 1000;
const MS_PER_UNIT: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

/** A duration such as `36.5s`, `250ms` or `6m0s`. */
function durationMs(text: string): number | undefined {
  const terms = [...text.matchAll(/(\d{1,12}(?:\.\d+)?)(ms|h|m|s)/gy)];
  const total = terms.reduce((sum, [, amount, unit]) => sum + Number(amount) * (MS_PER_UNIT[unit as string] ?? 0), 0);
  return terms.length > 0 ? Math.round(total) : undefined;
}

/**
 * The delay that an error's body asks for: in Google's `{"@type":"…/google.rpc.RetryInfo","retryDelay":"36.5s"}`, in
 * ChatGPT's `resets_in_seconds` or `resets_at`, in a Responses event's `headers`, or in the words "try again in 1.2s".
 */
function statedDelayMs(error: JsonObject, message: string): number | undefined {
  const { details, resets_in_seconds, resets_at, headers } = error;
  const seconds = resets_in_seconds ?? object(headers)["retry-after"];
  const info = list(details).find((detail) => string(object(detail)["@type"]).endsWith("google.rpc.RetryInfo"));
  if (info) return durationMs(string(object(info).retryDelay).slice(0, 64));
  if (typeof seconds === "number" || string(seconds)) return durationMs(`${seconds}s`.slice(0, 64));
  if (typeof resets_at === "number") return Math.max(0, Math.round(resets_at * 1000 - Date.now()));
  return durationMs(/(?:try again|retry) in ([\d.hms]{2,32})/i.exec(message)?.[1] ?? "");
}

/** Reads an error that is nested under `error`, or flat. */
export function providerError(raw: JsonObject, fallback = "The provider reported an error"): ProviderError {
  const details = isObject(raw.error) ? raw.error : raw;
  const { code } = details;
  const type = details.type === "error" ? "" : string(details.type);
  const message = string(details.message) || string(raw.error) || string(raw.message) || string(raw.detail) || fallback;
  // A Responses error on a WebSocket has its status beside it.
  const status = [code, raw.status].find((given) => typeof given === "number" && given >= 400 && given < 600);
  // OpenRouter says only "Provider returned error", and has the provider's own words in `metadata.raw`.
  const upstreams = string(object(details.metadata).raw).slice(0, MAX_UPSTREAM_LENGTH).toWellFormed();
  return compact({
    fatal: true,
    code: "provider",
    message: upstreams ? `${message}: ${upstreams}` : message,
    status: status as number | undefined,
    providerCode: string(code) || string(details.status) || type || (typeof code === "number" ? `${code}` : undefined),
    retryAfterMs: statedDelayMs(details, message),
    requestId: string(raw.request_id) || undefined,
    raw,
  });
}

/** A finish reason that means the turn failed. */
export function failedFinish(native: string, raw: JsonObject, detail = ""): ProviderError {
  const message = detail || `The turn failed with ${native}`;
  return { fatal: true, code: "provider", message, providerCode: native, raw };
}
