import { OutputBuffer } from "../codec/answer/output-buffer.js";
import type { StreamWriter, WriterOptions } from "../codec/answer/stream-writer.js";
import type { ClientFormat } from "../codec/client-format.js";
import { StreamDecoder } from "../decoder/decoder.js";
import { openDefaultEngine } from "../engines/wasm/engine.js";
import type { Completion } from "../model/completion.js";
import type { DecodeOptions } from "../model/options.js";
import type { ClientWire } from "../model/request.js";
import { AgUiStreamWriter } from "../wires/ag-ui/write-stream.js";
import { AiSdkUiStreamWriter } from "../wires/ai-sdk-ui/write-stream.js";
import { CLIENTS } from "../wires/clients.js";
import { Sequencer } from "./sequencer.js";

const UI_WRITERS = { "ai-sdk-ui": AiSdkUiStreamWriter, "ag-ui": AgUiStreamWriter };

export interface TranscodeOptions extends DecodeOptions, Pick<WriterOptions, "threadId" | "runId"> {
  /**
   * A client's wire, `ai-sdk-ui` for the AI SDK's `useChat`, which gets the model and the usage as the message's
   * metadata, or `ag-ui` for `@ag-ui/client`, which gets an error for any call that was cut.
   */
  to: ClientWire | keyof typeof UI_WRITERS;
}

/** Synchronous. Disposing of it cancels the stream. */
export interface Transcoder extends Disposable {
  /**
   * Returns the target's bytes for this chunk, which may be none. They are a view into this stream's own buffer, and
   * are never overwritten. Transferring that buffer detaches the views that were returned before.
   */
  push(chunk: Uint8Array): Uint8Array;
  /** The upstream's body has ended. */
  end(): Uint8Array;
  /** The upstream's message, with its own ids and signatures. A snapshot, at any time. */
  completion(): Completion;
}

function writerFor(to: TranscodeOptions["to"]): ClientFormat["StreamWriter"] {
  if (Object.hasOwn(CLIENTS, to)) return CLIENTS[to as ClientWire].StreamWriter;
  if (Object.hasOwn(UI_WRITERS, to)) return UI_WRITERS[to as keyof typeof UI_WRITERS];
  throw new TypeError(
    `to must be one of ${Object.keys({ ...CLIENTS, ...UI_WRITERS }).join(", ")}, got ${JSON.stringify(to)}`,
  );
}

/** Bytes go to the decoder, its items to the sequencer, and that one's blocks to the target's writer. */
export class StreamTranscoder implements Transcoder {
  /** Set once the last bytes have been returned, unless the stream was cancelled. */
  result: Completion | undefined;
  private readonly output = new OutputBuffer();
  private readonly writer: StreamWriter;
  private readonly sequencer: Sequencer;
  private readonly decoder: StreamDecoder;

  constructor(options: TranscodeOptions) {
    const { to, threadId, runId } = options;
    const Writer = writerFor(to);
    if (options.content === false) {
      throw new TypeError("Transcoding cannot take content: false, since it must check each call that it sends");
    }
    this.writer = new Writer(this.output, { threadId, runId });
    this.sequencer = new Sequencer(this.writer, to);
    this.decoder = new StreamDecoder(openDefaultEngine, { ...options, events: true }, this.sequencer);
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

  completion(): Completion {
    return this.decoder.completion();
  }

  [Symbol.dispose](): void {
    this.decoder.cancel();
  }

  private take(): Uint8Array {
    const { status } = this.decoder;
    if (status !== "streaming" && status !== "cancelled" && !this.result) {
      this.result = this.decoder.completion();
      const failure = this.sequencer.end(this.result);
      if (failure) this.writer.fail(failure);
    }
    return this.output.take();
  }
}

/** `transcode` without web streams. */
export function createTranscoder(options: TranscodeOptions): Transcoder {
  return new StreamTranscoder(options);
}
