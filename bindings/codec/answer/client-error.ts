import { isRetryable } from "../../model/error-kind.js";
import type { ErrorKind, StreamError } from "../../model/stream-error.js";
import type { JsonObject, JsonValue } from "../../util/json.js";
import { object, string } from "../fields.js";

/** A failure, as the error writer of every client wire takes it. */
export interface ClientError {
  readonly kind: ErrorKind;
  /** An HTTP status from 400 to 599. */
  readonly status: number;
  readonly message: string;
  /** The provider's own code, or else deltafold's. */
  readonly code: string;
  readonly retryAfterMs?: number | undefined;
  readonly requestId?: string | undefined;
  readonly param?: string | undefined;
  /** Google's typed details. */
  readonly details?: readonly JsonValue[] | undefined;
  /** Present if the provider has said otherwise than the kind implies. */
  readonly shouldRetry?: boolean | undefined;
  /** The completion's error that this stands for. */
  readonly cause?: StreamError | undefined;
  /** Whether the upstream speaks the client's wire, so that the members of its own error may be kept. */
  readonly isOwnWire?: boolean;
  /** The upstream's headers that go with it. */
  readonly headers?: Record<string, string>;
}

/** One wire's form of a failure. */
export interface ErrorWriter {
  /** The header in which this wire's clients look for a request id. */
  readonly requestIdHeader: string;
  /** The statuses by which this wire's clients know a kind, whatever the upstream's was. */
  readonly statuses?: Partial<Record<ErrorKind, number>>;
  /** Whether a stream that fails must repeat `body` outside any event, as a last chunk of its own. */
  readonly repeatsBare?: boolean;
  body(error: ClientError): object;
}

/** For an error that came with no status, such as one inside a stream. */
const USUAL_STATUS: Record<ErrorKind, number> = {
  "rate-limit": 429,
  quota: 429,
  overloaded: 503,
  "context-length": 400,
  auth: 401,
  "not-found": 404,
  "invalid-request": 400,
  signature: 400,
  "content-filter": 400,
  server: 500,
  other: 502,
};

/** Clients act on the status alone, so it is replaced where a provider's own habit would mislead them. */
function statusFor(kind: ErrorKind, given = 0): number {
  const isMisleading =
    kind === "overloaded" ||
    kind === "not-found" ||
    // Bedrock's status for a model that failed, on which no client retries.
    given === 424 ||
    (kind === "auth" && given !== 403) ||
    (kind === "context-length" && given !== 413);
  return given >= 400 && given <= 599 && !isMisleading ? given : USUAL_STATUS[kind];
}

export function toClientError(cause: StreamError): ClientError {
  const { message } = cause;
  const requestId = cause.fatal ? cause.requestId : undefined;
  if (cause.code !== "provider" && cause.code !== "http") {
    return { kind: "server", status: 502, message, code: cause.code, requestId, cause };
  }
  const { kind = cause.status === 429 ? "rate-limit" : "other", retryable, retryAfterMs, param, details } = cause;
  const status = statusFor(kind, cause.status);
  const code = cause.providerCode || cause.code;
  const shouldRetry = retryable === isRetryable(kind) ? undefined : retryable;
  return { kind, status, message, code, retryAfterMs, requestId, param, details, shouldRetry, cause };
}

/** The upstream's error object, if it has the form of the client's own wire. Clients act on members that only that has. */
export function ownError({ cause, isOwnWire }: ClientError): JsonObject {
  const nested = object(object(isOwnWire && cause && "raw" in cause ? cause.raw : undefined).error);
  return string(nested.message) ? nested : {};
}

/** Puts the words by which a client knows a context overflow ahead of the message, unless it has them. */
export function wordedMessage({ kind, message }: ClientError, overflowWords: string): string {
  return kind === "context-length" && !message.includes(overflowWords) ? `${overflowWords}: ${message}` : message;
}
