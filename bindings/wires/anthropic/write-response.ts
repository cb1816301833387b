import type { Block, Ending, Origin, ReasoningBlock, ResponseWriter } from "../../codec/answer/answer.js";
import { withJsonMember } from "../../codec/answer/json-text.js";
import { madeUpId } from "../../codec/answer/made-up-id.js";
import type { Usage } from "../../model/final.js";
import type { JsonObject } from "../../util/json.js";

const REASONS = { stop: "end_turn", length: "max_tokens", "tool-calls": "tool_use", "content-filter": "refusal" };
/** Reasons of its own that say more than their normalised form. */
const FINER_REASONS = ["stop_sequence", "model_context_window_exceeded"];

export function messageFields({ messageId, responseId, model }: Origin): object {
  return { id: messageId || responseId || madeUpId("msg_"), type: "message", role: "assistant", model };
}

export function stopFields({ reason, nativeReason }: Ending): object {
  const isFiner = reason !== "tool-calls" && FINER_REASONS.includes(nativeReason);
  return { stop_reason: reason === "other" || isFiner ? nativeReason : REASONS[reason], stop_sequence: null };
}

/** Anthropic's input count leaves out both cache counters. */
export function usageFields(usage: Usage): object {
  return {
    input_tokens: Math.max(0, usage.inputTokens - usage.cachedInputTokens - usage.cacheWriteTokens),
    cache_read_input_tokens: usage.cachedInputTokens,
    cache_creation_input_tokens: usage.cacheWriteTokens,
    output_tokens: usage.outputTokens,
    output_tokens_details: { thinking_tokens: usage.reasoningTokens },
  };
}

export function signatureOf({ signed, envelope }: ReasoningBlock): string {
  const piece = signed?.content[0];
  return envelope ?? (piece?.type === "text" ? piece.signature : undefined) ?? "";
}

export function redactedBlock({ signed }: ReasoningBlock): JsonObject | undefined {
  const piece = signed?.content[0];
  return piece?.type === "redacted" ? { type: "redacted_thinking", data: piece.data } : undefined;
}

function blockJson(block: Block): string {
  switch (block.kind) {
    case "text":
    case "refusal":
      return JSON.stringify({ type: "text", text: block.text });
    case "reasoning":
      return JSON.stringify(
        redactedBlock(block) ?? { type: "thinking", thinking: block.text, signature: signatureOf(block) },
      );
    case "call":
      return withJsonMember({ type: "tool_use", id: block.id, name: block.name }, "input", block.text);
  }
}

export const writeAnthropicResponse: ResponseWriter = (origin, blocks, ending) => {
  const fields = { ...messageFields(origin), ...stopFields(ending), usage: usageFields(ending.usage) };
  return withJsonMember(fields, "content", `[${blocks.map(blockJson).join(",")}]`);
};
