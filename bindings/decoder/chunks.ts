export type Read = { done?: boolean; value?: unknown };

/** Any source, read one chunk at a time and never ahead. */
export interface Chunks {
  next(): Promise<Read>;
  /** Closes the source at once, and ends a pending `next`. */
  cancel(reason?: unknown): void;
  /** Closes the source after a complete message, giving it a moment to end by itself where that is possible. */
  finish(): void;
}

/** How long a body may stay open after its message has ended. Closing it sooner would cost a reusable connection. */
export const GRACE_MS = 200;
const GRACE_READS = 4;

export const ignore = (): void => {};

/** Discards the rest of a source, and cancels it unless it ends within the grace period. */
export function drainOrCancel(chunks: Chunks): void {
  const timer = setTimeout(() => chunks.cancel(), GRACE_MS);
  const drain = async (): Promise<void> => {
    for (let reads = 0; reads < GRACE_READS; reads++) if ((await chunks.next()).done) return;
    chunks.cancel();
  };
  drain()
    .catch(ignore)
    .then(() => clearTimeout(timer));
}

/** Runs the caller's cleanup code, whose failure must not replace the stream's result. */
function quietly(cleanup: () => unknown): void {
  new Promise((resolve) => resolve(cleanup())).catch(ignore);
}

export class ReaderChunks implements Chunks {
  constructor(private readonly reader: ReadableStreamDefaultReader<unknown>) {}

  next(): Promise<Read> {
    return this.reader.read();
  }

  cancel(reason?: unknown): void {
    quietly(() => this.reader.cancel(reason));
  }

  finish(): void {
    drainOrCancel(this);
  }
}

export class IteratorChunks implements Chunks {
  private resolvePending: (read: Read) => void = ignore;

  /** A generator queues `return` behind a pending read. `abort` ends that read, for a source that has a way to. */
  constructor(
    private readonly iterator: AsyncIterator<unknown>,
    private readonly abort?: () => unknown,
  ) {}

  next(): Promise<Read> {
    return new Promise((resolve, reject) => {
      this.resolvePending = resolve;
      Promise.resolve(this.iterator.next()).then(resolve, reject);
    });
  }

  cancel(): void {
    this.resolvePending({ done: true });
    if (this.abort) quietly(this.abort);
    quietly(() => this.iterator.return?.());
  }

  /** Without `abort`, one more read might never end, and the generator's `finally` would never run. */
  finish(): void {
    if (this.abort) drainOrCancel(this);
    else this.cancel();
  }
}
