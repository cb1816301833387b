import type { Turn } from "../model/turn.js";
import type { DataFrame } from "./frame.js";
import { type InterruptOptions, Scheduler, type StageOptions } from "./scheduler.js";

export interface Stage {
  /** Never waits for the reader of `frames`, who may be the caller. Frames sent after `close` are dropped. */
  send(frame: DataFrame): Promise<void>;
  readonly frames: AsyncIterable<DataFrame>;
  /** A running generation, and the inputs that came during it, join when it ends. */
  readonly history: Turn[];
  /** Flushes `frames`, aborts the request, and cuts the history to what the user heard. */
  interrupt(options?: InterruptOptions): void;
  /** For an interrupt that was a false alarm: ends the hold, and asks for the rest of an answer that was cut. */
  resume(): void;
  close(): void;
}

/** Keeps a conversation and runs one generation at a time. */
export function createStage(options: StageOptions): Stage {
  const scheduler = new Scheduler(options);
  return {
    send: async (frame) => scheduler.send(frame),
    frames: { [Symbol.asyncIterator]: () => scheduler.lane[Symbol.asyncIterator]() },
    get history() {
      return scheduler.conversation.history;
    },
    interrupt: (interruption = {}) => scheduler.interrupt(interruption),
    resume: () => scheduler.resume(),
    close: () => scheduler.close(),
  };
}
