import type { FragmentTarget } from "../engines/fast-path.js";
import type { StreamItem } from "../model/items.js";
import { endsInHighSurrogate, utf8Length } from "../util/utf8.js";
import type { Budget } from "./budget.js";
import type { FrameEffects } from "./frame-effects.js";
import type { ItemQueue } from "./item-queue.js";
import type { PartOrder, Placed, Snapshot } from "./part-order.js";

/** Routes fragments to a part and is never visible. Each kind of part has keys of its own. */
export type StreamKey = string | number;

/** What all the parts of one message share. */
export interface PartContext {
  readonly outputLimit: number | undefined;
  readonly items: ItemQueue;
  readonly order: PartOrder;
  readonly budget: Budget;
  readonly effects: FrameEffects;
  /** Set while reading a frame that had invalid UTF-8. */
  readonly readsGarbledFrame: boolean;
}

/** A part of the message that grows by fragments. It hands on only well-formed strings. */
export abstract class Part implements FragmentTarget, Placed {
  /** A high surrogate that ended the last fragment, and waits for its pair. */
  private halfPair = "";
  private placed = false;

  constructor(protected readonly context: PartContext) {
    context.order.beforePart?.();
    context.budget.countPart();
    context.order.hasOutput = true;
    context.effects.staleShapes = true;
  }

  get refusesBrace(): boolean {
    return false;
  }

  get refusesTag(): boolean {
    return this.context.effects.seeksTag;
  }

  abstract deltaItem(fragment: string): StreamItem | undefined;
  abstract store(text: string): void;
  abstract addTo(snapshot: Snapshot): void;

  /** Takes the next place in the message, unless it has one. */
  place(): this {
    const { budget, order, effects } = this.context;
    if (this.placed) return this;
    order.beforePart?.();
    this.placed = true;
    effects.staleShapes = true;
    if (budget.keepsContent) order.place(this);
    else order.activeText = undefined;
    return this;
  }

  append(fragment: string): void {
    if (fragment === "") return;
    const { effects } = this.context;
    if (this.halfPair === "" && fragment.isWellFormed()) {
      this.take(fragment);
      if (this.refusesBrace && fragment[0] === "{") effects.unrepeatable();
      else effects.appended(this);
      return;
    }
    const joined = this.halfPair + fragment;
    const cut = joined.length - (endsInHighSurrogate(joined) ? 1 : 0);
    if (cut > 0) this.take(joined.slice(0, cut).toWellFormed());
    this.halfPair = joined.slice(cut);
    effects.changed();
  }

  /** Gives up waiting for a surrogate's pair. */
  flush(): void {
    if (this.halfPair !== "") this.take(this.dropHalfPair().toWellFormed());
  }

  protected emitDelta(fragment: string): void {
    const item = this.context.items.wantsDeltas && this.deltaItem(fragment);
    if (item) this.context.items.emit(item);
  }

  protected dropHalfPair(): string {
    const { halfPair } = this;
    this.halfPair = "";
    return halfPair;
  }

  private take(text: string): void {
    const { budget, items } = this.context;
    if (budget.keepsContent) {
      budget.spend(utf8Length(text));
      this.store(text);
    }
    if (items.wanted) this.emitDelta(text);
  }
}
