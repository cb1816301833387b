import type { Message } from "../../accumulator/message.js";
import { deltaPaths, INERT, type WireAdapter, type WireDefinition } from "../../codec/adapter.js";
import { argumentText } from "../../codec/argument-text.js";
import { count, finishReasons, list, object, string } from "../../codec/fields.js";
import { providerError } from "../../codec/provider-error.js";
import type { DeltaPaths } from "../../engines/engine.js";
import { usageOf } from "../../model/final.js";
import { isObject, type JsonObject } from "../../util/json.js";
import { pairWithStreamed } from "./final-output.js";
import { blockKey, type Item, OutputItems } from "./items.js";

const finishReason = finishReasons({
  stop: ["completed"],
  length: ["max_output_tokens"],
  "content-filter": ["content_filter"],
});

const DELTA = deltaPaths(["delta"], ["output_index", "content_index", "summary_index"]);

/** The piece of its reasoning item that an event is about. */
function pieceOf(type: string, frame: JsonObject): [type: "summary" | "text", section: number] {
  return type.includes("summary") ? ["summary", count(frame.summary_index)] : ["text", count(frame.content_index)];
}

class ResponsesAdapter implements WireAdapter {
  private readonly items: OutputItems;

  constructor(private readonly message: Message) {
    this.items = new OutputItems(message);
  }

  read(frame: JsonObject, source: string): DeltaPaths | undefined {
    const { message, items } = this;
    const index = count(frame.output_index);
    const { type } = frame;
    switch (type) {
      case "response.output_text.delta":
      case "response.refusal.delta": {
        const refusal = type === "response.refusal.delta";
        const text = string(frame.delta);
        if (text) message.text.append(this.block(frame, refusal), text, refusal);
        return DELTA;
      }
      case "response.reasoning_summary_text.delta":
      case "response.reasoning_text.delta":
        message.reasoning.append(items.at(index, "reasoning").key, string(frame.delta), ...pieceOf(type, frame));
        return DELTA;
      case "response.function_call_arguments.delta":
        message.calls.append(items.at(index, "function_call").key, string(frame.delta));
        return DELTA;
      case "response.output_item.added":
        items.stated(index, object(frame.item), true);
        break;
      case "response.output_item.done":
        this.close(items.stated(index, object(frame.item), false), object(frame.item), frame, source);
        break;
      case "response.output_text.annotation.added": {
        const key = this.block(frame, false);
        const { blocks } = items.at(index, "message");
        blocks.set(key, (blocks.get(key) ?? 0) + 1);
        message.text.annotate(key, { annotations: [frame.annotation ?? null] });
        break;
      }
      case "response.output_text.done":
      case "response.refusal.done":
      case "response.reasoning_summary_text.done":
      case "response.reasoning_text.done":
      case "response.function_call_arguments.done":
        this.readPartDone(type, frame);
        break;
      case "response.created":
      case "response.queued":
      case "response.in_progress":
        this.describe(object(frame.response));
        break;
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
      case "response.done":
        this.finish(type, frame, source);
        break;
      case "response.content_part.added":
      case "response.content_part.done":
      case "response.reasoning_summary_part.added":
      case "response.reasoning_summary_part.done":
      case "keepalive":
        return INERT;
      default:
        message.unknown.pass(frame);
        return INERT;
    }
    return undefined;
  }

  flush(): void {
    this.items.flush();
  }

  /** The key of the text block that a part event names. */
  private block(frame: JsonObject, refusal: boolean): string {
    const item = this.items.at(count(frame.output_index), "message");
    const key = blockKey(item, count(frame.content_index), refusal);
    if (!item.blocks.has(key)) item.blocks.set(key, 0);
    return key;
  }

  /** These restate a part. They matter only when no delta came, as the item's own end outranks them. */
  private readPartDone(type: string, frame: JsonObject): void {
    const { message, items } = this;
    const index = count(frame.output_index);
    if (type === "response.function_call_arguments.done") {
      const item = items.at(index, "function_call");
      if (!item.closed) message.calls.suggestArguments(item.key, string(frame.arguments));
    } else if (type.startsWith("response.reasoning")) {
      const item = items.at(index, "reasoning");
      if (!item.closed) message.reasoning.suggest(item.key, string(frame.text), ...pieceOf(type, frame));
    } else {
      const refusal = type === "response.refusal.done";
      const item = items.at(index, "message");
      const text = string(refusal ? frame.refusal : frame.text);
      if (!text || item.closed || item.blocks.has(blockKey(item, count(frame.content_index), refusal))) return;
      message.text.append(this.block(frame, refusal), text, refusal);
    }
  }

  private close(item: Item, stated: JsonObject, frame: JsonObject, source: string): void {
    const isCall = item.type === "function_call";
    this.items.close(item, stated, isCall ? argumentText(this.message.out, stated.arguments, frame, source) : "");
  }

  private describe(response: JsonObject): void {
    const { message } = this;
    message.responseId = string(response.id) || message.responseId;
    message.model = string(response.model) || message.model;
    const { usage } = response;
    if (!isObject(usage)) return;
    const inputDetails = object(usage.input_tokens_details);
    message.usage = usageOf({
      inputTokens: count(usage.input_tokens),
      outputTokens: count(usage.output_tokens),
      totalTokens: count(usage.total_tokens),
      cachedInputTokens: count(inputDetails.cached_tokens),
      cacheWriteTokens: count(inputDetails.cache_write_tokens),
      reasoningTokens: count(object(usage.output_tokens_details).reasoning_tokens),
    });
  }

  private finish(type: string, frame: JsonObject, source: string): void {
    const { message, items } = this;
    // The output is the message itself, which a stored completion need not hold twice.
    const { output, ...raw } = object(frame.response);
    this.describe(raw);
    if (type === "response.failed" || raw.status === "failed") {
      items.flush();
      message.fail(providerError(raw, "The response failed"));
      return;
    }
    const native = string(object(raw.incomplete_details).reason) || string(raw.status);
    const reason = finishReason(native || (type === "response.incomplete" ? "incomplete" : "completed"));
    const stated = list(output).map(object);
    if (stated.length !== items.all.length || items.all.some((item) => !item.closed)) {
      for (const [position, streamed] of pairWithStreamed(stated, items.all).entries()) {
        const whole = stated[position] as JsonObject;
        const item = streamed ?? items.open(position, whole);
        // An item of a response that was stopped is not finished unless it says so.
        const unfinished = item.type === "function_call" && reason !== "stop" && whole.status !== "completed";
        this.close(item, unfinished ? { ...whole, status: "incomplete" } : whole, frame, source);
      }
    }
    items.flush();
    message.settleCalls("incomplete");
    message.complete({ reason, native, raw });
  }
}

export const openaiResponses: WireDefinition = {
  recognizes: (frame) => string(frame.type).startsWith("response."),
  requestIdHeaders: ["apim-request-id"],
  create: (message) => new ResponsesAdapter(message),
};
