import { type ClientError, toClientError } from "../codec/answer/client-error.js";
import type { ClientWire } from "../model/request.js";
import { RequestError } from "../model/request-error.js";
import type { StreamError } from "../model/stream-error.js";
import { CLIENTS, checkClientWire } from "../wires/clients.js";

/** An answer that is not streamed. */
interface WholeAnswer {
  status: number;
  headers: Record<string, string>;
  json: string;
}

/** An id can come from an error's body, and so may hold what no header can. */
const HEADER_VALUE = /^[!-~]{1,256}$/;

export function requestIdHeaders(wire: ClientWire, requestId: string | undefined): Record<string, string> {
  return requestId && HEADER_VALUE.test(requestId) ? { [CLIENTS[wire].error.requestIdHeader]: requestId } : {};
}

export function errorAnswer(error: ClientError, wire: ClientWire): WholeAnswer {
  const writer = CLIENTS[wire].error;
  const { kind, retryAfterMs, shouldRetry } = error;
  const status = writer.statuses?.[kind] ?? error.status;
  const headers = { ...error.headers, ...requestIdHeaders(wire, error.requestId) };
  headers["content-type"] = "application/json";
  if (retryAfterMs !== undefined) {
    headers["retry-after"] = `${Math.ceil(retryAfterMs / 1000)}`;
    headers["retry-after-ms"] = `${Math.ceil(retryAfterMs)}`;
  }
  // The vendors' SDKs let this outrank the status. They retry every 429, and no wait cures a spent quota.
  if (shouldRetry !== undefined || kind === "quota") headers["x-should-retry"] ??= `${shouldRetry ?? false}`;
  // The decoder starts its message with the status, and the client's SDK does so again.
  const message = error.message.replace(/^HTTP \d{3}: /, "");
  return { status, headers, json: JSON.stringify(writer.body({ ...error, status, message })) };
}

/** The error as an HTTP response in the client's own form. */
export function errorResponse(error: RequestError | StreamError, wire: ClientWire): Response {
  checkClientWire(wire);
  const failure =
    error instanceof RequestError
      ? { kind: error.kind, status: error.status, message: error.message, code: error.kind.replace("-", "_") }
      : toClientError(error);
  const { json, ...head } = errorAnswer(failure, wire);
  return new Response(json, head);
}
