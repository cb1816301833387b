import type { StreamItem } from "../model/items.js";
import type { ToolCall } from "../model/tool-call.js";
import { GrowingString } from "../util/growing-string.js";
import type { JsonValue } from "../util/json.js";
import { createPartialJson, type PartialJson } from "./partial-json.js";

export interface LiveCall extends Omit<PartialJson, "push"> {
  readonly internalCallId: string;
  readonly name: string | undefined;
  /**
   * - `streaming`: more may come. A call stays so if its stream is cancelled.
   * - `delivered`: the value equals the delivered arguments, also where the fragments were missing or said otherwise.
   * - `dropped`: the call was cut short, malformed or taken back, and must not be run. The value stays as it was.
   */
  readonly status: "streaming" | "delivered" | "dropped";
}

export interface LiveArguments {
  /** Takes any item of a stream, and returns the call that it concerns, if there is one. */
  push(item: StreamItem): LiveCall | undefined;
  /**
   * By `internalCallId`, in the order in which they began. It only grows, so use one for each stream or conversation.
   */
  readonly calls: ReadonlyMap<string, LiveCall>;
}

class Call implements LiveCall {
  name: string | undefined;
  status: LiveCall["status"] = "streaming";
  private json = createPartialJson();
  /** The fragments so far, kept until delivery to tell whether the whole call agrees with them. */
  private readonly received = new GrowingString();

  constructor(readonly internalCallId: string) {}

  get value(): JsonValue | undefined {
    return this.json.value;
  }

  snapshot(): JsonValue | undefined {
    return this.json.snapshot();
  }

  append(fragment: string): void {
    this.received.append(fragment);
    this.json.push(fragment);
  }

  /** The delivered arguments replace the fragments. If they start with those, parsing goes on and `value` keeps its identity. */
  deliver({ name, argumentsJson }: ToolCall["function"]): void {
    const continues = argumentsJson.startsWith(this.received.text);
    if (!continues) this.json = createPartialJson();
    this.json.push(continues ? argumentsJson.slice(this.received.text.length) : argumentsJson);
    // The parser shows a bare number such as `12` only when a character follows it.
    this.json.push(" ");
    this.received.clear();
    this.name = name;
    this.status = "delivered";
  }
}

/** Keeps the arguments so far of every tool call in a stream. */
export function createLiveArguments(): LiveArguments {
  const calls = new Map<string, Call>();

  function callOf(internalCallId: string): Call {
    let call = calls.get(internalCallId);
    if (!call) {
      call = new Call(internalCallId);
      calls.set(internalCallId, call);
    }
    return call;
  }

  function push(item: StreamItem): LiveCall | undefined {
    if (item.type === "tool-call-delta") {
      const call = callOf(item.internalCallId);
      if (item.content.type === "name") call.name = item.content.name;
      else call.append(item.content.delta);
      return call;
    }
    if (item.type === "tool-call") {
      const call = callOf(item.internalCallId);
      call.deliver(item.toolCall.function);
      return call;
    }
    if (item.type === "error" && "internalCallId" in item.error) {
      const call = callOf(item.error.internalCallId);
      call.name ??= item.error.name;
      call.status = "dropped";
      return call;
    }
    return undefined;
  }

  return { push, calls };
}
