import { clipped, MAX_LABEL_LENGTH } from "../model/stream-error.js";
import { UnknownPayload } from "../model/unknown-payload.js";
import { GrowingString } from "../util/growing-string.js";
import { copyJson, type JsonObject, type JsonValue } from "../util/json.js";
import { mergeInto } from "./params.js";
import { Part, type PartContext, type StreamKey } from "./part.js";
import type { Snapshot } from "./part-order.js";

class UnknownItem extends Part {
  /** Set once the item is whole. A cut item is left out of the message. */
  kind: string | undefined;
  kept: JsonValue | undefined;
  /** The item so far, and the JSON text that is being streamed for it. */
  draft: JsonObject = {};
  readonly json = new GrowingString();
  /** How many frames had been damaged when it opened. */
  damagedBefore = 0;

  deltaItem(): undefined {}

  store(text: string): void {
    this.json.append(text);
  }

  addTo({ choice, unknown }: Snapshot): void {
    const { kind, kept } = this;
    if (kind === undefined) return;
    const position = choice.length;
    unknown.push(kept === undefined ? { position, kind } : { position, kind, value: copyJson(kept) });
  }
}

/** Output that deltafold does not model. It is emitted verbatim and never enters `choice`. */
export class UnknownItems {
  private readonly unclosed = new Map<StreamKey, UnknownItem>();
  private damagedFrames = 0;

  constructor(
    private readonly context: PartContext,
    private readonly keepUnknown: boolean,
  ) {}

  get keepsValues(): boolean {
    return this.keepUnknown && this.context.budget.keepsContent;
  }

  /** An event that is no output item, such as a progress report. */
  pass(value: JsonValue): void {
    const { budget, effects, items } = this.context;
    budget.check(value);
    effects.unrepeatable();
    if (items.wanted) items.emit({ type: "unknown", payload: new UnknownPayload(value) });
  }

  /** An item that arrives whole. It takes the place held under `key`, if any. */
  add(kind: string, value: JsonValue, key?: StreamKey): void {
    const { budget } = this.context;
    const item = (key === undefined ? undefined : this.take(key)) ?? new UnknownItem(this.context).place();
    if (this.keepsValues) item.kept = budget.admit(value);
    this.finish(item, kind, value);
    // An intact statement of it may follow.
    if (key !== undefined && this.context.readsGarbledFrame) this.unclosed.set(key, item);
  }

  /** Holds a place for an item that arrives over several frames. */
  open(key: StreamKey, start: JsonObject = {}): void {
    const item = new UnknownItem(this.context).place();
    item.damagedBefore = this.damagedFrames;
    this.unclosed.set(key, item);
    this.merge(key, start);
  }

  merge(key: StreamKey, members: JsonObject): void {
    const { budget, effects } = this.context;
    const item = this.unclosed.get(key);
    effects.changed();
    if (item && budget.keepsContent) mergeInto(item.draft, budget.admit(members));
  }

  appendJson(key: StreamKey, fragment: string): void {
    this.unclosed.get(key)?.append(fragment);
  }

  /** Ends an item, with its streamed JSON as the member `jsonMember`. If that JSON is cut or damaged, so is the item. */
  end(key: StreamKey, kind: string, jsonMember: string): void {
    const { budget } = this.context;
    const item = this.take(key);
    if (!item || !budget.keepsContent) return;
    item.flush();
    const { draft } = item;
    const json = item.json.text;
    item.draft = {};
    item.json.clear();
    if (json !== "") {
      const streamed = item.damagedBefore === this.damagedFrames ? budget.parse(json) : undefined;
      if (streamed === undefined) return;
      budget.keepValues(budget.check(streamed));
      draft[jsonMember] = streamed;
    }
    if (this.keepUnknown) item.kept = copyJson(draft);
    this.finish(item, kind, draft);
  }

  discard(key: StreamKey): void {
    this.take(key);
  }

  /** A fragment may have been lost, so no open item's streamed JSON can be trusted. */
  damageOpen(): void {
    this.damagedFrames++;
  }

  private take(key: StreamKey): UnknownItem | undefined {
    const item = this.unclosed.get(key);
    this.unclosed.delete(key);
    this.context.effects.changed();
    return item;
  }

  private finish(item: UnknownItem, kind: string, value: JsonValue): void {
    this.context.budget.reserve(kind);
    this.pass(value);
    item.kind = clipped(kind, MAX_LABEL_LENGTH);
  }
}
