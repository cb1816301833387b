import type { Ending } from "../codec/answer/answer.js";
import { type ClientError, toClientError } from "../codec/answer/client-error.js";
import type { Completion } from "../model/completion.js";
import type { FinishReason } from "../model/final.js";
import type { StreamError } from "../model/stream-error.js";
import type { BlockList } from "./block-list.js";

type Outcome = { ending: Ending; failure?: undefined } | { failure: ClientError };

function failed(code: string, message: string, cause?: StreamError): Outcome {
  return { failure: { kind: "server", status: 502, code, message, cause } };
}

/** Whether the finish reason alone tells the client that it may not run this call. */
function isExplained(error: StreamError, reason: FinishReason, { calls }: BlockList): boolean {
  if (error.code !== "incomplete-tool-call") return false;
  const call = calls.find(error.internalCallId);
  if (!call || call.state === "waiting") return reason === "length" || reason === "content-filter";
  return reason === "length" && !call.gate.looksWhole;
}

/** How an answer ends for its client, which is never more successful than the completion. */
export function outcomeOf({ final, errors, choice }: Completion, list: BlockList): Outcome {
  const fatal = errors.findLast((error) => error.fatal);
  if (fatal) return { failure: toClientError(fatal) };
  if (!final) return failed("cancelled", "The answer was cancelled");
  const { finishReason = "stop", nativeFinishReason, usage } = final;
  const fault = errors.find((error) => !isExplained(error, finishReason, list));
  if (fault)
    return failed(fault.code === "malformed-frame" ? "malformed_frame" : "unfinished_tool_call", fault.message, fault);
  if (list.calls.anyChanged) {
    return failed("unfinished_tool_call", "The provider changed a call that was already being sent");
  }
  // Calls that stay unknown items, such as those that the provider ran itself, do not cross.
  const lacksCalls = finishReason === "tool-calls" && !choice.some((part) => part.type === "tool-call");
  const reason = lacksCalls ? "stop" : finishReason;
  return { ending: { reason, nativeReason: nativeFinishReason ?? reason, usage, cutCall: errors[0]?.message } };
}
