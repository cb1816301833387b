import { type ClientError, type ErrorWriter, ownError, wordedMessage } from "../../codec/answer/client-error.js";
import { string } from "../../codec/fields.js";
import type { ErrorKind } from "../../model/stream-error.js";
import type { JsonValue } from "../../util/json.js";

const STATUSES: Record<ErrorKind, string> = {
  "rate-limit": "RESOURCE_EXHAUSTED",
  quota: "RESOURCE_EXHAUSTED",
  overloaded: "UNAVAILABLE",
  "context-length": "INVALID_ARGUMENT",
  auth: "UNAUTHENTICATED",
  "not-found": "NOT_FOUND",
  "invalid-request": "INVALID_ARGUMENT",
  signature: "INVALID_ARGUMENT",
  "content-filter": "INVALID_ARGUMENT",
  server: "INTERNAL",
  other: "UNKNOWN",
};

const OVERFLOW_WORDS = "The input token count exceeds the maximum number of tokens allowed";
const DETAIL = "type.googleapis.com/google.rpc.";

/** Gemini CLI reads these and no header. It retries every 429 but one whose quota is by the day. */
function detailsOf({ kind, status, retryAfterMs, message, details: own = [] }: ClientError): readonly JsonValue[] {
  const stated = JSON.stringify(own);
  if (kind === "quota" && status === 429) {
    const violations = [{ quotaId: "SpentQuotaPerDay", description: message }];
    return stated.includes("QuotaFailure") ? own : [...own, { "@type": `${DETAIL}QuotaFailure`, violations }];
  }
  if (retryAfterMs === undefined || stated.includes("RetryInfo")) return own;
  return [...own, { "@type": `${DETAIL}RetryInfo`, retryDelay: `${retryAfterMs / 1000}s` }];
}

export const geminiErrorWriter: ErrorWriter = {
  requestIdHeader: "x-request-id",
  // Gemini CLI takes an error inside an event for a cut stream, and shows nothing of it.
  repeatsBare: true,
  body(error) {
    const { kind, status: code } = error;
    const own = ownError(error);
    const usual = kind === "auth" && code === 403 ? "PERMISSION_DENIED" : STATUSES[kind];
    const status = (own.code === code && string(own.status)) || usual;
    const isWorded = /input token count .*exceeds the maximum/.test(error.message.slice(0, 256));
    const message = isWorded ? error.message : wordedMessage(error, OVERFLOW_WORDS);
    const details = detailsOf(error);
    return { error: { ...own, code, message, status, details: details.length > 0 ? details : undefined } };
  },
};
