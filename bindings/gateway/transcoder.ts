import { StreamDecoder } from "../decoder/decoder.js";
import { openDefaultEngine } from "../engines/wasm/engine.js";
import type { Completion } from "../model/completion.js";
import type { DecodeOptions } from "../model/options.js";
import { AnthropicEncoder } from "../wires/anthropic/write-stream.js";
import { ChatEncoder } from "../wires/openai-chat/write-stream.js";
import { ResponsesEncoder } from "../wires/openai-responses/write-stream.js";
import { Outbox } from "./outbox.js";
import { Sequencer } from "./sequencer.js";

const ENCODERS = { "openai-chat": ChatEncoder, "openai-responses": ResponsesEncoder, anthropic: AnthropicEncoder };

export interface TranscodeOptions extends DecodeOptions {
  to: keyof typeof ENCODERS;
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

export class StreamTranscoder implements Transcoder {
  readonly outbox = new Outbox();
  readonly decoder: StreamDecoder;

  constructor(options: TranscodeOptions) {
    const { to } = options;
    if (!Object.hasOwn(ENCODERS, to)) {
      throw new TypeError(`to must be one of ${Object.keys(ENCODERS).join(", ")}, got ${JSON.stringify(to)}`);
    }
    if (options.content === false) {
      throw new TypeError("Transcoding cannot take content: false, since it must check each call that it sends");
    }
    const sequencer = new Sequencer(new ENCODERS[to](this.outbox), to);
    this.decoder = new StreamDecoder(openDefaultEngine, { ...options, events: true }, sequencer);
    sequencer.message = this.decoder.message;
  }

  push(chunk: Uint8Array): Uint8Array {
    this.decoder.push(chunk);
    return this.outbox.take();
  }

  end(): Uint8Array {
    this.decoder.end();
    return this.outbox.take();
  }

  completion(): Completion {
    return this.decoder.completion();
  }

  [Symbol.dispose](): void {
    this.decoder.cancel();
  }
}

export function createTranscoder(options: TranscodeOptions): Transcoder {
  return new StreamTranscoder(options);
}
