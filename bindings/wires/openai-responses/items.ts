import type { Message } from "../../accumulator/message.js";
import type { WholeCall } from "../../accumulator/tool-calls.js";
import { list, object, pick, string } from "../../codec/fields.js";
import type { ReasoningContent } from "../../model/content.js";
import type { JsonObject } from "../../util/json.js";

/** What is known of one output item. Copilot changes item ids from event to event, so none is a key. */
export interface Item {
  readonly key: number;
  readonly type: string;
  readonly outputIndex: number;
  /** The item as it was last stated. */
  stated: JsonObject;
  closed: boolean;
  /** For a message: the keys of its blocks that have text, each with its number of annotations. */
  readonly blocks: Map<string, number>;
}

export function blockKey(item: Item, contentIndex: number, refusal: boolean): string {
  return `${item.key}${refusal ? "!" : ":"}${contentIndex}`;
}

function callFields(stated: JsonObject): WholeCall {
  return { name: string(stated.name), callId: string(stated.call_id), toolId: string(stated.id) };
}

function reasoningContent(stated: JsonObject): ReasoningContent[] {
  const content: ReasoningContent[] = [];
  for (const part of list(stated.summary)) content.push({ type: "summary", text: string(object(part).text) });
  for (const part of list(stated.content)) content.push({ type: "text", text: string(object(part).text) });
  const data = string(stated.encrypted_content);
  if (data) content.push({ type: "encrypted", data });
  return content;
}

/** Opens and closes the output items of one response. */
export class OutputItems {
  readonly all: Item[] = [];
  private readonly byIndex = new Map<number, Item>();

  constructor(private readonly message: Message) {}

  /** The item that a part event belongs to. Some servers never announce it. */
  at(outputIndex: number, type: string): Item {
    const item = this.byIndex.get(outputIndex);
    return item?.type === type ? item : this.open(outputIndex, { type });
  }

  /** The item that an `output_item` event states. Some servers use one index for item after item. */
  stated(outputIndex: number, stated: JsonObject, isStart: boolean): Item {
    const item = this.byIndex.get(outputIndex);
    const isAnother = item?.closed && (isStart || string(item.stated.call_id) !== string(stated.call_id));
    return item?.type === string(stated.type) && !isAnother ? item : this.open(outputIndex, stated);
  }

  open(outputIndex: number, stated: JsonObject): Item {
    const { message } = this;
    const type = string(stated.type);
    const key = this.all.length;
    const item: Item = { key, type, outputIndex, stated, closed: false, blocks: new Map() };
    this.all.push(item);
    this.byIndex.set(outputIndex, item);
    if (type === "message") message.text.open(blockKey(item, 0, false));
    else if (type === "reasoning") message.reasoning.open(key, string(stated.id));
    else if (type === "function_call") message.calls.update(key, callFields(stated));
    else message.unknown.open(key);
    return item;
  }

  /** The closing statement outranks all that was streamed. */
  close(item: Item, stated: JsonObject, argumentsJson: string): void {
    if (item.closed) return;
    const { message } = this;
    const { key, type } = item;
    item.closed = true;
    item.stated = { ...pick(item.stated, "id", "phase"), ...stated };
    if (type === "message") {
      this.restateMessage(item);
    } else if (type === "reasoning") {
      const additionalParams = pick(stated, "format", "signature");
      message.reasoning.restate(key, { id: string(stated.id), content: reasoningContent(stated), additionalParams });
    } else if (type === "function_call") {
      const restated = { ...callFields(stated), additionalParams: pick(stated, "namespace", "caller"), argumentsJson };
      message.calls.end(key, stated.status === "incomplete" ? "incomplete" : "finished", restated);
    } else {
      message.unknown.add(type, stated, key);
    }
  }

  /** Labels the text of messages that never closed. */
  flush(): void {
    for (const item of this.all) {
      if (!item.closed) this.label(item);
      item.closed = true;
    }
  }

  private restateMessage(item: Item): void {
    const { text, unknown } = this.message;
    const parts = list(item.stated.content).map(object);
    // A message that closes with no content at all has said nothing of its deltas.
    const streamed = new Map(parts.length > 0 ? item.blocks : []);
    for (const [index, part] of parts.entries()) {
      const refusal = part.type === "refusal";
      const words = refusal ? part.refusal : part.text;
      if (typeof words !== "string") {
        unknown.pass(part);
        continue;
      }
      const key = blockKey(item, index, refusal);
      text.restate(key, words, refusal);
      const annotations = list(part.annotations).slice(streamed.get(key));
      if (annotations.length > 0) text.annotate(key, { annotations });
      item.blocks.set(key, 0);
      streamed.delete(key);
    }
    for (const key of streamed.keys()) {
      text.retract(key);
      item.blocks.delete(key);
    }
    this.label(item);
  }

  private label({ type, stated, blocks }: Item): void {
    if (type !== "message") return;
    const itemId = string(stated.id);
    const params = pick({ itemId, phase: string(stated.phase) }, "itemId", "phase");
    this.message.messageId = itemId || this.message.messageId;
    if (params) for (const key of blocks.keys()) this.message.text.annotate(key, params);
  }
}
