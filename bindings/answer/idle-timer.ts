/** Ticks in one period. Counting them costs a stream less than a clock or a new timer for each chunk. */
const TICKS = 4;

/**
 * Calls `onIdle` whenever between three quarters of a period and a whole one have passed without a `reset`, with the
 * time since the last.
 */
export class IdleTimer {
  private ticks = 0;
  private readonly interval: ReturnType<typeof setInterval>;

  constructor(periodMs: number, onIdle: (idleMs: number) => void) {
    const tick = (): void => {
      if (++this.ticks % TICKS === 0) onIdle((this.ticks / TICKS) * periodMs);
    };
    this.interval = setInterval(tick, periodMs / TICKS);
  }

  reset(): void {
    this.ticks = 0;
  }

  stop(): void {
    clearInterval(this.interval);
  }
}
