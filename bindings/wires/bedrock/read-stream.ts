import { verdictOf } from "../../accumulator/tool-calls.js";
import { joinBase64 } from "../../codec/base64-pieces.js";
import { callLabel, count, list, object, string, tokens } from "../../codec/fields.js";
import { FinishReasons } from "../../codec/finish-reasons.js";
import type { MessageSink } from "../../codec/message-sink.js";
import { failedFinish, wordsOf } from "../../codec/provider-error.js";
import { deltaPaths, type ReaderContext, type StreamFormat, type StreamReader } from "../../codec/stream-reader.js";
import type { DeltaPaths } from "../../engines/fast-path.js";
import { isObject, type JsonObject, type JsonValue } from "../../util/json.js";

export const REASONS = /* @__PURE__ */ new FinishReasons({ "content-filter": "content_filtered guardrail_intervened" });

// These paths are within a message's payload, which is not wrapped in the event's name.
const DELTA = /* @__PURE__ */ deltaPaths(
  ["delta.text", "delta.toolUse.input", "delta.reasoningContent.text"],
  ["contentBlockIndex", "delta"],
);
const CLIENT_CALL = "call";

/** `p` is random padding. */
function withoutPadding({ p: _, ...event }: JsonObject): JsonObject {
  return event;
}

/** Reads events as the AWS SDK gives them: the payload wrapped in a member that is named for the event. */
class BedrockReader implements StreamReader {
  /** The kind of each block that had a start event, by index. Text and reasoning have none. */
  private readonly started = new Map<number, string>();
  /** Redacted reasoning so far, by index. */
  private readonly redacted = new Map<number, string[]>();
  /** The `callLabel` of the latest block, until one stops. */
  private openCall = "";
  private stop: JsonObject | undefined;
  private metadata: JsonObject | undefined;

  constructor(
    private readonly sink: MessageSink,
    private readonly context: ReaderContext,
  ) {}

  read(frame: JsonObject): DeltaPaths | undefined {
    const { sink } = this;
    const name = Object.keys(frame).find((key) => frame[key] !== undefined) ?? "";
    const event = object(frame[name]);
    const index = count(event.contentBlockIndex);
    let paths: DeltaPaths | undefined;
    if (name === "contentBlockDelta") {
      paths = this.readDelta(index, object(event.delta), frame);
    } else if (name === "contentBlockStart") {
      this.start(index, object(event.start));
    } else if (name === "contentBlockStop") {
      this.close(index);
    } else if (name === "messageStop") {
      this.readStop(withoutPadding(event));
    } else if (name === "metadata") {
      this.metadata = withoutPadding(event);
      this.readUsage(event.usage);
    } else if (name.endsWith("Exception")) {
      this.flush();
      sink.fail(failedFinish(name, withoutPadding(event), wordsOf(event)));
    } else if (name !== "messageStart") {
      sink.unknown.pass(frame);
    }
    if (this.metadata && !sink.ended) this.end(false);
    return this.stop ? undefined : paths;
  }

  end(torn: boolean): void {
    if (!this.stop) return;
    const native = string(this.stop.stopReason);
    const raw = { ...this.stop, ...this.metadata };
    this.flush();
    if (REASONS.isFailure(native)) this.sink.fail(failedFinish(native, raw));
    else if (!torn) this.sink.complete({ reason: REASONS.normalize(native), native, raw });
  }

  flush(): void {
    for (const index of this.redacted.keys()) this.closeRedacted(index);
  }

  private start(index: number, start: JsonObject): void {
    const [kind] = Object.keys(start);
    if (kind === undefined) return;
    const block = object(start[kind]);
    const isClientCall = kind === "toolUse" && block.type !== "server_tool_use";
    const label = callLabel(index, block.toolUseId, block.name);
    if (label !== this.openCall) this.close(index);
    this.openCall = label;
    this.sink.budget.reserve(kind);
    this.started.set(index, isClientCall ? CLIENT_CALL : kind);
    if (isClientCall) this.sink.calls.update(index, { name: string(block.name), callId: string(block.toolUseId) });
    else this.sink.unknown.open(index, block);
  }

