import type { ClientError } from "../codec/answer/client-error.js";
import { RequestError } from "../model/request-error.js";
import { type ErrorKind, messageOf } from "../model/stream-error.js";
import type { RecordedError } from "./options.js";

/** A failure that the gateway words itself. Its message quotes no content, so it is fit for a record. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly kind: ErrorKind,
    readonly code: string,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

export function unknownEncoding(): Refusal {
  return new Refusal(415, "invalid-request", "unknown_encoding", "This Content-Encoding cannot be read. Use gzip");
}

export function bodyTaken(): Refusal {
  return new Refusal(500, "server", "body_taken", "The body has been read. Mount the gateway before any body parser");
}

/** A failure as the client is told it, and as it is recorded. */
export interface Failure {
  readonly told: ClientError;
  readonly recorded: RecordedError;
}

export function failureOf(thrown: unknown): Failure {
  if (thrown instanceof Refusal) {
    const { status, kind, code, message, retryAfterMs } = thrown;
    return { told: { status, kind, code, message, retryAfterMs }, recorded: { kind, code, message } };
  }
  if (thrown instanceof RequestError) {
    const { status, kind, message } = thrown;
    const code = kind.replace("-", "_");
    return { told: { status, kind, code, message }, recorded: { kind, code } };
  }
  // What a hook throws is for the operator alone.
  const [kind, code] = ["server", "gateway_error"] as const;
  return {
    told: { status: 500, kind, code, message: "The gateway failed. Its record of this request says why" },
    recorded: { kind, code, message: messageOf(thrown) },
  };
}
