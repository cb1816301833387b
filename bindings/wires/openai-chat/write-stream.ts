import { type Block, type CallBlock, type Ending, type Origin, statedOrigin } from "../../codec/answer/answer.js";
import type { ClientError } from "../../codec/answer/client-error.js";
import { openaiErrorWriter } from "../../codec/answer/openai-error.js";
import { FRAGMENT, type FrameTemplate, StreamWriter, sse, templateOf } from "../../codec/answer/stream-writer.js";
import { count, list, object, string } from "../../codec/fields.js";
import type { JsonObject } from "../../util/json.js";
import {
  callFields,
  completionFields,
  detailsOf,
  extraContent,
  finishReasonOf,
  functionCallFields,
  usageFields,
} from "./write-response.js";

const FIELDS = { text: "content", refusal: "refusal", reasoning: "reasoning_content" };

export class ChatStreamWriter extends StreamWriter {
  /** The members that every chunk repeats. */
  private shared: object | undefined;
  /** The index of the latest call. */
  private index = -1;
  /** The id of the latest call that followed frames began. */
  private followedId = "";

  start(origin: Origin): void {
    this.shared = completionFields(origin, "chat.completion.chunk");
    this.output.writeText(this.chunk({ role: "assistant", content: "" }));
  }

  open(block: Block): FrameTemplate | undefined {
    return block.kind === "call" ? this.openCall(block) : templateOf(this.chunk({ [FIELDS[block.kind]]: FRAGMENT }));
  }

  close(block: Block): void {
    if (block.kind === "call") {
      const extra = !this.options.functionCalls && extraContent(block);
      if (extra) this.output.writeText(this.callChunk(extra));
    } else if (block.kind === "reasoning") {
      // The text has gone out already, so only its signatures and encrypted data follow.
      const opaque = detailsOf(block).flatMap(({ text: _, ...rest }) => (rest.data || rest.signature ? rest : []));
      if (opaque.length > 0) this.output.writeText(this.chunk({ reasoning_details: opaque }));
    }
  }

  finish(ending: Ending): void {
    const { options, output, shared } = this;
    output.writeText(this.chunk({}, finishReasonOf(ending, options)));
    if (options.usageChunk !== false)
      output.writeText(sse({ ...shared, choices: [], usage: usageFields(ending.usage) }));
    output.writeText("data: [DONE]\n\n");
  }

  fail(error: ClientError): void {
    this.output.writeText(sse(openaiErrorWriter.body(error)));
  }

  override follow({ id, model, choices }: JsonObject): boolean {
    if (id) this.shared ??= completionFields(statedOrigin(model, id), "chat.completion.chunk");
    for (const { index, delta } of list(choices).map(object)) {
      if (index !== 0) continue;
      if (this.options.functionCalls && object(delta).function_call) this.index = 0;
      for (const call of list(object(delta).tool_calls).map(object)) {
        if (count(call.index) > this.index) [this.index, this.followedId] = [count(call.index), string(call.id)];
      }
    }
    return true;
  }

  private openCall(call: CallBlock): FrameTemplate | undefined {
    if (this.options.functionCalls) {
      if (++this.index > 0) return undefined;
      this.output.writeText(this.chunk(functionCallFields(call)));
      return templateOf(this.chunk({ function_call: { arguments: FRAGMENT } }));
    }
    if (call.id !== this.followedId) {
      this.index++;
      this.output.writeText(this.callChunk(callFields(call)));
    }
    if (call.customInput !== undefined) return undefined;
    return templateOf(this.callChunk({ function: { arguments: FRAGMENT } }));
  }

  private chunk(delta: object, reason: string | null = null): string {
    return sse({ ...this.shared, choices: [{ index: 0, delta, finish_reason: reason }] });
  }

  private callChunk(fields: object): string {
    return this.chunk({ tool_calls: [{ index: this.index, ...fields }] });
  }
}
