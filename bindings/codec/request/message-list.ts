// Gathers a client's messages as neutral ones, and finds each result's call.
import { MAX_ARGUMENT_DEPTH } from "../../../assembly/request/abi.js";
import { isObject, type JsonObject, type JsonValue, parseJson } from "../../util/json.js";
import { isBlank, type Range, type Text } from "../../util/text.js";
import type { BodyReader } from "./body-reader.js";
import {
  type CallPart,
  type Container,
  type InputPart,
  type ItemPart,
  type Message,
  type Origin,
  type Part,
  type ResultPart,
  textPart,
} from "./neutral.js";

type Call = CallPart | ItemPart;
type Role = Message["role"];

/** The calls of one turn that share an id or a name. They are answered in order. */
interface Queue {
  readonly turn: number;
  readonly calls: Call[];
  next: number;
}

export class MessageList {
  readonly messages: Message[] = [];
  private last: (Message & { parts: Part[] }) | undefined;
  /** The element of the client's list that is being read, and its container once it has a part. */
  private element: JsonValue = null;
  private container: Container | undefined;
  private readonly origin: Origin;
  private readonly isAnswered: boolean[] = [];
  /** By id, the calls of the latest turn to use that id. */
  private readonly byId = new Map<string, Queue>();
  /** The latest turn to make calls, and its calls by name and under `""`, once a result has needed that. */
  private calling: Message | undefined;
  private byName: Map<string, Queue> | undefined;

  /** `turns` counts the turns so far, of which the instructions are one. */
  constructor(
    private readonly reader: BodyReader,
    private turns: number,
    isStored?: boolean,
  ) {
    const { wire } = reader;
    this.origin = {
      wire,
      provider: undefined,
      model: undefined,
      isFromClient: true,
      isComplete: true,
      isPaused: false,
      isStored,
    };
  }

  begin(element: JsonValue): void {
    this.element = element;
    this.container = undefined;
  }

  /** An element with nothing in it is kept as an empty text, for a host that takes it. Gives its last message. */
  end(role: Role): Message {
    if (!this.container) this.add(role, textPart(""));
    return this.last as Message;
  }

  /** An assistant's output joins that before it, as a result does. What anyone else says joins only its own element. */
  add(role: Role, part: Part, source?: JsonValue): void {
    let { last } = this;
    const isAnswer = part.type === "result" && part.call !== undefined;
    const joins = role === "tool" ? isAnswer && last?.turn === undefined : role === "assistant" || this.container;
    if (!joins || last?.role !== role) {
      const origin = role === "assistant" ? this.origin : undefined;
      last = { role, parts: [part], turn: isAnswer ? undefined : this.turns++, origin };
      this.last = last;
      this.messages.push(last);
    } else {
      last.parts.push(part);
    }
    // An array that grows from empty takes room for 17 elements, and most of these have one.
    if (this.container) this.container.parts.push(part);
    else this.container = { value: this.element, message: last, parts: [part] };
    part.container = this.container;
    if (source !== undefined) part.source = { value: source, node: part };
  }

  /** Content that is a string, or parts that have their sources. */
  say(role: Role, content: Text | readonly Part[]): void {
    if (Array.isArray(content)) for (const part of content) this.add(role, part);
    else this.add(role, textPart(content as Text));
  }

  /** Output that the neutral request does not name. */
  item(kind: string, value: JsonObject, source: JsonValue, callId?: string): void {
    const item: ItemPart = {
      type: "item",
      kind,
      value,
      key: undefined,
      cache: this.reader.cacheMark(source as JsonObject),
    };
    this.add("assistant", item, source);
    if (callId) this.await(item, callId);
  }

  /** Adds a call with no arguments. The reader completes it. */
  call(id: string | undefined, name: string, source?: JsonValue): CallPart {
    const call: CallPart = {
      type: "call",
      key: 0,
      id: id || undefined,
      localId: undefined,
      itemId: undefined,
      name,
      namespace: undefined,
      form: "function",
      value: undefined,
      json: "{}",
      signature: undefined,
      params: undefined,
      cache: undefined,
      source: undefined,
      container: undefined,
    };
    this.add("assistant", call, source);
    this.await(call, call.id);
    return call;
  }

  setValue(call: CallPart, value: JsonValue | Range): void {
    call.value = value;
    call.json = this.reader.ranges.jsonText(value);
  }

  /** For arguments that are text, which a model may have left broken. */
  setText(call: CallPart, text: Text): void {
    const { reader } = this;
    call.json = text;
    call.value = reader.ranges.objectIn(text);
    if (call.value) return;
    const json = isBlank(text) ? "{}" : reader.ranges.plain(text);
    const value = reader.budget.admits(json, MAX_ARGUMENT_DEPTH) ? parseJson(json) : undefined;
    if (isObject(value)) {
      call.json = json;
      call.value = reader.budget.sawLongNumber ? reader.ranges.exact(json, value) : value;
      return;
    }
    reader.losses.add(
      "rewritten",
      "call",
      `The arguments of ${reader.path()} are no JSON object, so they go inside one`,
    );
    this.setValue(call, { invalid_arguments: json });
  }

  /** Takes the first unanswered call with this id. */
  answer(id: string | undefined): Call | undefined {
    return id ? this.take(this.byId.get(id)) : undefined;
  }

  /** Takes the first unanswered call of the latest turn that has this name, or any name if there is none. */
  answerByName(name: string | undefined): Call | undefined {
    if (!this.byName) {
      this.byName = new Map();
      for (const call of this.calling?.parts ?? []) {
        if (call.type === "call") for (const key of new Set([call.name, ""])) enqueue(this.byName, key, call, 0);
      }
    }
    return this.take(this.byName.get(name ?? ""));
  }

  /** Adds a result. The reader completes it. */
  result(call: Call | undefined, content: Text | readonly InputPart[], source: JsonValue): ResultPart {
    const parts = Array.isArray(content) ? content : undefined;
    const text = parts ? "" : (content as Text);
    const result: ResultPart = {
      type: "result",
      call,
      id: undefined,
      name: undefined,
      content: text,
      text,
      parts,
      isError: false,
      cache: undefined,
      source: undefined,
      container: undefined,
    };
    this.add("tool", result, source);
    return result;
  }

  private await(call: Call, id: string | undefined): void {
    call.key = this.isAnswered.push(false) - 1;
    this.calling = this.last;
    this.byName = undefined;
    if (id) enqueue(this.byId, id, call, this.turns);
  }

  private take(queue: Queue | undefined): Call | undefined {
    while (queue && queue.next < queue.calls.length) {
      const call = queue.calls[queue.next++] as Call;
      if (this.isAnswered[call.key as number]) continue;
      this.isAnswered[call.key as number] = true;
      return call;
    }
    return undefined;
  }
}

function enqueue(queues: Map<string, Queue>, key: string, call: Call, turn: number): void {
  const queue = queues.get(key);
  if (queue?.turn === turn) queue.calls.push(call);
  else queues.set(key, { turn, calls: [call], next: 0 });
}