  /** A failure ends the stream only after `metadata`, which has the usage. Open calls are not delivered meanwhile. */
  private readStop(stop: JsonObject): void {
    const native = string(stop.stopReason);
    this.stop = stop;
    this.flush();
    if (!REASONS.isFailure(native)) this.sink.resolveCalls(verdictOf(REASONS.normalize(native)));
  }

  private readDelta(index: number, delta: JsonObject, frame: JsonObject): DeltaPaths | undefined {
    const { sink } = this;
    const kind = this.started.get(index);
    if (typeof delta.text === "string") {
      sink.text.append(index, delta.text);
      return DELTA;
    }
    if (isObject(delta.toolUse)) {
      const { input } = delta.toolUse;
      if (input === undefined) sink.damageOpenParts();
      if ((kind ?? CLIENT_CALL) === CLIENT_CALL) sink.calls.append(index, this.context.argumentText(input));
      else sink.unknown.appendJson(index, this.context.argumentText(input));
      return typeof input === "string" ? DELTA : undefined;
    }
    if (isObject(delta.reasoningContent)) return this.readReasoning(index, delta.reasoningContent);
    if (isObject(delta.citation)) {
      sink.text.annotate(index, { citations: [delta.citation] });
    } else if (kind === "toolResult" && delta.toolResult) {
      sink.unknown.merge(index, { content: [...list(delta.toolResult)] });
    } else if (kind === "image" && delta.image) {
      sink.unknown.merge(index, object(delta.image));
    } else {
      if (kind === CLIENT_CALL) sink.damageOpenParts();
      sink.unknown.pass(frame);
    }
    return undefined;
  }

  private readReasoning(index: number, { text, signature, redactedContent }: JsonObject): DeltaPaths | undefined {
    const { reasoning, budget } = this.sink;
    reasoning.open(index);
    reasoning.append(index, string(text));
    reasoning.sign(index, string(signature));
    const data = string(redactedContent);
    if (data === "" || !budget.keepsContent) return DELTA;
    budget.spend(data.length);
    budget.keepValues(1);
    const pieces = this.redacted.get(index) ?? [];
    pieces.push(data);
    this.redacted.set(index, pieces);
    return undefined;
  }

  private closeRedacted(index: number): void {
    const pieces = this.redacted.get(index);
    if (pieces === undefined) return;
    this.redacted.delete(index);
    for (const piece of pieces) this.sink.budget.spend(-piece.length);
    for (const data of joinBase64(pieces))
      this.sink.reasoning.restate(index, { content: [{ type: "redacted", data }] });
  }

  private close(index: number): void {
    const { sink } = this;
    const kind = this.started.get(index);
    this.openCall = "";
    this.closeRedacted(index);
    sink.reasoning.end(index);
    if (kind === CLIENT_CALL) sink.calls.end(index, "undecided");
    else if (kind !== undefined) sink.unknown.end(index, kind, "input");
  }

  private readUsage(usage: JsonValue | undefined): void {
    if (!isObject(usage)) return;
    const cachedInputTokens = tokens(usage.cacheReadInputTokens);
    const cacheWriteTokens = tokens(usage.cacheWriteInputTokens);
    this.sink.reportUsage({
      inputTokens: tokens(usage.inputTokens) + cachedInputTokens + cacheWriteTokens,
      outputTokens: tokens(usage.outputTokens),
      totalTokens: tokens(usage.totalTokens),
      cachedInputTokens,
      cacheWriteTokens,
      cacheWrite1hTokens: tokens(
        object(list(usage.cacheDetails).find((entry) => object(entry).ttl === "1h")).inputTokens,
      ),
    });
  }
}

export const bedrock: StreamFormat = {
  recognizes: (frame) =>
    Object.keys(frame).some((key) => /^(messageStart|contentBlock(Start|Delta)|\w+Exception)$/.test(key)),
  createReader: (sink, context) => new BedrockReader(sink, context),
};
