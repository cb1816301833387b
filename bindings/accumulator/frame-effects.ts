import type { FragmentTarget } from "../engines/fast-path.js";

/** What the frame being read has done to the message. This decides what the fast path may learn, and must forget. */
export class FrameEffects {
  /** Whether a frame seen earlier might now do something else, so that the shapes learned so far are stale. */
  staleShapes = false;
  /** Whether the frame's fragment was searched for a tag, as any that repeats it must be. */
  seeksTag = false;
  private count = 0;
  private lastTarget: FragmentTarget | undefined;

  /** The part that the frame appended to, if that was its only effect. */
  get soleTarget(): FragmentTarget | undefined {
    return this.count === 1 ? this.lastTarget : undefined;
  }

  get any(): boolean {
    return this.count > 0;
  }

  reset(): void {
    this.staleShapes = false;
    this.seeksTag = false;
    this.count = 0;
    this.lastTarget = undefined;
  }

  appended(target: FragmentTarget): void {
    this.count++;
    this.lastTarget = target;
  }

  /** An effect that the fast path cannot repeat, but that leaves its shapes valid. */
  unrepeatable(): void {
    this.count++;
    this.lastTarget = undefined;
  }

  /** An effect that the fast path cannot repeat, and that may change what its shapes mean. */
  changed(): void {
    this.unrepeatable();
    this.staleShapes = true;
  }
}
