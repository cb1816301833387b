import { type ErrorWriter, wordedMessage } from "../../codec/answer/client-error.js";
import type { ErrorKind } from "../../model/stream-error.js";

/** Clients choose whether to retry by the type of an error. */
const TYPES: Record<ErrorKind, string> = {
  "rate-limit": "rate_limit_error",
  quota: "billing_error",
  overloaded: "overloaded_error",
  "context-length": "invalid_request_error",
  auth: "authentication_error",
  "not-found": "not_found_error",
  "invalid-request": "invalid_request_error",
  signature: "invalid_request_error",
  "content-filter": "invalid_request_error",
  server: "api_error",
  other: "api_error",
};
/** Types that say more than their kind. */
const FINER_TYPES = ["permission_error", "timeout_error", "request_too_large"];

export const anthropicErrorWriter: ErrorWriter = {
  requestIdHeader: "request-id",
  overloadedStatus: 529,
  body(error) {
    const { kind, status, code, requestId } = error;
    const isTooLarge = kind === "invalid-request" && status === 413;
    const type = FINER_TYPES.includes(code) ? code : isTooLarge ? "request_too_large" : TYPES[kind];
    const message = wordedMessage(error, "prompt is too long");
    return { type: "error", error: { type, message }, request_id: requestId };
  },
};
