import { StreamDecoder } from "../decoder/decoder.js";
import { openDefaultEngine } from "../engines/wasm/engine.js";
import type { Completion } from "../model/completion.js";
import type { DecodeOptions } from "../model/options.js";

const NO_BYTES = new Uint8Array(0);

/** Has the form of a transcoder, but returns each chunk as it came. */
export class Meter implements Disposable {
  private readonly decoder: StreamDecoder;

  constructor(options: DecodeOptions) {
    this.decoder = new StreamDecoder(openDefaultEngine, { ...options, events: false });
  }

  get hasEnded(): boolean {
    return this.decoder.status !== "streaming";
  }

  push(chunk: Uint8Array): Uint8Array {
    this.decoder.push(chunk);
    return chunk;
  }

  end(): Uint8Array {
    this.decoder.end();
    return NO_BYTES;
  }

  sourceFailed(reason: unknown): Uint8Array {
    this.decoder.sourceFailed(reason);
    return NO_BYTES;
  }

  completion(): Completion {
    return this.decoder.completion();
  }

  [Symbol.dispose](): void {
    this.decoder.cancel();
  }
}
