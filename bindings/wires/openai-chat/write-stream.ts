import { Encoder, errorCode, FRAGMENT, type Origin, sse, templateOf } from "../../codec/stream-writer.js";
import type { FrameTemplate } from "../../engines/engine.js";
import { type Block, madeUpId } from "../../gateway/blocks.js";
import type { FinishReason, Usage } from "../../model/final.js";
import type { FatalError } from "../../model/stream-error.js";
import { reasoningDetails } from "./reasoning-details.js";

const FIELDS = { text: "content", refusal: "refusal", reasoning: "reasoning_content" };
const REASONS = { stop: "stop", length: "length", "tool-calls": "tool_calls", "content-filter": "content_filter" };

export class ChatEncoder extends Encoder {
  private envelope = {};
  /** The index of the latest call. */
  private index = -1;

  start({ responseId, messageId, model }: Origin): void {
    const id = responseId || messageId || madeUpId("chatcmpl-");
    this.envelope = { id, object: "chat.completion.chunk", created: Math.floor(Date.now() / 1000), model };
    this.outbox.writeText(this.chunk({ role: "assistant", content: "" }));
  }

  open(block: Block): FrameTemplate {
    if (block.kind !== "call") return templateOf(this.chunk({ [FIELDS[block.kind]]: FRAGMENT }));
    const { id, name } = block;
    this.index++;
    this.outbox.writeText(this.callChunk({ id, type: "function", function: { name, arguments: "" } }));
    return templateOf(this.callChunk({ function: { arguments: FRAGMENT } }));
  }

  close(block: Block): void {
    if (block.kind === "call") {
      if (block.extras) this.outbox.writeText(this.callChunk(block.extras));
    } else if (block.whole) {
      // The words have gone out already, so only what seals them follows.
      const seals = reasoningDetails(block.whole).filter((detail) => detail.data || detail.signature);
      this.outbox.writeText(this.chunk({ reasoning_details: seals.map(({ text: _, ...seal }) => seal) }));
    }
  }

  finish(reason: FinishReason, native: string, usage: Usage): void {
    const counts = {
      prompt_tokens: usage.inputTokens,
      completion_tokens: usage.outputTokens,
      total_tokens: usage.inputTokens + usage.outputTokens,
      prompt_tokens_details: { cached_tokens: usage.cachedInputTokens, cache_write_tokens: usage.cacheWriteTokens },
      completion_tokens_details: { reasoning_tokens: usage.reasoningTokens },
    };
    this.outbox.writeText(this.chunk({}, reason === "other" ? native : REASONS[reason]));
    this.outbox.writeText(`${sse({ ...this.envelope, choices: [], usage: counts })}data: [DONE]\n\n`);
  }

  fail(error: FatalError): void {
    this.outbox.writeText(sse({ error: { message: error.message, type: "server_error", code: errorCode(error) } }));
  }

  private chunk(delta: object, reason: string | null = null): string {
    return sse({ ...this.envelope, choices: [{ index: 0, delta, finish_reason: reason }] });
  }

  private callChunk(fields: object): string {
    return this.chunk({ tool_calls: [{ index: this.index, ...fields }] });
  }
}
