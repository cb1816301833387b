import type { OpenEngine } from "../engines/engine.js";
import { type Completion, IncompleteStreamError } from "../model/completion.js";
import type { StreamItem } from "../model/items.js";
import type { Source } from "../model/options.js";
import type { Read } from "./chunks.js";
import { Pump, type StreamOptions } from "./pump.js";

type Result = IteratorResult<StreamItem>;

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
  private reading: Promise<Result> | undefined;

  private readonly onRead = (read: Read): Result | Promise<Result> => {
    const items = this.pump.take(read);
    // A chunk with no item is rare, so only then is there a further promise between the read and the caller.
    return items.length > 0 ? this.start(items) : this.pump.advance().then((later) => this.start(later));
  };
  private readonly onFailure = (thrown: unknown): Result => this.start(this.pump.fail(thrown));

  constructor(openEngine: OpenEngine, source: Source, options: StreamOptions) {
    this.pump = new Pump(openEngine, source, { ...options, events: true });
    this.signal = options.signal;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<Result> {
    if (this.reading) return this.reading.then(() => this.next());
    if (this.position < this.items.length || this.pump.ended) return Promise.resolve(this.shift());
    this.reading = this.pump.read().then(this.onRead, this.onFailure);
    return this.reading;
  }

  async return(): Promise<Result> {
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

  private start(items: StreamItem[]): Result {
    this.reading = undefined;
    this.position = 0;
    this.items = items;
    return this.shift();
  }

  private shift(): Result {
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
