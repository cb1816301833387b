import type { StreamError } from "../model/stream-error.js";
import { compact, isObject, type JsonObject } from "../util/json.js";
import { isGiven, list, object, string } from "./fields.js";

export type ProviderError = Extract<StreamError, { code: "provider" | "http" }>;

/** Whether the frame is an error in one of the forms that providers and their gateways share. */
export function reportsError(frame: JsonObject): boolean {
  const { error } = frame;
  return (typeof error !== "boolean" && isGiven(error)) || frame.type === "error" || frame.object === "error";
}

/** The delay in Google's `RetryInfo` detail: `{"@type":"…/google.rpc.RetryInfo","retryDelay":"36.5s"}`. */
function retryInfoMs({ details }: JsonObject): number | undefined {
  const info = list(details).find((detail) => string(object(detail)["@type"]).endsWith("google.rpc.RetryInfo"));
  const seconds = /^(\d{1,12}(?:\.\d+)?)s$/.exec(string(object(info).retryDelay))?.[1];
  return seconds === undefined ? undefined : Math.round(Number(seconds) * 1000);
}

/** Reads an error that is nested under `error`, or flat. */
export function providerError(raw: JsonObject, fallback = "The provider reported an error"): ProviderError {
  const details = isObject(raw.error) ? raw.error : raw;
  const { code } = details;
  const type = details.type === "error" ? "" : string(details.type);
  return compact({
    fatal: true,
    code: "provider",
    message: string(details.message) || string(raw.error) || string(raw.message) || string(raw.detail) || fallback,
    status: typeof code === "number" && code >= 400 && code < 600 ? code : undefined,
    providerCode: string(code) || string(details.status) || type || (typeof code === "number" ? `${code}` : undefined),
    retryAfterMs: retryInfoMs(details),
    requestId: string(raw.request_id) || undefined,
    raw,
  });
}

/** A finish reason that means the turn failed. */
export function failedFinish(native: string, raw: JsonObject, detail = ""): ProviderError {
  return {
    fatal: true,
    code: "provider",
    message: detail || `The turn failed with ${native}`,
    providerCode: native,
    raw,
  };
}
