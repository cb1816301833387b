import type { Completion } from "../model/completion.js";

export type Snapshot = Pick<Completion, "choice" | "unknown">;

export interface Placed {
  /** Adds a copy of its content, if it has any. */
  addTo(snapshot: Snapshot): void;
}

/** The parts that have taken their place in the message, in order. */
export class PartOrder {
  /** The block that text without a key extends. */
  activeText: Placed | undefined;
  /** Whether any part has begun, placed or not. */
  hasOutput = false;
  /** Present while text is held back, which must come out before another part begins or takes its place. */
  beforePart: (() => void) | undefined;
  private readonly parts: Placed[] = [];

  /** Gives a part the next place, which ends the active text block. */
  place(part: Placed): void {
    this.parts.push(part);
    this.activeText = undefined;
  }

  addTo(snapshot: Snapshot): void {
    for (const part of this.parts) part.addTo(snapshot);
  }
}
