import { count, isGiven, list, object, string } from "../../codec/fields.js";
import { FinishReasons } from "../../codec/finish-reasons.js";
import type { MessageSink } from "../../codec/message-sink.js";
import { openaiUsage } from "../../codec/openai-usage.js";
import { failedFinish, providerError } from "../../codec/provider-error.js";
import {
  deltaPaths,
  NO_DELTA,
  type ReaderContext,
  type StreamFormat,
  type StreamReader,
} from "../../codec/stream-reader.js";
import type { DeltaPaths } from "../../engines/fast-path.js";
import { isObject, type JsonObject } from "../../util/json.js";
import { pairWithStreamed } from "./final-output.js";
import { CUSTOM_CALL, type Item } from "./item-index.js";
import { OutputItems } from "./items.js";

const REASONS = /* @__PURE__ */ new FinishReasons({ stop: "completed" });

function pathsFor(pinsItemId: boolean, counts: boolean): DeltaPaths {
  const pinned = ["output_index", "content_index", "summary_index", ...(pinsItemId ? ["item_id", "call_id"] : [])];
  return { ...deltaPaths(["delta"], pinned), counter: counts ? "sequence_number" : undefined };
}

/** By whether ids are needed to tell the item, and then by whether the sequence number must be checked. */
const PATHS = /* @__PURE__ */ [false, true].map((pinsItemId) => [
  pathsFor(pinsItemId, false),
  pathsFor(pinsItemId, true),
]);

/** The piece of its reasoning item that an event is about. */
function pieceOf(type: string, frame: JsonObject): [type: "summary" | "text", section: number] {
  return type.includes("summary") ? ["summary", count(frame.summary_index)] : ["text", count(frame.content_index)];
}

class ResponsesReader implements StreamReader {
  private readonly items: OutputItems;
  /** The last sequence number that was read, and whether it was out of turn. */
  private sequence: number | undefined;
  private isOutOfTurn = false;

  constructor(
    private readonly sink: MessageSink,
    private readonly context: ReaderContext,
  ) {
    this.items = new OutputItems(sink, context);
  }

  restarts({ type, response }: JsonObject): boolean {
    const id = type === "response.created" && this.sink.hasOutput && string(object(response).id);
    return Boolean(id) && id !== this.sink.responseId;
  }

  readTotals({ sequence_number: number }: JsonObject): boolean {
    const isNumbered = typeof number === "number";
    this.isOutOfTurn = isNumbered && this.sequence !== undefined && number !== this.sequence + 1;
    if (isNumbered) this.sequence = number;
    return false;
  }

  read(frame: JsonObject): DeltaPaths | undefined {
    const { sink, items } = this;
    const { type } = frame;
    // The fast path checks the numbers only while a call is open, and that is the only time a gap matters.
    if (this.isOutOfTurn && sink.hasIntactCall) sink.damageOpenParts();
    switch (type) {
      case "response.output_text.delta":
      case "response.refusal.delta":
        items.messages.append(
          items.of(frame, "message"),
          frame,
          string(frame.delta),
          type === "response.refusal.delta",
        );
        return this.paths(frame);
      case "response.reasoning_summary_text.delta":
      case "response.reasoning_text.delta":
        sink.reasoning.append(items.of(frame, "reasoning").key, string(frame.delta), ...pieceOf(type, frame));
        return this.paths(frame);
      case "response.function_call_arguments.delta":
      case "response.function_call_arguments.done":
        return this.readArguments(items.of(frame, "function_call"), frame, frame.arguments);
      case "response.custom_tool_call_input.delta":
      case "response.custom_tool_call_input.done": {
        const item = items.of(frame, CUSTOM_CALL);
        if (item.isCall) return this.readArguments(item, frame, frame.input);
        break;
      }
      case "response.output_item.added":
        items.announce(frame, object(frame.item));
        return undefined;
      case "response.output_item.done":
        if (this.hasLostType(object(frame.item))) break;
        items.close(items.closedBy(frame, object(frame.item)), object(frame.item), true);
        return undefined;
      case "response.output_text.annotation.added":
        items.messages.annotate(items.of(frame, "message"), frame);
        return undefined;
      // These restate a part. They matter only when no delta came, as the item's own end outranks them.
      case "response.output_text.done":
      case "response.refusal.done":
        items.messages.appendIfMissing(items.of(frame, "message"), frame, type === "response.refusal.done");
        return undefined;
      case "response.reasoning_summary_text.done":
      case "response.reasoning_text.done": {
        const item = items.of(frame, "reasoning");
        if (!item.closed) sink.reasoning.appendIfMissing(item.key, string(frame.text), ...pieceOf(type, frame));
        return undefined;
      }
      case "response.created":
      case "response.queued":
      case "response.in_progress":
        this.describe(object(frame.response));
        return undefined;
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
      case "response.cancelled":
      case "response.done":
        this.finish(type, object(frame.response));
        return undefined;
      case "response.content_part.added":
      case "response.content_part.done":
      case "response.reasoning_summary_part.added":
      case "response.reasoning_summary_part.done":
      case "keepalive":
        return NO_DELTA;
    }
    // A call's own event of no known type may be a fragment whose type was damaged.
    if (typeof frame.delta === "string" && items.isAboutFunctionCall(frame)) sink.damageOpenParts();
    sink.unknown.pass(frame);
    return NO_DELTA;
  }

