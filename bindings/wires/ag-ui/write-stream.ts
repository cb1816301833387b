// The AG-UI protocol, version 1.0. One answer is one run.
import type { Block, Ending, Origin } from "../../codec/answer/answer.js";
import type { ClientError } from "../../codec/answer/client-error.js";
import { madeUpId } from "../../codec/answer/made-up-id.js";
import { FRAGMENT, type FrameTemplate, StreamWriter, sse, templateOf } from "../../codec/answer/stream-writer.js";

export class AgUiStreamWriter extends StreamWriter {
  private run = {};
  private model = "";
  /** The id of the open text or reasoning. The client appends to an id that it knows, so each is new. */
  private messageId = "";
  /** The assistant message that calls belong to: the latest text, or one of their own. */
  private parentMessageId = "";

  start({ model }: Origin): void {
    const { threadId, runId } = this.options;
    this.model = model;
    this.run = { threadId: threadId ?? madeUpId("thread_"), runId: runId ?? madeUpId("run_") };
    this.send("RUN_STARTED", this.run);
  }

  open(block: Block): FrameTemplate {
    const messageId = madeUpId("msg_");
    this.messageId = messageId;
    switch (block.kind) {
      case "text":
      case "refusal":
        this.parentMessageId = messageId;
        this.send("TEXT_MESSAGE_START", { messageId, role: "assistant" });
        return templateOf(sse({ type: "TEXT_MESSAGE_CONTENT", messageId, delta: FRAGMENT }));
      case "reasoning":
        this.send("REASONING_START", { messageId });
        this.send("REASONING_MESSAGE_START", { messageId, role: "reasoning" });
        return templateOf(sse({ type: "REASONING_MESSAGE_CONTENT", messageId, delta: FRAGMENT }));
      case "call": {
        this.parentMessageId ||= messageId;
        const { id: toolCallId, name: toolCallName } = block;
        this.send("TOOL_CALL_START", { toolCallId, toolCallName, parentMessageId: this.parentMessageId });
        return templateOf(sse({ type: "TOOL_CALL_ARGS", toolCallId, delta: FRAGMENT }));
      }
    }
  }

  close(block: Block): void {
    const { messageId } = this;
    switch (block.kind) {
      case "text":
      case "refusal":
        this.send("TEXT_MESSAGE_END", { messageId });
        break;
      case "reasoning":
        this.send("REASONING_MESSAGE_END", { messageId });
        this.send("REASONING_END", { messageId });
        break;
      case "call":
        this.send("TOOL_CALL_END", { toolCallId: block.id });
        break;
      default:
        block satisfies never;
    }
  }

  finish({ usage: counts, cutCall }: Ending): void {
    const { inputTokens, outputTokens, totalTokens, reasoningTokens, cachedInputTokens, cacheWriteTokens } = counts;
    const tokens = { inputTokens, outputTokens, totalTokens, reasoningTokens, cachedInputTokens };
    const usage = [{ model: this.model || undefined, ...tokens, cacheWriteInputTokens: cacheWriteTokens }];
    // The protocol has no finish reason and no failed call, so only an error can say that a call is missing.
    if (cutCall) this.send("RUN_ERROR", { message: cutCall, code: "unfinished_tool_call", usage });
    else this.send("RUN_FINISHED", { ...this.run, usage });
  }

  fail({ message, code }: ClientError): void {
    this.send("RUN_ERROR", { message, code });
  }

  private send(type: string, fields: object): void {
    this.output.writeText(sse({ type, ...fields }));
  }
}
