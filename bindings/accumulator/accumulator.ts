import type { OpenEngine } from "../engines/engine.js";
import type { Completion } from "../model/completion.js";
import { usageOf } from "../model/final.js";
import type { StreamItem } from "../model/items.js";
import type { EngineName } from "../model/options.js";
import { compact } from "../util/json.js";
import { Message, type MessageOptions } from "./message.js";
import { checkRawEvent, type RawEvent } from "./raw-event.js";

export type AccumulatorOptions = MessageOptions;

/** A `Decoder` that takes raw events in place of bytes. */
export interface Accumulator extends Disposable {
  readonly engine: EngineName;
  /** An event of an unknown type, or with a member of the wrong type, throws a `TypeError` and changes nothing. */
  push(event: RawEvent): StreamItem[];
  /** Without a `final` event before it, the stream is truncated. */
  end(): StreamItem[];
  cancel(): void;
  completion(): Completion;
}

function apply(message: Message, event: RawEvent): void {
  switch (event.type) {
    case "text-delta":
      message.text.append(event.key, event.text, event.refusal);
      break;
    case "text-start":
    case "text-params":
      if (event.type === "text-start") message.text.open(event.key);
      if (event.additionalParams) message.text.annotate(event.key, event.additionalParams);
      break;
    case "text-end":
      message.text.end();
      break;
    case "reasoning-start":
      message.reasoning.open(event.key, event.providerId, event.additionalParams);
      break;
    case "reasoning-delta":
      message.reasoning.append(event.key, event.text, event.summary ? "summary" : "text");
      break;
    case "reasoning-signature":
      message.reasoning.sign(event.key, event.signature);
      break;
    case "reasoning-end":
      message.reasoning.end(event.key);
      break;
    case "reasoning":
      message.reasoning.restate(event.key, event.reasoning);
      break;
    case "tool-call-delta":
      if (event.name || event.callId || event.toolId || event.signature || event.additionalParams) {
        message.calls.update(event.key, event);
      }
      message.calls.append(event.key, event.arguments ?? "");
      break;
    case "tool-call-end":
      message.calls.end(event.key, event.ending ?? "finished", event.restated);
      break;
    case "tool-call":
      message.calls.add(event);
      break;
    case "unknown":
      if (event.kind === undefined) message.unknown.pass(event.value);
      else message.unknown.add(event.kind, event.value);
      break;
    case "metadata":
      message.model = event.model || message.model;
      message.messageId = event.messageId || message.messageId;
      message.responseId = event.responseId || message.responseId;
      if (event.usage) message.usage = usageOf(event.usage);
      break;
    case "final":
      message.complete({ reason: event.finishReason, native: event.nativeFinishReason, raw: event.raw });
      break;
    case "error": {
      const { providerCode, raw } = event;
      message.fail(compact({ fatal: true, code: "provider", message: event.message, providerCode, raw }));
      break;
    }
    default:
      event satisfies never;
  }
}

export class RawAccumulator implements Accumulator {
  private readonly message: Message;

  constructor(openEngine: OpenEngine, options: AccumulatorOptions) {
    this.message = new Message(openEngine, options);
    this.message.readsCallersObjects = true;
    this.message.dropsRepeatedCalls = false;
  }

  get engine(): EngineName {
    return this.message.engine.name;
  }

  push(event: RawEvent): StreamItem[] {
    const { message } = this;
    checkRawEvent(event);
    try {
      if (!message.ended) apply(message, event);
    } catch (thrown) {
      message.failFromThrown(thrown);
    }
    return message.takeItems();
  }

  end(): StreamItem[] {
    this.message.truncate();
    return this.message.takeItems();
  }

  cancel(): void {
    this.message.cancel();
  }

  completion(): Completion {
    return this.message.snapshot();
  }

  [Symbol.dispose](): void {
    this.cancel();
  }
}
