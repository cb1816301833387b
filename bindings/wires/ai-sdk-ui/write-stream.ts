// The AI SDK's UI message stream, version 1, which `useChat` reads.
import type { Block, CallBlock, Ending, Origin } from "../../codec/answer/answer.js";
import type { ClientError } from "../../codec/answer/client-error.js";
import { onOneLine, withJsonMember } from "../../codec/answer/json-text.js";
import { FRAGMENT, type FrameTemplate, StreamWriter, sse, templateOf } from "../../codec/answer/stream-writer.js";

const PART_TYPES = { text: "text", refusal: "text", reasoning: "reasoning" };
const DONE = "data: [DONE]\n\n";

export class AiSdkUiStreamWriter extends StreamWriter {
  private model = "";
  /** The number of the latest text or reasoning part, which serves as its id. */
  private part = -1;

  /** No `messageId` is sent: after a tool's result the page continues its last message, and a new id would copy it. */
  start({ model }: Origin): void {
    this.model = model;
    this.send({ type: "start" });
    this.send({ type: "start-step" });
  }

  open(block: Block): FrameTemplate | undefined {
    if (block.kind === "call") return this.openCall(block);
    const [type, id] = [PART_TYPES[block.kind], `${++this.part}`];
    this.send({ type: `${type}-start`, id });
    return templateOf(sse({ type: `${type}-delta`, id, delta: FRAGMENT }));
  }

  close(block: Block): void {
    if (block.kind !== "call") {
      this.send({ type: `${PART_TYPES[block.kind]}-end`, id: `${this.part}` });
      return;
    }
    const input = block.customInput === undefined ? onOneLine(block.text) : JSON.stringify(block.customInput);
    const fields = { type: "tool-input-available", toolCallId: block.id, toolName: block.name };
    this.output.writeText(`data: ${withJsonMember(fields, "input", input)}\n\n`);
  }

  /** A part without an end would show as streaming for good. */
  override abandon(block: Block): void {
    if (block.kind !== "call") {
      this.close(block);
      return;
    }
    const { id: toolCallId, name: toolName, text: input } = block;
    this.send({ type: "tool-input-error", toolCallId, toolName, input, errorText: "The call was not finished" });
  }

  finish({ reason, usage }: Ending): void {
    this.send({ type: "finish-step" });
    this.send({ type: "finish", finishReason: reason, messageMetadata: { model: this.model || undefined, usage } });
    this.output.writeText(DONE);
  }

  fail({ message }: ClientError): void {
    this.output.writeText(sse({ type: "error", errorText: message }) + DONE);
  }

  private openCall({ id: toolCallId, name: toolName, customInput }: CallBlock): FrameTemplate | undefined {
    const isCustom = customInput !== undefined;
    this.send({ type: "tool-input-start", toolCallId, toolName, inputEncoding: isCustom ? "text" : undefined });
    return isCustom ? undefined : templateOf(sse({ type: "tool-input-delta", toolCallId, inputTextDelta: FRAGMENT }));
  }

  private send(event: object): void {
    this.output.writeText(sse(event));
  }
}
