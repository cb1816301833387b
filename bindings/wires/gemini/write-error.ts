import { type ErrorWriter, wordedMessage } from "../../codec/answer/client-error.js";
import type { ErrorKind } from "../../model/stream-error.js";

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

export const geminiErrorWriter: ErrorWriter = {
  requestIdHeader: "x-request-id",
  // Gemini CLI takes an error inside an event for a cut stream, and shows nothing of it.
  repeatsBare: true,
  body(error) {
    const { kind, status: code, retryAfterMs } = error;
    const status = kind === "auth" && code === 403 ? "PERMISSION_DENIED" : STATUSES[kind];
    const message = wordedMessage(error, "The input token count exceeds the maximum number of tokens allowed");
    // Gemini CLI ignores the Retry-After header, and obeys this.
    const details = retryAfterMs !== undefined && [
      { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: `${retryAfterMs / 1000}s` },
    ];
    return { error: { code, message, status, details: details || undefined } };
  },
};
