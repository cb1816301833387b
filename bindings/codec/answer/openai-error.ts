// Chat and Responses share one form of error.
import type { ErrorKind } from "../../model/stream-error.js";
import type { ClientError, ErrorWriter } from "./client-error.js";

/** A kind that has no code here keeps the provider's own. */
const FORMS: Record<ErrorKind, [type: string, code?: string]> = {
  "rate-limit": ["rate_limit_error", "rate_limit_exceeded"],
  quota: ["insufficient_quota", "insufficient_quota"],
  overloaded: ["server_error", "server_is_overloaded"],
  "context-length": ["invalid_request_error", "context_length_exceeded"],
  auth: ["invalid_request_error", "invalid_api_key"],
  "not-found": ["invalid_request_error"],
  "invalid-request": ["invalid_request_error"],
  signature: ["invalid_request_error"],
  "content-filter": ["invalid_request_error", "content_filter"],
  server: ["server_error"],
  other: ["server_error"],
};

export function openaiError(error: ClientError): { message: string; type: string; param: null; code: string } {
  const [type, code = error.code] = FORMS[error.kind];
  return { message: error.message, type, param: null, code };
}

export const openaiErrorWriter: ErrorWriter = {
  requestIdHeader: "x-request-id",
  body: (error) => ({ error: openaiError(error) }),
};
