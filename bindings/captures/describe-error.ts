import type { StreamError } from "../model/stream-error.js";

/** The message, with what a person needs in order to retry or to ask the provider. */
export function describeError(error: StreamError): string {
  if (error.code !== "http" && error.code !== "provider") return error.message;
  const { message, kind, retryAfterMs, requestId } = error;
  const details = [
    kind !== "other" && kind,
    retryAfterMs !== undefined && `retry after ${retryAfterMs / 1000} s`,
    requestId && `request ${requestId}`,
  ].filter(Boolean);
  return details.length > 0 ? `${message} (${details.join(", ")})` : message;
}
