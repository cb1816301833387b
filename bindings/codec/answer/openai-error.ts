// Chat and Responses share one form of error.
import type { ErrorKind } from "../../model/stream-error.js";
import { string } from "../fields.js";
import { type ClientError, type ErrorWriter, ownError } from "./client-error.js";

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

/** Clients act on the code of these kinds, so it outranks a host's own. */
const ACTED_ON: ErrorKind[] = ["context-length", "quota", "rate-limit"];

export function openaiError(error: ClientError): {
  message: string;
  type: string;
  param: string | null;
  code: string | null;
} {
  const { kind, status, message, param = null } = error;
  const own = ownError(error);
  // The key of a 403 is good, so a new one would not help.
  const [type, usual = error.code] = kind === "auth" && status === 403 ? ["invalid_request_error"] : FORMS[kind];
  const keepsCode = !ACTED_ON.includes(kind) && (own.code === null || string(own.code) !== "");
  return {
    ...own,
    message,
    type: string(own.type) || type,
    param,
    code: keepsCode ? (own.code as string | null) : usual,
  };
}

export const openaiErrorWriter: ErrorWriter = {
  requestIdHeader: "x-request-id",
  body: (error) => ({ error: openaiError(error) }),
};
