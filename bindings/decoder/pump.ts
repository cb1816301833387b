import type { OpenEngine } from "../engines/engine.js";
import type { StreamItem } from "../model/items.js";
import type { DecodeOptions, Source } from "../model/options.js";
import type { Chunks, Read } from "./chunks.js";
import { StreamDecoder } from "./decoder.js";
import type { DecoderOptions } from "./read-options.js";
import { isResponse, openChunks } from "./source.js";

export interface StreamOptions extends DecodeOptions {
  /** Aborting cancels the stream and its source. */
  signal?: AbortSignal;
}

/** Joins a source to a decoder, and closes the source however the stream ends. */
export class Pump {
  decoder: StreamDecoder;
  private readonly chunks: Chunks;
  private readonly options: DecoderOptions & StreamOptions;
  private readonly onAbort: () => void;
  private started = false;

  constructor(
    private readonly openEngine: OpenEngine,
    source: Source,
    options: DecoderOptions & StreamOptions,
  ) {
    this.options = isResponse(source) ? { ...options, response: source } : options;
    this.decoder = new StreamDecoder(openEngine, this.options);
    try {
      this.chunks = openChunks(source);
    } catch (error) {
      this.decoder.cancel();
      throw error;
    }
    const { signal } = options;
    this.onAbort = () => this.cancel(signal?.reason);
    if (signal?.aborted) this.onAbort();
    else signal?.addEventListener("abort", this.onAbort);
  }

  get ended(): boolean {
    return this.decoder.status !== "streaming";
  }

  /** The source's next read, for `take` or, if it rejects, `fail`. */
  read(): Promise<Read> {
    return this.chunks.next();
  }

  /** The items of one read. */
  take(read: Read): StreamItem[] {
    if (this.ended) return [];
    const { done } = read;
    const items = done ? this.decoder.end() : this.push(read.value);
    if (!this.ended) return items;
    this.removeAbortListener();
    if (done) return items;
    if (this.decoder.status === "complete") this.chunks.finish();
    else this.chunks.cancel();
    return items;
  }

  fail(thrown: unknown): StreamItem[] {
    if (this.ended) return [];
    const items = this.decoder.sourceFailed(thrown);
    this.removeAbortListener();
    // An SDK that throws on an error event may leave its request open.
    this.chunks.cancel();
    return items;
  }

  /** Reads until there are items to return or the stream has ended. */
  async advance(): Promise<StreamItem[]> {
    while (!this.ended) {
      let read: Read;
      try {
        read = await this.chunks.next();
      } catch (thrown) {
        return this.fail(thrown);
      }
      const items = this.take(read);
      if (items.length > 0) return items;
    }
    return [];
  }

  cancel(reason?: unknown): void {
    if (this.ended) return;
    this.decoder.cancel();
    this.removeAbortListener();
    this.chunks.cancel(reason);
  }

  private push(chunk: unknown): StreamItem[] {
    const isFirst = !this.started;
    this.started = true;
    if (ArrayBuffer.isView(chunk) || typeof chunk === "string") return this.decoder.push(chunk as Uint8Array | string);
    if (isFirst && !this.options.engine) {
      // These events are already parsed, so the Wasm engine would not be faster.
      this.decoder.cancel();
      this.decoder = new StreamDecoder(this.openEngine, { ...this.options, engine: "ts" });
    }
    return this.decoder.pushEvent(chunk);
  }

  private removeAbortListener(): void {
    this.options.signal?.removeEventListener("abort", this.onAbort);
  }
}
