import type { Block, Ending, Origin } from "../../codec/answer/answer.js";
import type { ClientError } from "../../codec/answer/client-error.js";
import { FRAGMENT, type FrameTemplate, StreamWriter, sse, templateOf } from "../../codec/answer/stream-writer.js";
import { geminiErrorWriter } from "./write-error.js";
import { EMPTY_PART, partJson, responseFields, responseJson, signatureOf } from "./write-response.js";

export class GeminiStreamWriter extends StreamWriter {
  override readonly streamsCalls = false;
  /** The members that every chunk repeats. */
  private shared = {};

  start(origin: Origin): void {
    this.shared = responseFields(origin);
  }

  open(block: Block): FrameTemplate | undefined {
    return block.kind === "call" ? undefined : templateOf(this.chunk(partJson(block, FRAGMENT)));
  }

  close(block: Block): void {
    const signature = signatureOf(block);
    if (block.kind === "call") this.output.writeText(this.chunk(partJson(block, block.text, signature)));
    else if (signature) this.output.writeText(this.chunk(partJson(block, "", signature)));
  }

  abandon(): void {}

  finish(ending: Ending): void {
    this.output.writeText(this.chunk(EMPTY_PART, ending));
  }

  fail(error: ClientError): void {
    this.output.writeText(sse(geminiErrorWriter.body(error)));
  }

  /** An SSE comment breaks Gemini CLI and LangChain. */
  override keepAlive(): void {
    this.output.writeText(this.chunk(EMPTY_PART));
  }

  private chunk(parts: string, ending?: Ending): string {
    return `data: ${responseJson(this.shared, parts, ending)}\n\n`;
  }
}
