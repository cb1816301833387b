import { Encoder, errorCode, FRAGMENT, type Origin, sse, templateOf } from "../../codec/stream-writer.js";
import type { FrameTemplate } from "../../engines/engine.js";
import { type Block, madeUpId } from "../../gateway/blocks.js";
import { type FinishReason, type Usage, usageOf } from "../../model/final.js";
import type { FatalError } from "../../model/stream-error.js";

const REASONS = { stop: "end_turn", length: "max_tokens", "tool-calls": "tool_use", "content-filter": "refusal" };
/** Reasons of its own that say more than their normalised form. */
const FINER_REASONS = ["stop_sequence", "model_context_window_exceeded"];
/** Clients choose whether to retry by the type of an error. */
const ERROR_TYPE =
  /^(invalid_request|authentication|billing|permission|not_found|rate_limit|timeout|overloaded)_error$/;

/** Its input count leaves out both cache counters. */
function countsOf(usage: Usage): object {
  return {
    input_tokens: Math.max(0, usage.inputTokens - usage.cachedInputTokens - usage.cacheWriteTokens),
    cache_read_input_tokens: usage.cachedInputTokens,
    cache_creation_input_tokens: usage.cacheWriteTokens,
    output_tokens: usage.outputTokens,
    output_tokens_details: { thinking_tokens: usage.reasoningTokens },
  };
}

/** How a block starts, and its delta. */
function formsOf(block: Block): [start: object, delta: object] {
  if (block.kind === "call") {
    const start = { type: "tool_use", id: block.id, name: block.name, input: {} };
    return [start, { type: "input_json_delta", partial_json: FRAGMENT }];
  }
  if (block.kind !== "reasoning")
    return [
      { type: "text", text: "" },
      { type: "text_delta", text: FRAGMENT },
    ];
  const [piece] = block.whole?.content ?? [];
  const start =
    piece?.type === "redacted"
      ? { type: "redacted_thinking", data: piece.data }
      : { type: "thinking", thinking: "", signature: "" };
  return [start, { type: "thinking_delta", thinking: FRAGMENT }];
}

export class AnthropicEncoder extends Encoder {
  private index = 0;

  start({ messageId, responseId, model }: Origin): void {
    const id = messageId || responseId || madeUpId("msg_");
    const unfinished = { content: [], stop_reason: null, stop_sequence: null, usage: countsOf(usageOf({})) };
    this.send("message_start", { message: { id, type: "message", role: "assistant", model, ...unfinished } });
  }

  open(block: Block): FrameTemplate {
    const { index } = this;
    const [start, delta] = formsOf(block);
    this.send("content_block_start", { index, content_block: start });
    return templateOf(sse({ type: "content_block_delta", index, delta }, "content_block_delta"));
  }

  close(block: Block): void {
    const index = this.index++;
    const piece = block.kind === "reasoning" ? block.whole?.content[0] : undefined;
    if (piece?.type === "text" && piece.signature) {
      this.send("content_block_delta", { index, delta: { type: "signature_delta", signature: piece.signature } });
    }
    this.send("content_block_stop", { index });
  }

  finish(reason: FinishReason, native: string, usage: Usage): void {
    const isFiner = reason !== "tool-calls" && FINER_REASONS.includes(native);
    const delta = { stop_reason: reason === "other" || isFiner ? native : REASONS[reason], stop_sequence: null };
    this.send("message_delta", { delta, usage: countsOf(usage) });
    this.send("message_stop", {});
  }

  fail(error: FatalError): void {
    const code = errorCode(error);
    const isThrottled = "status" in error && error.status === 429;
    const type = ERROR_TYPE.test(code) ? code : isThrottled ? "rate_limit_error" : "api_error";
    this.send("error", { error: { type, message: error.message } });
  }

  private send(type: string, fields: object): void {
    this.outbox.writeText(sse({ type, ...fields }, type));
  }
}
