import type { FragmentTarget } from "../engines/engine.js";
import type { Completion } from "../model/completion.js";
import type { StreamItem } from "../model/items.js";
import { type Limits, limitFault } from "../model/options.js";
import type { StreamError } from "../model/stream-error.js";
import { copyJson, type JsonValue } from "../util/json.js";
import { utf8Length } from "../util/utf8.js";

/** Routes fragments to a part and is never visible. Each kind of part has keys of its own. */
export type StreamKey = string | number;

/** Something that has taken its place in the message. */
export interface Entry {
  /** Adds a copy of its content, if it has any. */
  addTo(snapshot: Pick<Completion, "choice" | "unknown">): void;
}

export interface OutputOptions {
  events: boolean;
  keepsContent: boolean;
  limits: Limits;
  /** Takes each item at once, instead of the caller's array. */
  relay?: ((item: StreamItem) => void) | undefined;
}

/** What all kinds of part share: the items to return, the order of the message and the limits. */
export class Output {
  readonly events: boolean;
  readonly keepsContent: boolean;
  readonly limits: Limits;
  readonly entries: Entry[] = [];
  readonly errors: StreamError[] = [];
  /** The block that text without a key extends. */
  activeText: Entry | undefined;

  // What the current frame did. A frame can teach a shape only if its one effect was to append.
  effects = 0;
  appendedTo: FragmentTarget | undefined;
  /** Whether a frame seen earlier might now do something else. */
  reshaped = false;

  private readonly relay: OutputOptions["relay"];
  private items: StreamItem[] | undefined;
  private contentBytes = 0;
  private parts = 0;
  private keys = 0;
  private enforcing = true;

  constructor(options: OutputOptions) {
    this.events = options.events;
    this.keepsContent = options.keepsContent;
    this.limits = options.limits;
    this.relay = options.relay;
  }

  get room(): number {
    return this.limits.contentBytes - this.contentBytes;
  }

  emit(item: StreamItem): void {
    if (this.relay) this.relay(item);
    else if (this.items) this.items.push(item);
    else if (this.events) this.items = [item];
  }

  takeItems(): StreamItem[] {
    const { items } = this;
    this.items = undefined;
    return items ?? [];
  }

  report(error: StreamError): void {
    this.acted();
    this.errors.push(error);
    this.emit({ type: "error", error: copyJson(error) });
  }

  /** Gives an entry the next place in the message, which ends the active text block. */
  place(entry: Entry): void {
    if (this.keepsContent) this.entries.push(entry);
    this.activeText = undefined;
    this.reshaped = true;
  }

  beginFrame(): void {
    this.effects = 0;
    this.appendedTo = undefined;
    this.reshaped = false;
  }

  /** Notes an effect that the fast path could not repeat. */
  acted(): void {
    this.effects++;
    this.appendedTo = undefined;
    this.reshaped = true;
  }

  nextKey(): number {
    return this.keys++;
  }

  countPart(): void {
    if (++this.parts > this.limits.parts && this.enforcing) throw limitFault(this.limits, "parts");
  }

  spend(bytes: number): void {
    if (bytes > this.room && this.enforcing) throw limitFault(this.limits, "contentBytes");
    this.contentBytes += bytes;
  }

  /** Lets a stream that has failed hand over what it holds. */
  liftLimits(): void {
    this.enforcing = false;
  }

  /** Every value that is handed on passes here first, since copying and serialising it recurse. */
  checkDepth(value: JsonValue | undefined, allowed = this.limits.depth): void {
    if (typeof value !== "object" || value === null) return;
    if (allowed === 0) throw limitFault(this.limits, "depth");
    if (Array.isArray(value)) for (const element of value) this.checkDepth(element, allowed - 1);
    else for (const key in value) this.checkDepth(value[key], allowed - 1);
  }

  /** A private copy of a value for the message to keep, counted against the limits. */
  admit<T extends JsonValue>(value: T): T {
    this.checkDepth(value);
    this.spend(utf8Length(JSON.stringify(value)));
    return copyJson(value);
  }
}
