import type { OpenEngine } from "../engines/engine.js";
import { type Completion, IncompleteStreamError } from "../model/completion.js";
import type { StreamItem } from "../model/items.js";
import type { Source } from "../model/options.js";
import { Pump, type StreamOptions } from "./pump.js";

export interface AssistantStream extends AsyncIterable<StreamItem> {
  /** Ends the iteration without an error item, and cancels the source. */
  cancel(): void;
  /** A snapshot, at any time. */
  completion(): Completion;
}

// Not a generator, which would queue `return` behind a pending read and cost several promises for each item.
export class ItemStream implements AssistantStream, AsyncIterableIterator<StreamItem> {
  private readonly pump: Pump;
  private readonly signal: AbortSignal | undefined;
  private items: StreamItem[] = [];
  private position = 0;
  private cancelled = false;
  /** The read under way, which a second `next` must wait for. */
  private reading: Promise<IteratorResult<StreamItem>> | undefined;

  constructor(openEngine: OpenEngine, source: Source, options: StreamOptions) {
    this.pump = new Pump(openEngine, source, { ...options, events: true });
    this.signal = options.signal;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<IteratorResult<StreamItem>> {
    if (this.reading) return this.reading.then(() => this.next());
    if (this.position < this.items.length || this.pump.ended) return Promise.resolve(this.shift());
    this.reading = this.pump.advance().then((items) => {
      this.reading = undefined;
      this.position = 0;
      this.items = items;
      return this.shift();
    });
    return this.reading;
  }

  async return(): Promise<IteratorResult<StreamItem>> {
    this.cancel();
    return this.shift();
  }

  cancel(): void {
    this.cancelled = true;
    this.pump.cancel();
  }

  completion(): Completion {
    return this.pump.decoder.completion();
  }

  private shift(): IteratorResult<StreamItem> {
    const value = this.cancelled || this.signal?.aborted ? undefined : this.items[this.position++];
    return value ? { done: false, value } : { done: true, value: undefined };
  }
}

export async function foldSource(openEngine: OpenEngine, source: Source, options: StreamOptions): Promise<Completion> {
  const pump = new Pump(openEngine, source, { ...options, events: false });
  // With no items to return, this reads to the end.
  await pump.advance();
  const completion = pump.decoder.completion();
  if (completion.status !== "complete") throw new IncompleteStreamError(completion);
  return completion;
}
