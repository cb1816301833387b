import {
  type Block,
  type CallBlock,
  type ChatForm,
  type Ending,
  type Origin,
  type ReasoningBlock,
  type ResponseWriter,
  unixTime,
} from "../../codec/answer/answer.js";
import { joinCallId } from "../../codec/answer/envelope-marker.js";
import { madeUpId } from "../../codec/answer/made-up-id.js";
import type { Usage } from "../../model/final.js";
import type { JsonObject } from "../../util/json.js";
import { reasoningDetails } from "./reasoning-details.js";

const REASONS = { stop: "stop", length: "length", "tool-calls": "tool_calls", "content-filter": "content_filter" };

export function completionFields({ responseId, messageId, model }: Origin, object: string): object {
  return { id: responseId || messageId || madeUpId("chatcmpl-"), object, created: unixTime(), model };
}

export function finishReasonOf({ reason, nativeReason }: Ending, { functionCalls }: ChatForm): string {
  if (functionCalls && reason === "tool-calls") return "function_call";
  return reason === "other" ? nativeReason : REASONS[reason];
}

export function usageFields(usage: Usage): object {
  return {
    prompt_tokens: usage.inputTokens,
    completion_tokens: usage.outputTokens,
    total_tokens: usage.inputTokens + usage.outputTokens,
    prompt_tokens_details: { cached_tokens: usage.cachedInputTokens, cache_write_tokens: usage.cacheWriteTokens },
    completion_tokens_details: { reasoning_tokens: usage.reasoningTokens },
  };
}

/** A call's id is the only field that every Chat client sends back, so an envelope is appended to it. */
export function callFields({ id, name, text, customInput, envelope }: CallBlock): object {
  const fullId = envelope ? joinCallId(id, envelope) : id;
  return customInput === undefined
    ? { id: fullId, type: "function", function: { name, arguments: text } }
    : { id: fullId, type: "custom", custom: { name, input: customInput } };
}

/** The older form of a call has no id to carry an envelope. */
export function functionCallFields({ name, text, envelope }: CallBlock): object {
  const carrier = envelope && { reasoning_details: [{ type: "reasoning.encrypted", data: envelope }] };
  return { function_call: { name, arguments: text }, ...carrier };
}

export function extraContent({ attached }: CallBlock): object | undefined {
  const extra_content = attached?.params?.extra_content;
  return extra_content ? { extra_content } : undefined;
}

export function detailsOf({ signed, envelope }: ReasoningBlock): JsonObject[] {
  if (envelope) return [{ type: "reasoning.encrypted", data: envelope }];
  return signed ? reasoningDetails(signed) : [];
}

export const writeChatResponse: ResponseWriter = (origin, blocks, ending, form) => {
  const textOf = (kind: Block["kind"]): string =>
    blocks.map((block) => (block.kind === kind ? block.text : "")).join("");
  const calls = blocks.filter((block) => block.kind === "call");
  const callMembers = form.functionCalls
    ? calls[0] && functionCallFields(calls[0])
    : calls[0] && { tool_calls: calls.map((call) => ({ ...callFields(call), ...extraContent(call) })) };
  const details = blocks.flatMap((block) => (block.kind === "reasoning" ? detailsOf(block) : []));
  const refusal = textOf("refusal") || null;
  const message = {
    role: "assistant",
    content: textOf("text") || (calls.length > 0 || refusal ? null : ""),
    refusal,
    reasoning_content: textOf("reasoning") || undefined,
    reasoning_details: details.length > 0 ? details : undefined,
    ...callMembers,
  };
  return JSON.stringify({
    ...completionFields(origin, "chat.completion"),
    choices: [{ index: 0, message, logprobs: null, finish_reason: finishReasonOf(ending, form) }],
    usage: usageFields(ending.usage),
  });
};
