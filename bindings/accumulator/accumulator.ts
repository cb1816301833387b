import type { OpenEngine } from "../engines/engine.js";
import type { Completion } from "../model/completion.js";
import type { Reasoning } from "../model/content.js";
import { type FinishReason, type Usage, usageOf } from "../model/final.js";
import type { StreamItem } from "../model/items.js";
import type { EngineName } from "../model/options.js";
import { compact, type JsonObject, type JsonValue } from "../util/json.js";
import type { CallFields } from "./call-part.js";
import { Message, type MessageOptions } from "./message.js";
import type { StreamKey } from "./output.js";
import type { CallEnding, WholeCall } from "./tool-calls.js";

/** What a wire can say, for wires that the package does not know. */
export type RawEvent =
  | { type: "text-start"; key: StreamKey; additionalParams?: JsonObject }
  | { type: "text-delta"; key?: StreamKey; text: string; refusal?: boolean }
  | { type: "text-params"; key?: StreamKey; additionalParams: JsonObject }
  | { type: "text-end" }
  | { type: "reasoning-start"; key: StreamKey; providerId?: string; additionalParams?: JsonObject }
  | { type: "reasoning-delta"; key: StreamKey; text: string; summary?: boolean }
  | { type: "reasoning-signature"; key: StreamKey; signature: string }
  | { type: "reasoning-end"; key: StreamKey }
  | { type: "reasoning"; key: StreamKey; reasoning: Reasoning }
  | ({ type: "tool-call-delta"; key: StreamKey; arguments?: string } & CallFields)
  | { type: "tool-call-end"; key: StreamKey; ending?: CallEnding; restated?: WholeCall }
  | ({ type: "tool-call" } & WholeCall)
  /** With a `kind` it is an output item, which has a position in the completion. */
  | { type: "unknown"; value: JsonValue; kind?: string }
  | { type: "metadata"; model?: string; messageId?: string; responseId?: string; usage?: Partial<Usage> }
  | { type: "final"; finishReason?: FinishReason; nativeFinishReason?: string; raw?: JsonValue }
  | { type: "error"; message: string; providerCode?: string; raw?: JsonValue };

export type AccumulatorOptions = MessageOptions;

export interface Accumulator extends Disposable {
  readonly engine: EngineName;
  push(event: RawEvent): StreamItem[];
  /** Without a `final` event before it, the stream is truncated. */
  end(): StreamItem[];
  cancel(): void;
  completion(): Completion;
}

/** False for an event that is not in the grammar. */
function apply(message: Message, event: RawEvent): boolean {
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
      return false;
  }
  return true;
}

export class RawAccumulator implements Accumulator {
  private readonly message: Message;

  constructor(openEngine: OpenEngine, options: AccumulatorOptions) {
    this.message = new Message(openEngine, options);
    this.message.readsCallersObjects = true;
  }

  get engine(): EngineName {
    return this.message.engine.name;
  }

  push(event: RawEvent): StreamItem[] {
    const { message } = this;
    const { type } = event;
    let known = true;
    try {
      if (!message.ended) known = apply(message, event);
    } catch (thrown) {
      message.recover(thrown);
    }
    if (!known) throw new TypeError(`There is no raw event of type ${JSON.stringify(type)}`);
    return message.drain();
  }

  end(): StreamItem[] {
    this.message.truncate();
    return this.message.drain();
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
