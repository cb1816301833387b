import type { Block, Ending, Origin } from "../../codec/answer/answer.js";
import type { ClientError } from "../../codec/answer/client-error.js";
import { FRAGMENT, type FrameTemplate, StreamWriter, sse, templateOf } from "../../codec/answer/stream-writer.js";
import { count, list, object } from "../../codec/fields.js";
import { usageOf } from "../../model/final.js";
import type { JsonObject } from "../../util/json.js";
import { anthropicErrorWriter } from "./write-error.js";
import { messageFields, redactedBlock, signatureOf, stopFields, usageFields } from "./write-response.js";

function formsOf(block: Block): { start: JsonObject; delta: object } {
  switch (block.kind) {
    case "text":
    case "refusal":
      return { start: { type: "text", text: "" }, delta: { type: "text_delta", text: FRAGMENT } };
    case "reasoning":
      return {
        start: redactedBlock(block) ?? { type: "thinking", thinking: "", signature: "" },
        delta: { type: "thinking_delta", thinking: FRAGMENT },
      };
    case "call":
      return {
        start: { type: "tool_use", id: block.id, name: block.name, input: {} },
        delta: { type: "input_json_delta", partial_json: FRAGMENT },
      };
  }
}

export class AnthropicStreamWriter extends StreamWriter {
  /** The index of the latest block. */
  private index = -1;
  /** The start of the block that followed frames left open. */
  private followed: JsonObject | undefined;

  start(origin: Origin): void {
    const usage = usageFields(origin.usage ?? usageOf({}));
    const message = Object.assign(messageFields(origin), {
      content: [],
      stop_reason: null,
      stop_sequence: null,
      usage,
    });
    this.send({ type: "message_start", message });
  }

  open(block: Block): FrameTemplate {
    const { start, delta } = formsOf(block);
    if (this.followed?.type !== start.type) {
      this.closeFollowed();
      this.send({ type: "content_block_start", index: ++this.index, content_block: start });
    }
    this.followed = undefined;
    return templateOf(sse({ type: "content_block_delta", index: this.index, delta }, "content_block_delta"));
  }

  close(block: Block): void {
    const { index } = this;
    const signature = block.kind === "reasoning" && signatureOf(block);
    if (signature) this.send({ type: "content_block_delta", index, delta: { type: "signature_delta", signature } });
    this.send({ type: "content_block_stop", index });
  }

  finish(ending: Ending): void {
    this.closeFollowed();
    this.send({ type: "message_delta", delta: stopFields(ending), usage: usageFields(ending.usage) });
    this.send({ type: "message_stop" });
  }

  fail(error: ClientError): void {
    this.output.writeText(sse(anthropicErrorWriter.body(error), "error"));
  }

  override keepAlive(): void {
    this.send({ type: "ping" });
  }

  override follow({ type, index, content_block, message }: JsonObject): boolean {
    if (type === "message_start") this.index = list(object(message).content).length - 1;
    else if (type === "content_block_start") [this.index, this.followed] = [count(index), object(content_block)];
    else if (type === "content_block_stop") this.followed = undefined;
    return true;
  }

  private closeFollowed(): void {
    if (this.followed) this.send({ type: "content_block_stop", index: this.index });
  }

  private send<Event extends { type: string }>(event: Event): void {
    this.output.writeText(sse(event, event.type));
  }
}
