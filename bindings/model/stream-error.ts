import type { JsonValue } from "../util/json.js";

/** What went wrong at the provider, in the terms by which a caller chooses to retry, fail over or shorten. */
export type ErrorKind =
  | "rate-limit"
  | "quota"
  | "overloaded"
  | "context-length"
  | "auth"
  | "not-found"
  | "invalid-request"
  | "signature"
  | "content-filter"
  | "server"
  | "other";

export type StreamError = { message: string } & (
  | {
      fatal: true;
      code: "provider" | "http";
      /** `kind` and `retryable` are on every error that is decoded. Only a completion stored by 0.1 lacks them. */
      kind?: ErrorKind;
      /** Whether the same request may succeed later. The header `x-should-retry` outranks `kind` in this. */
      retryable?: boolean;
      /** The HTTP status. An error under a 2xx status has one only if it states one. */
      status?: number;
      /** The provider's own code, such as `rate_limit_exceeded`. */
      providerCode?: string;
      /** The member of the request that the provider blames. */
      param?: string;
      /** Google's typed details, such as the quota that was spent. */
      details?: JsonValue[];
      /**
       * From the headers `retry-after-ms` and `retry-after`, or else from the body: Google's `RetryInfo`,
       * `resets_in_seconds`, `resets_at`, a Responses event's `headers`, or words such as "try again in 1.2s".
       */
      retryAfterMs?: number;
      /** The provider's id for the request, which its support asks for. */
      requestId?: string;
      raw?: JsonValue;
    }
  | { fatal: true; code: "transport" | "truncated" | "not-a-stream" | "limit" | "engine"; requestId?: string }
  | { fatal: false; code: "malformed-frame" }
  | {
      fatal: false;
      code: "incomplete-tool-call" | "malformed-tool-call" | "retracted-tool-call";
      internalCallId: string;
      name?: string;
      argumentsJson: string;
    }
);

export type ProviderError = Extract<StreamError, { code: "provider" | "http" }>;
export type CallError = Extract<StreamError, { internalCallId: string }>;
export type FatalError = Extract<StreamError, { fatal: true }>;

/** Thrown inside the decoder to end a stream. It becomes the last error item, and never reaches a caller. */
export class StreamFault extends Error {
  constructor(
    readonly code: "not-a-stream" | "transport" | "limit",
    message: string,
  ) {
    super(message);
  }
}

/** The most characters of an error's message, of a name or a code, and of an id that only describes a message. */
export const MAX_MESSAGE_LENGTH = 4096;
export const MAX_LABEL_LENGTH = 256;
export const MAX_ID_LENGTH = 2048;

/** The text, or its start and `…`. A slice would keep the whole text alive, so its characters are copied. */
export function clipped(text: string, length: number): string {
  return text.length > length ? [...text.slice(0, length - 1).toWellFormed(), "…"].join("") : text;
}

/** A source, a hook or a `fetch` may throw anything, even what cannot be turned into a string. */
export function messageOf(thrown: unknown): string {
  if (Object(thrown) !== thrown) return String(thrown);
  const { message } = thrown as { message?: unknown };
  return typeof message === "string" ? message : "What was thrown has no message";
}