  flush(): void {
    this.items.flush();
  }

  /** An item whose type was damaged would be taken for a new one, of an unknown type. */
  private hasLostType({ type }: JsonObject): boolean {
    return this.sink.readsGarbledFrame && this.sink.intact(string(type)) === "";
  }

  private paths(frame: JsonObject): DeltaPaths | undefined {
    const counts = typeof frame.sequence_number === "number" && this.sink.hasIntactCall;
    return PATHS[Number(this.items.neededIds)]?.[Number(counts)];
  }

  private readArguments(item: Item, frame: JsonObject, whole: JsonObject[string] | undefined): DeltaPaths | undefined {
    const { sink, context } = this;
    if (string(frame.type).endsWith(".done")) {
      if (item.closed) return undefined;
      // Where no item was announced, this may be the only event that names the call.
      if (frame.name) sink.calls.update(item.key, { name: string(frame.name), callId: string(frame.call_id) });
      sink.calls.restate(item.key, { argumentsJson: context.argumentText(whole) });
      return undefined;
    }
    if (frame.delta === undefined) sink.damageOpenParts();
    sink.calls.append(item.key, context.argumentText(frame.delta));
    return typeof frame.delta === "string" ? this.paths(frame) : undefined;
  }

  private describe({ id, model, usage }: JsonObject): void {
    const { sink } = this;
    sink.responseId = sink.intact(string(id)) || sink.responseId;
    sink.model = sink.intact(string(model)) || sink.model;
    if (isObject(usage)) sink.reportUsage(openaiUsage(usage, "responses"));
  }

  /** The output is the message itself, which a stored completion need not hold twice. */
  private finish(type: string, response: JsonObject): void {
    const { sink, items } = this;
    // A rest pattern would be several times slower. Every copy that is handed on leaves an undefined member out.
    const raw = { ...response };
    (raw as Partial<JsonObject>).output = undefined;
    const status = string(raw.status);
    const byType = type === "response.done" ? "completed" : type.slice("response.".length);
    const native = string(object(raw.incomplete_details).reason) || status;
    const failure = [native, status, byType].find((word) => REASONS.isFailure(word));
    this.describe(raw);
    const hasError = isGiven(raw.error);
    this.readFinalOutput(list(response.output).map(object), hasError || failure !== undefined);
    items.flush();
    if (hasError) sink.fail(providerError(raw, "The response failed"));
    else if (failure) sink.fail(failedFinish(failure, raw));
    else sink.complete({ reason: REASONS.normalize(native || byType), native, raw });
  }

  /** A response that failed still has its words, but it closes no call. */
  private readFinalOutput(stated: JsonObject[], failed: boolean): void {
    const { items } = this;
    const { all } = items;
    const isSettled = ({ closed, garbled, type, isCall }: Item, position: number): boolean =>
      closed && !garbled && type === stated[position]?.type && !(isCall && this.sink.calls.anyDeferred);
    if (stated.length === all.length && all.every(isSettled)) return;
    for (const [position, streamed] of pairWithStreamed(stated, all).entries()) {
      const whole = stated[position] as JsonObject;
      if (this.hasLostType(whole)) continue;
      const hasWords = !whole.call_id && (isGiven(whole.content) || isGiven(whole.summary));
      if (!failed || hasWords) items.restateAtEnd(streamed ?? items.open(position, whole), whole);
    }
  }
}

export const openaiResponses: StreamFormat = {
  recognizes: (frame) => string(frame.type).startsWith("response."),
  prunable: {
    events: [
      "response.created",
      "response.in_progress",
      "response.content_part.added",
      "response.content_part.done",
      "response.reasoning_summary_part.added",
      "response.reasoning_summary_part.done",
    ],
    pruned: ["response", "part"],
    // The last two are for `check-answer.ts`.
    kept: ["response.id", "response.model", "response.usage", "response.output", "part.type"],
  },
  createReader: (sink, context) => new ResponsesReader(sink, context),
};
