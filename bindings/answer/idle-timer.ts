/** Ticks in one period. Counting them costs a stream less than a clock or a new timer for each chunk. */
const TICKS = 4;
/** A longer delay overflows a timer, which then fires at once. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** Calls `onIdle` whenever between three quarters of a period and a whole one have passed without a `reset`. */
export class IdleTimer {
  private ticks = 0;
  private readonly interval: ReturnType<typeof setInterval>;

  constructor(periodMs: number, onIdle: () => unknown) {
    const tick = (): void => {
      if (++this.ticks % TICKS === 0) onIdle();
    };
    this.interval = setInterval(tick, Math.min(periodMs / TICKS, MAX_DELAY_MS));
  }

  reset(): void {
    this.ticks = 0;
  }

  stop(): void {
    clearInterval(this.interval);
  }
}
