import type { Completion } from "../model/completion.js";
import { UnknownPayload } from "../model/unknown-payload.js";
import { copyJson, type JsonObject, type JsonValue, parseJson } from "../util/json.js";
import { Fragments } from "./fragments.js";
import type { Entry, Output, StreamKey } from "./output.js";
import { mergeInto } from "./params.js";

class UnknownItem extends Fragments implements Entry {
  /** Set once the item is whole. A cut item is left out of the message. */
  kind: string | undefined;
  kept: JsonValue | undefined;
  /** The item so far, and the JSON text that is being streamed for it. */
  draft: JsonObject = {};
  json = "";

  announce(): void {}

  store(text: string): void {
    this.json += text;
  }

  addTo({ choice, unknown }: Pick<Completion, "choice" | "unknown">): void {
    const { kind, kept } = this;
    if (kind === undefined) return;
    const position = choice.length;
    unknown.push(kept === undefined ? { position, kind } : { position, kind, value: copyJson(kept) });
  }
}

/** Output that deltafold does not model. It is emitted verbatim and never enters `choice`. */
export class UnknownItems {
  private readonly unclosed = new Map<StreamKey, UnknownItem>();

  constructor(
    private readonly out: Output,
    private readonly keepUnknown: boolean,
  ) {}

  /** An event that is no output item, such as a progress report. */
  pass(value: JsonValue): void {
    const { out } = this;
    out.checkDepth(value);
    out.effects++;
    out.appendedTo = undefined;
    if (out.events) out.emit({ type: "unknown", payload: new UnknownPayload(value) });
  }

  /** An item that arrives whole. It takes the place held under `key`, if any. */
  add(kind: string, value: JsonValue, key?: StreamKey): void {
    const item = (key === undefined ? undefined : this.take(key)) ?? this.create();
    if (this.keepUnknown && this.out.keepsContent) item.kept = this.out.admit(value);
    this.publish(item, kind, value);
  }

  /** Holds a place for an item that arrives over several frames. */
  open(key: StreamKey, start: JsonObject = {}): void {
    this.unclosed.set(key, this.create());
    this.merge(key, start);
  }

  merge(key: StreamKey, members: JsonObject): void {
    const item = this.unclosed.get(key);
    this.out.acted();
    if (!item || !this.out.keepsContent) return;
    mergeInto(item.draft, this.out.admit(members));
  }

  appendJson(key: StreamKey, fragment: string): void {
    this.unclosed.get(key)?.append(fragment);
  }

  /** Ends an item, with its streamed JSON as the member `jsonMember`. If that JSON is cut, so is the item. */
  end(key: StreamKey, kind: string, jsonMember: string): void {
    const item = this.take(key);
    if (!item || !this.out.keepsContent) return;
    item.flush();
    const { draft, json } = item;
    item.draft = {};
    item.json = "";
    if (json !== "") {
      const streamed = parseJson(json);
      if (streamed === undefined) return;
      this.out.checkDepth(streamed);
      draft[jsonMember] = streamed;
    }
    if (this.keepUnknown) item.kept = copyJson(draft);
    this.publish(item, kind, draft);
  }

  discard(key: StreamKey): void {
    this.take(key);
  }

  private create(): UnknownItem {
    const item = new UnknownItem(this.out);
    this.out.place(item);
    return item;
  }

  private take(key: StreamKey): UnknownItem | undefined {
    const item = this.unclosed.get(key);
    this.unclosed.delete(key);
    this.out.acted();
    return item;
  }

  private publish(item: UnknownItem, kind: string, value: JsonValue): void {
    this.pass(value);
    item.kind = kind;
  }
}
