import { DataFrame } from "./frame.js";

/** A bounded FIFO of frames. Leaving a `for await` loop leaves it open, and the next loop carries on. */
export interface Lane extends AsyncIterable<DataFrame> {
  /** The frame takes its place at once. The promise resolves when there is room for it, or on a flush or close. */
  send(frame: DataFrame): Promise<void>;
  /** Drops the frames sent so far, waiting ones included, unless they survive a flush. */
  interrupt(): void;
  /** Readers get what was sent and then end. Later frames are dropped. */
  close(): void;
  readonly closed: boolean;
}

interface SendOptions {
  /** Runs when a reader takes the frame, after which no interrupt can drop it. */
  onRead?: () => void;
  /** Keeps a frame whose kind an interrupt would drop. */
  survivesFlush?: true;
}

interface Entry extends SendOptions {
  frame: DataFrame;
  /** Releases the sender. */
  admit(): void;
}

interface WaitingRead {
  iterator: object;
  resolve(result: IteratorResult<DataFrame>): void;
}

const DEFAULT_CAPACITY = 64;
const DONE = { done: true, value: undefined } as const;

export class FrameLane implements Lane {
  closed = false;
  /** Those from `head` on are unread, and the first `capacity` of them have been admitted. */
  private entries: Entry[] = [];
  private head = 0;
  /** Empty unless every frame has been read. */
  private reads: WaitingRead[] = [];

  constructor(private readonly capacity = DEFAULT_CAPACITY) {}

  send(frame: DataFrame, options?: SendOptions): Promise<void> {
    if (this.closed) return Promise.resolve();
    return new Promise((admit) => {
      if (this.entries.push({ ...options, frame, admit }) - this.head <= this.capacity) admit();
      this.reads.shift()?.resolve(this.take());
    });
  }

  interrupt(): void {
    const unread = this.entries.slice(this.head);
    this.entries = [];
    this.head = 0;
    for (const entry of unread) {
      const survives = entry.survivesFlush ?? DataFrame.survivesFlush(entry.frame);
      const mustWait = survives && this.entries.push(entry) > this.capacity;
      if (!mustWait) entry.admit();
    }
  }

  close(): void {
    this.closed = true;
    for (const entry of this.entries) entry.admit();
    for (const read of this.reads.splice(0)) read.resolve(DONE);
  }

  [Symbol.asyncIterator](): AsyncIterator<DataFrame> {
    const iterator: AsyncIterator<DataFrame> = {
      next: () =>
        new Promise((resolve) => {
          if (this.head < this.entries.length) resolve(this.take());
          else if (this.closed) resolve(DONE);
          else this.reads.push({ iterator, resolve });
        }),
      // A read that is left waiting after its loop has ended would take the next frame, and lose it.
      return: async () => {
        for (const read of this.reads) if (read.iterator === iterator) read.resolve(DONE);
        this.reads = this.reads.filter((read) => read.iterator !== iterator);
        return DONE;
      },
    };
    return iterator;
  }

  private take(): IteratorResult<DataFrame> {
    const { frame, onRead } = this.entries[this.head++] as Entry;
    this.entries[this.head + this.capacity - 1]?.admit();
    // Dropping read entries in batches keeps a read cheap however long the backlog is.
    if (this.head * 2 >= this.entries.length) {
      this.entries = this.entries.slice(this.head);
      this.head = 0;
    }
    onRead?.();
    return { done: false, value: frame };
  }
}

/** `capacity` is how many unread frames the lane holds before `send` waits. Default 64. */
export function createLane({ capacity = DEFAULT_CAPACITY }: { capacity?: number } = {}): Lane {
  if (!(capacity >= 1)) throw new RangeError(`capacity must be at least 1, got ${capacity}`);
  const lane = new FrameLane(Math.floor(capacity));
  return {
    send: (frame) => lane.send(frame),
    interrupt: () => lane.interrupt(),
    close: () => lane.close(),
    get closed() {
      return lane.closed;
    },
    [Symbol.asyncIterator]: () => lane[Symbol.asyncIterator](),
  };
}
