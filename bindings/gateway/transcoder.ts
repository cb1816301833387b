import { OutputBuffer } from "../codec/answer/output-buffer.js";
import type { WriterOptions } from "../codec/answer/stream-writer.js";
import { StreamDecoder } from "../decoder/decoder.js";
import { openDefaultEngine } from "../engines/wasm/engine.js";
import type { Completion } from "../model/completion.js";
import type { DecodeOptions } from "../model/options.js";
import { AgUiStreamWriter } from "../wires/ag-ui/write-stream.js";
import { AiSdkUiStreamWriter } from "../wires/ai-sdk-ui/write-stream.js";
import { AnthropicStreamWriter } from "../wires/anthropic/write-stream.js";
import { GeminiStreamWriter } from "../wires/gemini/write-stream.js";
import { ChatStreamWriter } from "../wires/openai-chat/write-stream.js";
import { ResponsesStreamWriter } from "../wires/openai-responses/write-stream.js";
import type { ClientView } from "./client-view.js";
import type { Outcome } from "./outcome.js";
import { Sequencer } from "./sequencer.js";

const STREAM_WRITERS = {
  "openai-chat": ChatStreamWriter,
  "openai-responses": ResponsesStreamWriter,
  anthropic: AnthropicStreamWriter,
  gemini: GeminiStreamWriter,
  "ai-sdk-ui": AiSdkUiStreamWriter,
  "ag-ui": AgUiStreamWriter,
};

export interface TranscodeOptions extends DecodeOptions, Pick<WriterOptions, "threadId" | "runId"> {
  to: keyof typeof STREAM_WRITERS;
}

/** Synchronous. Disposing of it cancels the stream. */
export interface Transcoder extends Disposable {
  /** Returns the target's bytes for this chunk, which may be none. */
  push(chunk: Uint8Array): Uint8Array;
  /** The upstream's body has ended. */
  end(): Uint8Array;
  /** The upstream's message, with its own ids and signatures. A snapshot, at any time. */
  completion(): Completion;
}

/** Bytes go to the decoder, its items to the sequencer, and that one's blocks to the target's writer. */
export class StreamTranscoder implements Transcoder {
  /** Set once the last bytes have been returned, unless the stream was cancelled. */
  result: { completion: Completion; outcome: Outcome } | undefined;
  private readonly output = new OutputBuffer();
  private readonly sequencer: Sequencer;
  private readonly decoder: StreamDecoder;

  constructor(options: TranscodeOptions & WriterOptions, client?: ClientView) {
    const { to, threadId, runId, usageChunk } = options;
    if (!Object.hasOwn(STREAM_WRITERS, to)) {
      throw new TypeError(`to must be one of ${Object.keys(STREAM_WRITERS).join(", ")}, got ${JSON.stringify(to)}`);
    }
    if (options.content === false) {
      throw new TypeError("Transcoding cannot take content: false, since it must check each call that it sends");
    }
    this.sequencer = new Sequencer(new STREAM_WRITERS[to](this.output, { threadId, runId, usageChunk }), to, client);
    this.decoder = new StreamDecoder(openDefaultEngine, { ...options, events: true }, this.sequencer);
  }

  /** Whether anything but an error has been written. */
  get started(): boolean {
    return this.sequencer.started;
  }

  push(chunk: Uint8Array): Uint8Array {
    this.decoder.push(chunk);
    return this.take();
  }

  end(): Uint8Array {
    this.decoder.end();
    return this.take();
  }

  sourceFailed(reason: unknown): Uint8Array {
    this.decoder.sourceFailed(reason);
    return this.take();
  }

  keepAlive(): Uint8Array {
    // A snapshot makes the Wasm engine hand over the text that it has matched, which a keep-alive may have to restate.
    this.decoder.completion();
    this.sequencer.keepAlive();
    return this.output.take();
  }

  completion(): Completion {
    return this.decoder.completion();
  }

  [Symbol.dispose](): void {
    this.decoder.cancel();
  }

  private take(): Uint8Array {
    const { status } = this.decoder;
    if (status !== "streaming" && status !== "cancelled" && !this.result) {
      const completion = this.decoder.completion();
      this.result = { completion, outcome: this.sequencer.end(completion) };
    }
    return this.output.take();
  }
}

export function createTranscoder(options: TranscodeOptions): Transcoder {
  return new StreamTranscoder(options);
}
