import type { WholeCall } from "../../accumulator/tool-calls.js";
import { count, list, object, pick, string } from "../../codec/fields.js";
import type { MessageSink } from "../../codec/message-sink.js";
import type { ReaderContext } from "../../codec/stream-reader.js";
import type { ReasoningContent } from "../../model/content.js";
import type { JsonObject } from "../../util/json.js";
import { CUSTOM_CALL, type Item, ItemIndex } from "./item-index.js";
import { blockKey, MessageItems } from "./message-items.js";

const indexOf = ({ output_index }: JsonObject): number | undefined =>
  typeof output_index === "number" ? count(output_index) : undefined;

function callFields(stated: JsonObject, argumentsJson?: string): WholeCall {
  const params = pick(stated, "namespace", "caller");
  return {
    name: string(stated.name),
    callId: string(stated.call_id),
    toolId: string(stated.id),
    additionalParams: stated.type === CUSTOM_CALL ? { ...params, custom: true } : params,
    argumentsJson,
  };
}

function reasoningContent(stated: JsonObject, data: string): ReasoningContent[] {
  const content: ReasoningContent[] = [];
  for (const part of list(stated.summary)) content.push({ type: "summary", text: string(object(part).text) });
  for (const part of list(stated.content)) content.push({ type: "text", text: string(object(part).text) });
  if (data) content.push({ type: "encrypted", data });
  return content;
}

/** Opens and closes the output items of one response. */
export class OutputItems {
  readonly all: Item[] = [];
  readonly messages: MessageItems;
  private readonly index = new ItemIndex();

  constructor(
    private readonly sink: MessageSink,
    private readonly context: ReaderContext,
  ) {
    this.messages = new MessageItems(sink);
  }

  /** Whether the last event's ids had a part in finding its item. */
  get neededIds(): boolean {
    return this.index.neededIds;
  }

  /** The item that a part event belongs to. Some servers never announce it. */
  of(event: JsonObject, type: string): Item {
    const id = string(event.item_id);
    const call_id = string(event.call_id);
    return this.find(event, type, id, call_id) ?? this.open(indexOf(event), { type, id, call_id });
  }

  isAboutFunctionCall(event: JsonObject): boolean {
    return this.index.find("function_call", indexOf(event), "", "")?.closed === false;
  }

  /** `output_item.added` opens an item, unless it is sent twice or comes after the item's first delta. */
  announce(event: JsonObject, stated: JsonObject): void {
    const id = string(stated.id);
    const callId = string(stated.call_id);
    const known = this.find(event, string(stated.type), id, callId);
    const isSame = known && (callId ? callId === known.callId : id !== "" && id === known.id);
    const item = known && !known.closed && (isSame || !known.announced) ? known : this.open(indexOf(event), stated);
    if (item === known && item.isCall) this.sink.calls.update(item.key, callFields(stated));
    this.identify(item, stated);
    item.announced = true;
    // Some servers state a whole call here and nowhere else. `{}` is a placeholder, and does not make a call whole.
    const given = item.isCall ? this.argumentsOf(stated) : "";
    if (given !== "" && given !== "{}") this.sink.calls.setFallback(item.key, given);
  }

  /** The item that an `output_item.done` closes. */
  closedBy(event: JsonObject, stated: JsonObject): Item {
    const callId = string(stated.call_id);
    const item = this.find(event, string(stated.type), string(stated.id), callId);
    return item && !(item.closed && callId !== item.callId) ? item : this.open(indexOf(event), stated);
  }

  open(outputIndex: number | undefined, stated: JsonObject): Item {
    const { sink } = this;
    const type = string(stated.type);
    const key = this.all.length;
    // xAI reports the searches that it ran itself as custom calls.
    const isCustom = type === CUSTOM_CALL && !string(stated.call_id).startsWith("xs_call");
    const isCall = isCustom || type === "function_call";
    const item: Item = {
      key,
      type,
      outputIndex,
      isCall,
      id: "",
      callId: "",
      phase: "",
      announced: false,
      closed: false,
      garbled: false,
      blocks: undefined,
    };
    sink.budget.reserve(type);
    this.identify(item, stated);
    this.all.push(item);
    this.index.add(item);
    if (type === "message") sink.text.open(blockKey(item, 0, false));
    else if (type === "reasoning") sink.reasoning.open(key, item.id);
    else if (isCall) sink.calls.update(key, callFields(stated));
    else sink.unknown.open(key);
    return item;
  }

  /** The closing statement outranks all that was streamed. With `mayDefer`, the final output may still add to it. */
  close(item: Item, stated: JsonObject, mayDefer: boolean): void {
    const { sink } = this;
    if (item.closed && (!item.garbled || sink.readsGarbledFrame)) return;
    const { key, type } = item;
    item.closed = true;
    item.garbled = sink.readsGarbledFrame && !item.isCall;
    this.identify(item, stated);
    if (type === "message") {
      this.messages.restate(item, list(stated.content).map(object));
    } else if (type === "reasoning") {
      this.closeReasoning(item, stated);
    } else if (item.isCall) {
      const { status } = stated;
      const ending = status === "completed" ? "finished" : status === "incomplete" ? "incomplete" : "undecided";
      sink.calls.end(key, ending, callFields(stated, this.argumentsOf(stated)), mayDefer);
    } else {
      sink.unknown.add(type, stated, key);
    }
  }

  /** An entry of the final output closes its item, or gives a closed call the arguments that it lacked. */
  restateAtEnd(item: Item, stated: JsonObject): void {
    if (!item.closed || item.garbled) this.close(item, stated, false);
    else if (item.isCall) this.sink.calls.supplyArguments(item.key, this.argumentsOf(stated));
  }

  /** Labels the text of messages that never closed. */
  flush(): void {
    for (const item of this.all) {
      if (!item.closed && item.type === "message") this.messages.label(item);
      item.closed = true;
    }
  }

  private closeReasoning(item: Item, stated: JsonObject): void {
    const { sink } = this;
    const id = sink.intact(string(stated.id));
    const data = sink.intact(string(stated.encrypted_content));
    const content = reasoningContent(stated, data);
    const additionalParams = pick(stated, "format", "signature");
    if (!item.garbled) {
      sink.reasoning.restate(item.key, { id, content, additionalParams });
      return;
    }
    const hasIntactParams = sink.intact(string(stated.format) + string(stated.signature)) !== "";
    sink.reasoning.supplement(item.key, { id, content, additionalParams: hasIntactParams ? additionalParams : {} });
    // Without its encrypted content it waits for the final output.
    item.garbled = data === "" || item.id === "";
    if (!item.garbled) sink.reasoning.end(item.key);
  }

  private argumentsOf(stated: JsonObject): string {
    return this.context.argumentText(stated.type === CUSTOM_CALL ? stated.input : stated.arguments);
  }

  /** Without an index, an id that no item has names a new one once the latest has closed. */
  private find(event: JsonObject, type: string, id: string, callId: string): Item | undefined {
    const outputIndex = indexOf(event);
    const item = this.index.find(type, outputIndex, id, callId);
    return item?.closed && outputIndex === undefined && id !== "" && id !== item.id ? undefined : item;
  }

  private identify(item: Item, { id, call_id, phase }: JsonObject): void {
    const kept = (stated: string, old: string): string => {
      const given = this.sink.intact(stated);
      if (given !== "" && given !== old) this.sink.budget.reserve(given);
      return given || old;
    };
    item.id = kept(string(id), item.id);
    item.callId = kept(string(call_id), item.callId);
    item.phase = kept(string(phase), item.phase);
  }
}
