import { type Block, type Ending, type Origin, statedOrigin } from "../../codec/answer/answer.js";
import type { ClientError } from "../../codec/answer/client-error.js";
import { FRAGMENT, type FrameTemplate, StreamWriter, sse, templateOf } from "../../codec/answer/stream-writer.js";
import type { JsonObject } from "../../util/json.js";
import { geminiErrorWriter } from "./write-error.js";
import { EMPTY_PART, partJson, responseFields, responseJson, signatureOf } from "./write-response.js";

export class GeminiStreamWriter extends StreamWriter {
  override readonly streamsCalls = false;
  /** The members that every chunk repeats. */
  private shared: object = { modelVersion: this.options.model ?? "" };
  /** Calls that go out together. The SDK's history has a turn for each chunk, and parallel calls must be in one turn. */
  private calls: string[] = [];

  start(origin: Origin): void {
    this.shared = responseFields(origin);
  }

  open(block: Block): FrameTemplate | undefined {
    if (block.kind === "call") return undefined;
    this.writeCalls();
    return templateOf(this.chunk(partJson(block, FRAGMENT)));
  }

  close(block: Block): void {
    const signature = signatureOf(block);
    if (block.kind === "call") this.calls.push(partJson(block, block.text, signature));
    else if (signature) this.output.writeText(this.chunk(partJson(block, "", signature)));
  }

  finish(ending: Ending): void {
    this.output.writeText(this.chunk(this.calls.join(",") || EMPTY_PART, ending));
  }

  fail(error: ClientError): void {
    this.writeCalls();
    this.output.writeText(sse(geminiErrorWriter.body(error)));
  }

  /** An SSE comment breaks Gemini CLI and LangChain. */
  override keepAlive(): void {
    this.output.writeText(this.chunk(EMPTY_PART));
  }

  override follow({ modelVersion, responseId }: JsonObject): boolean {
    if (responseId) this.shared = responseFields(statedOrigin(modelVersion, responseId));
    return true;
  }

  private writeCalls(): void {
    if (this.calls.length > 0) this.output.writeText(this.chunk(this.calls.join(",")));
    this.calls = [];
  }

  private chunk(parts: string, ending?: Ending): string {
    return `data: ${responseJson(this.shared, parts, ending)}\n\n`;
  }
}
