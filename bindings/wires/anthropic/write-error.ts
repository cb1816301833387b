import { type ClientError, type ErrorWriter, ownError, wordedMessage } from "../../codec/answer/client-error.js";
import { string } from "../../codec/fields.js";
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

function typeOf({ kind, status, code }: ClientError, own: string): string {
  if (FINER_TYPES.includes(code)) return code;
  // Anthropic gives a spent account the type of a bad request, or of a rate limit.
  if (kind === "quota" && Object.values(TYPES).includes(own)) return own;
  if (kind === "auth" && status === 403) return "permission_error";
  return kind === "invalid-request" && status === 413 ? "request_too_large" : TYPES[kind];
}

export const anthropicErrorWriter: ErrorWriter = {
  requestIdHeader: "request-id",
  statuses: { overloaded: 529 },
  body(error) {
    const own = ownError(error);
    // On this sentence Claude Code lowers its output limit, which spares it a compaction.
    const isAboutLimit = error.message.includes("`max_tokens` exceed context limit");
    const message = isAboutLimit ? error.message : wordedMessage(error, "prompt is too long");
    return {
      type: "error",
      error: { ...own, type: typeOf(error, string(own.type)), message },
      request_id: error.requestId,
    };
  },
};
