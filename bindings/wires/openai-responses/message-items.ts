import { annotationParams } from "../../codec/annotations.js";
import { count, list, pick, string } from "../../codec/fields.js";
import type { MessageSink } from "../../codec/message-sink.js";
import type { JsonObject } from "../../util/json.js";
import type { Item } from "./item-index.js";

export function blockKey(item: Item, contentIndex: number, refusal: boolean): string {
  return `${item.key}${refusal ? "!" : ":"}${contentIndex}`;
}

/** The text of `message` items. Each of an item's content parts is a block. */
export class MessageItems {
  constructor(private readonly sink: MessageSink) {}

  append(item: Item, event: JsonObject, text: string, refusal: boolean): void {
    if (text !== "") this.sink.text.append(this.block(item, count(event.content_index), refusal), text, refusal);
  }

  appendIfMissing(item: Item, event: JsonObject, refusal: boolean): void {
    if (item.closed || item.blocks?.has(blockKey(item, count(event.content_index), refusal))) return;
    this.append(item, event, string(refusal ? event.refusal : event.text), refusal);
  }

  annotate(item: Item, event: JsonObject): void {
    const key = this.block(item, count(event.content_index), false);
    item.blocks?.set(key, (item.blocks.get(key) ?? 0) + 1);
    this.sink.text.annotate(key, annotationParams([event.annotation ?? null], item.id));
  }

  restate(item: Item, parts: JsonObject[]): void {
    const { text, unknown, readsGarbledFrame } = this.sink;
    // A message that closes with no content at all has said nothing of its deltas.
    const streamed = new Map(parts.length > 0 ? item.blocks : []);
    for (const [index, part] of parts.entries()) {
      const refusal = part.type === "refusal";
      const words = refusal ? part.refusal : part.text;
      if (typeof words !== "string") {
        unknown.pass(part);
        continue;
      }
      const key = this.block(item, index, refusal);
      if (!streamed.has(key) || this.sink.intact(words) === words) text.restate(key, words, refusal);
      const annotations = list(part.annotations).slice(streamed.get(key));
      if (annotations.length > 0) text.annotate(key, annotationParams(annotations, item.id));
      item.blocks?.set(key, (streamed.get(key) ?? 0) + annotations.length);
      streamed.delete(key);
    }
    // A block that a garbled frame leaves out may be there under a damaged name.
    for (const key of readsGarbledFrame ? [] : streamed.keys()) {
      text.retract(key);
      item.blocks?.delete(key);
    }
    this.label(item);
  }

  /** Puts the item's id and phase on each of its blocks, for replay. */
  label({ id, phase, blocks }: Item): void {
    const { sink } = this;
    const params = pick({ itemId: id, phase }, "itemId", "phase");
    sink.messageId = id || sink.messageId;
    if (params && blocks) for (const key of blocks.keys()) sink.text.annotate(key, params);
  }

  /** The key of a block that is about to get content. An item's first such block starts a passage. */
  private block(item: Item, contentIndex: number, refusal: boolean): string {
    const key = blockKey(item, contentIndex, refusal);
    if (!item.blocks) {
      item.blocks = new Map();
      this.sink.text.endPassage();
    }
    if (!item.blocks.has(key)) {
      this.sink.budget.reserve();
      item.blocks.set(key, 0);
    }
    return key;
  }
}
