import { callEndingFor, type Message } from "../../accumulator/message.js";
import { deltaPaths, INERT, type WireAdapter, type WireDefinition } from "../../codec/adapter.js";
import { argumentText } from "../../codec/argument-text.js";
import { count, finishReasons, isGiven, list, object, pick, string } from "../../codec/fields.js";
import type { DeltaPaths } from "../../engines/engine.js";
import { usageOf } from "../../model/final.js";
import { isObject, type JsonObject, type JsonValue } from "../../util/json.js";

const finishReason = finishReasons({
  stop: ["end_turn", "stop_sequence"],
  length: ["max_tokens", "model_context_window_exceeded"],
  "tool-calls": ["tool_use"],
  "content-filter": ["refusal"],
});

const reads = ["index", "delta.type"];
const TEXT = deltaPaths(["delta.text"], reads);
const THINKING = deltaPaths(["delta.thinking"], reads);
const INPUT = deltaPaths(["delta.partial_json"], reads);

const BLOCK_OF_DELTA = new Map<JsonValue | undefined, string>([
  ["text_delta", "text"],
  ["citations_delta", "text"],
  ["thinking_delta", "thinking"],
  ["signature_delta", "thinking"],
  ["input_json_delta", "tool_use"],
  ["compaction_delta", "compaction"],
]);

/** An index is reused after a retraction, so each block has a key of its own. */
interface Block {
  readonly key: number;
  readonly type: string;
}

class AnthropicAdapter implements WireAdapter {
  private readonly blocks = new Map<number, Block>();
  private keys = 0;
  private nativeReason = "";
  private lastDelta: JsonObject | undefined;
  /** Counters are cumulative, and a later frame may leave some out. */
  private readonly counters = { input: 0, cached: 0, written: 0, output: 0, thinking: 0 };

  constructor(private readonly message: Message) {}

  read(frame: JsonObject, source: string): DeltaPaths | undefined {
    const { message } = this;
    const index = count(frame.index);
    switch (frame.type) {
      case "content_block_delta":
        return this.readDelta(index, object(frame.delta), frame);
      case "content_block_start":
        this.blocks.set(index, this.start(object(frame.content_block), frame, source));
        break;
      case "content_block_stop": {
        const block = this.blocks.get(index);
        if (block && frame.incomplete === true) this.retract(block);
        else if (block) this.stop(block);
        break;
      }
      case "message_start": {
        const start = object(frame.message);
        message.messageId = string(start.id);
        message.model = string(start.model);
        // With programmatic tool calling, the whole turn can be here.
        for (const block of list(start.content)) this.stop(this.start(object(block), frame, source));
        this.readOutcome(start, start.usage);
        break;
      }
      case "message_delta":
        this.lastDelta = frame;
        this.readOutcome(object(frame.delta), frame.usage);
        break;
      case "message_stop":
        this.complete();
        break;
      case "ping":
        return INERT;
      default:
        message.unknown.pass(frame);
    }
    return undefined;
  }

  end(): void {
    if (this.nativeReason) this.complete();
  }

  private complete(): void {
    this.message.complete({ reason: finishReason(this.nativeReason), native: this.nativeReason, raw: this.lastDelta });
  }

  private start(start: JsonObject, frame: JsonObject, source: string): Block {
    const { message } = this;
    const key = this.keys++;
    const type = string(start.type);
    if (type === "text") {
      message.text.open(key);
      message.text.append(key, string(start.text));
      if (isGiven(start.citations)) message.text.annotate(key, { citations: start.citations });
    } else if (type === "thinking") {
      message.reasoning.open(key);
      message.reasoning.append(key, string(start.thinking));
      message.reasoning.sign(key, string(start.signature));
    } else if (type === "redacted_thinking") {
      message.reasoning.restate(key, { content: [{ type: "redacted", data: string(start.data) }] });
    } else if (type === "tool_use") {
      const additionalParams = pick(start, "caller", "toolset_name");
      message.calls.update(key, { name: string(start.name), callId: string(start.id), additionalParams });
      // `{}` here is a placeholder, and does not make a call whole.
      if (isGiven(start.input))
        message.calls.suggestArguments(key, argumentText(message.out, start.input, frame, source));
    } else {
      if (type === "fallback") {
        message.model = string(object(start.to).model) || message.model;
        message.calls.retractAll();
      }
      message.unknown.open(key, start);
    }
    return { key, type };
  }

  private readDelta(index: number, delta: JsonObject, frame: JsonObject): DeltaPaths | undefined {
    const { message } = this;
    const expected = BLOCK_OF_DELTA.get(delta.type);
    let block = this.blocks.get(index);
    if (!block && expected) {
      // Relays sometimes lose a block's start.
      block = { key: this.keys++, type: expected };
      this.blocks.set(index, block);
    }
    if (block && delta.type === "input_json_delta") {
      if (block.type === "tool_use") message.calls.append(block.key, string(delta.partial_json));
      else message.unknown.appendJson(block.key, string(delta.partial_json));
      return INPUT;
    }
    if (!block || block.type !== expected) {
      message.unknown.pass(frame);
      return INERT;
    }
    const { key } = block;
    switch (delta.type) {
      case "text_delta":
        message.text.append(key, string(delta.text));
        return TEXT;
      case "thinking_delta":
        message.reasoning.append(key, string(delta.thinking));
        return THINKING;
      case "signature_delta":
        message.reasoning.sign(key, string(delta.signature));
        break;
      case "citations_delta":
        message.text.annotate(key, { citations: [delta.citation ?? null] });
        break;
      default: {
        const { type: _, ...members } = delta;
        message.unknown.merge(key, members);
      }
    }
    return undefined;
  }

  private stop({ key, type }: Block): void {
    const { message } = this;
    if (type === "thinking") message.reasoning.end(key);
    else if (type === "tool_use") message.calls.end(key, "undecided");
    else if (type !== "text" && type !== "redacted_thinking") message.unknown.end(key, type, "input");
  }

  private retract({ key, type }: Block): void {
    const { message } = this;
    if (type === "text") message.text.retract(key);
    else if (type === "thinking") message.reasoning.retract(key);
    else if (type === "tool_use") message.calls.reject(key, "incomplete-tool-call");
    else message.unknown.discard(key);
  }

  private readOutcome(outcome: JsonObject, usage: JsonValue | undefined): void {
    const { message, counters } = this;
    if (isObject(usage)) {
      const overlay = (old: number, value: JsonValue | undefined): number =>
        typeof value === "number" ? count(value) : old;
      counters.input = overlay(counters.input, usage.input_tokens);
      counters.cached = overlay(counters.cached, usage.cache_read_input_tokens);
      counters.written = overlay(counters.written, usage.cache_creation_input_tokens);
      counters.output = overlay(counters.output, usage.output_tokens);
      counters.thinking = overlay(counters.thinking, object(usage.output_tokens_details).thinking_tokens);
      message.usage = usageOf({
        inputTokens: counters.input + counters.cached + counters.written,
        outputTokens: counters.output,
        cachedInputTokens: counters.cached,
        cacheWriteTokens: counters.written,
        reasoningTokens: counters.thinking,
      });
    }
    const native = string(outcome.stop_reason);
    if (!native) return;
    this.nativeReason = native;
    if (native === "schema_enforcement_failed") message.calls.retractAll();
    else message.settleCalls(callEndingFor(finishReason(native)));
  }
}

export const anthropic: WireDefinition = {
  recognizes: ({ type }) =>
    type === "message_start" || type === "content_block_start" || type === "content_block_delta",
  requestIdHeaders: ["request-id"],
  create: (message) => new AnthropicAdapter(message),
};
