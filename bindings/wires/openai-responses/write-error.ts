import type { ClientError, ErrorWriter } from "../../codec/answer/client-error.js";
import { openaiError } from "../../codec/answer/openai-error.js";
import type { ErrorKind } from "../../model/stream-error.js";

/** Codex takes these for a model that is closed to it, and gives up. */
const FINAL_OVERLOADS = ["server_is_overloaded", "slow_down"];
const HOPELESS: ErrorKind[] = ["content-filter", "invalid-request", "signature"];

export function responsesError(failure: ClientError): ReturnType<typeof openaiError> {
  const error = openaiError(failure);
  return FINAL_OVERLOADS.includes(error.code ?? "") ? { ...error, code: "overloaded_error" } : error;
}

/** The error of `response.failed`. Codex retries unless the code is one of a few. */
export function failedError(failure: ClientError): { code: string; message: string } {
  const { code, message } = responsesError(failure);
  const isPolicy = failure.isOwnWire && code?.endsWith("_policy");
  return { code: HOPELESS.includes(failure.kind) && !isPolicy ? "invalid_prompt" : (code ?? "server_error"), message };
}

export const responsesErrorWriter: ErrorWriter = {
  requestIdHeader: "x-request-id",
  // Codex looks for a spent quota only under this status.
  statuses: { quota: 429 },
  body: (error) => ({ error: responsesError(error) }),
};
