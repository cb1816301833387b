// Vendor SDKs throw what the bytes would have reported as an error item. This recovers that item.

import { object, string } from "../codec/fields.js";
import { providerError, reportsError } from "../codec/provider-error.js";
import { type FatalError, messageOf } from "../model/stream-error.js";
import { compact, isObject, type JsonObject, parseJson } from "../util/json.js";
import { type HeaderReader, httpError, requestIdOf } from "./http-error.js";
import { retryAfterMs } from "./retry-after.js";

/** What the SDKs of Ollama, Google, AWS, OpenAI and Anthropic throw when the body ends early. */
const CUT_SHORT =
  /^(Did not receive done or success|Incomplete JSON segment|Truncated event message|missing finish_reason|(request|stream) ended without)/;
/** Google's `ApiError` has the body only in its message, after this prefix if it came inside the stream. */
const GOOGLE_STREAM_PREFIX = /^got status: [^{]*/;

function statusOf(thrown: JsonObject): number | undefined {
  const given = [thrown.status, thrown.statusCode, thrown.status_code, object(thrown.$metadata).httpStatusCode];
  return given.find((status): status is number => typeof status === "number" && status >= 300 && status < 600);
}

/** The headers are a `Headers`, or in the AWS SDK a record with lower-case names. */
function headersOf(thrown: JsonObject): HeaderReader {
  const headers = object(thrown.headers ?? object(thrown.rawResponse ?? thrown.$response).headers);
  if (typeof headers.get === "function") return headers as unknown as HeaderReader;
  return { get: (name) => string(headers[name]) || null };
}

function isAwsException({ $fault, $metadata, name }: JsonObject): boolean {
  return $fault !== undefined || ($metadata !== undefined && string(name).endsWith("Exception"));
}

/** The provider's error body, as far as the SDK kept it. */
function bodyOf(thrown: JsonObject, hasStatus: boolean): JsonObject | string | undefined {
  const { error, body, message } = thrown;
  // Anthropic's SDK keeps the whole body, and OpenAI's only its `error` member.
  if (isObject(error) && !(error instanceof Error)) return reportsError(error) ? error : { error };
  if (isAwsException(thrown)) return { message: string(message) };
  if (!hasStatus) return undefined;
  if (string(error)) return { error: string(error) };
  if (isObject(body)) return body;
  return string(body) || string(message).replace(GOOGLE_STREAM_PREFIX, "");
}

/** `started` says whether the source had given any event, in which case its response had a success status. */
export function errorFromThrown(value: unknown, started: boolean): FatalError {
  const thrown = isObject(value) ? value : {};
  const text = string(thrown.message) || messageOf(value);
  if (CUT_SHORT.test(text)) {
    return { fatal: true, code: "truncated", message: `The stream ended before its end signal: ${text}` };
  }
  const status = statusOf(thrown);
  const body = bodyOf(thrown, status !== undefined);
  if (body === undefined) {
    const cause = value instanceof Error && value.cause instanceof Error ? ` (${value.cause.message})` : "";
    return { fatal: true, code: "transport", message: `The source failed: ${text}${cause}` };
  }
  const headers = headersOf(thrown);
  const parsed = typeof body === "string" ? parseJson(body) : body;
  const error =
    status && !started && !GOOGLE_STREAM_PREFIX.test(text)
      ? httpError(status, headers, typeof body === "string" ? body : JSON.stringify(body))
      : providerError(isObject(parsed) ? parsed : { message: string(body) }, text);
  const requestId = string(thrown.requestID ?? thrown.request_id ?? object(thrown.$metadata).requestId);
  return compact({
    ...error,
    status: status ?? error.status,
    providerCode: error.providerCode ?? (isAwsException(thrown) ? string(thrown.name) : undefined),
    retryAfterMs: retryAfterMs(headers) ?? error.retryAfterMs,
    requestId: requestId || requestIdOf(headers) || error.requestId,
  });
}
