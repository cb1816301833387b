import type { Source } from "../types/options.js";

type Read = { done?: boolean; value?: unknown };

/** Any source, read one chunk at a time and never ahead. */
export interface Chunks {
  next(): Promise<Read>;
  /** Ends a pending `next` too. */
  cancel(reason?: unknown): void;
  /** The stream is complete, and the rest of the source is of no interest. */
  dismiss(): void;
}

/** How long a body may go on after its end signal before it is cancelled. */
const LINGER_MS = 200;
const LINGER_READS = 4;

const ignore = (): void => {};

class ReaderChunks implements Chunks {
  constructor(private readonly reader: ReadableStreamDefaultReader<unknown>) {}

  next(): Promise<Read> {
    return this.reader.read();
  }

  cancel(reason?: unknown): void {
    this.reader.cancel(reason).catch(ignore);
  }

  /** Cancelling a response just short of its end would close a connection that could be reused. */
  dismiss(): void {
    const timer = setTimeout(() => this.cancel(), LINGER_MS);
    this.linger()
      .catch(ignore)
      .then(() => clearTimeout(timer));
  }

  private async linger(): Promise<void> {
    for (let reads = 0; reads < LINGER_READS; reads++) if ((await this.next()).done) return;
    this.cancel();
  }
}

class IteratorChunks implements Chunks {
  private readonly iterator: AsyncIterator<unknown>;
  private wake: (read: Read) => void = ignore;

  constructor(private readonly source: AsyncIterable<unknown> & { controller?: AbortController }) {
    this.iterator = source[Symbol.asyncIterator]();
  }

  next(): Promise<Read> {
    return new Promise((resolve, reject) => {
      this.wake = resolve;
      Promise.resolve(this.iterator.next()).then(resolve, reject);
    });
  }

  cancel(): void {
    this.wake({ done: true });
    // A generator holds `return` back until its pending read ends. Vendor SDKs offer a way past that.
    this.source.controller?.abort?.();
    this.dismiss();
  }

  dismiss(): void {
    new Promise((resolve) => resolve(this.iterator.return?.())).catch(ignore);
  }
}

function once(value: Uint8Array | string): Chunks {
  const reads: Read[] = [{ value }];
  return { next: async () => reads.pop() ?? { done: true }, cancel: ignore, dismiss: ignore };
}

// Sources are told by what they offer, since a polyfill's or another realm's fails `instanceof`.
export function isResponse(source: Source): source is Response {
  return typeof source === "object" && source !== null && "body" in source && "status" in source;
}

export function openChunks(source: Source): Chunks {
  if (typeof source === "string" || ArrayBuffer.isView(source)) return once(source);
  if (isResponse(source)) {
    if (source.bodyUsed) throw new TypeError("The response's body has already been read");
    return openChunks(source.body ?? "");
  }
  if (typeof source === "object" && source !== null) {
    if ("getReader" in source) return new ReaderChunks(source.getReader());
    if (Symbol.asyncIterator in source) return new IteratorChunks(source);
  }
  const hint = (source as unknown) instanceof Promise ? ", not a promise: await it first" : "";
  throw new TypeError(`The source must be a Response, a ReadableStream, bytes, a string or an async iterable${hint}`);
}
