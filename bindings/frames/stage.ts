import type { Turn } from "../model/turn.js";
import type { DataFrame } from "./frame.js";
import { type InterruptOptions, Scheduler, type StageOptions } from "./scheduler.js";

export interface Stage {
  /**
   * Never waits for the reader of `frames`, who may be the caller. Frames sent after `close` are dropped.
   * - A final user transcript adds a user turn and starts a generation. A blank one only ends a hold.
   * - A `respond` input adds its message and starts a generation. A `context` input only adds its message.
   * - Any other frame passes through to `frames`, even past its capacity, so give a fast producer a lane of its own.
   */
  send(frame: DataFrame): Promise<void>;
  /**
   * A lane of 64. While it is full the response is not read. Leaving a loop over it does not close the stage, and a new
   * loop carries on.
   */
  readonly frames: AsyncIterable<DataFrame>;
  /**
   * A running generation, and the inputs that came during it, join when it ends. A turn is here by the time its
   * `generation-finished` is read.
   */
  readonly history: Turn[];
  /**
   * Flushes `frames`, aborts the request, and cuts the history to what the user heard. It takes effect before it
   * returns, and a later interrupt never cuts what this one left.
   */
  interrupt(options?: InterruptOptions): void;
  /**
   * For an interrupt that was a false alarm. It ends the hold, and starts a generation if an answer was cut or an input
   * was waiting, once outstanding results are in. If the history would end with the agent's cut text, a
   * `[stage/resume]` event first asks the model to continue from there.
   */
  resume(): void;
  /**
   * Aborts the request, records what had been emitted, and ends `frames` after those already queued. To drop queued
   * speech too, call `interrupt()` straight before it.
   */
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
