import { verdictOf } from "../../accumulator/tool-calls.js";
import { count, list, object, string } from "../../codec/fields.js";
import { FinishReasons } from "../../codec/finish-reasons.js";
import { type MessageSink, passUnknownEvent } from "../../codec/message-sink.js";
import { failedFinish } from "../../codec/provider-error.js";
import { NO_DELTA, type ReaderContext, type StreamFormat, type StreamReader } from "../../codec/stream-reader.js";
import type { DeltaPaths } from "../../engines/fast-path.js";
import { isObject, type JsonObject, type JsonValue } from "../../util/json.js";
import { ContentBlocks } from "./blocks.js";
import { overlayUsage } from "./usage.js";

export const REASONS = /* @__PURE__ */ new FinishReasons();

class AnthropicReader implements StreamReader {
  private readonly blocks: ContentBlocks;
  private nativeReason = "";
  private lastDelta: JsonObject | undefined;

  constructor(
    private readonly sink: MessageSink,
    context: ReaderContext,
  ) {
    this.blocks = new ContentBlocks(sink, context);
  }

  get awaits(): StreamReader["awaits"] {
    return this.nativeReason && this.lastDelta ? "event" : undefined;
  }

  restarts({ type, message }: JsonObject): boolean {
    const id = type === "message_start" && this.sink.hasOutput && string(object(message).id);
    return Boolean(id) && id !== this.sink.messageId;
  }

  read(frame: JsonObject): DeltaPaths | undefined {
    const { blocks } = this;
    const index = count(frame.index);
    switch (frame.type) {
      case "content_block_delta":
        return blocks.readDelta(index, object(frame.delta), frame);
      case "content_block_start":
        blocks.start(index, object(frame.content_block));
        break;
      case "content_block_stop":
        if (frame.incomplete === true) blocks.retract(index);
        else blocks.stop(index);
        break;
      case "message_start":
        this.start(object(frame.message));
        break;
      case "message_delta":
        this.lastDelta = frame;
        this.readOutcome(object(frame.delta), frame.usage, frame);
        break;
      case "message_stop":
        this.complete();
        break;
      case "ping":
        return NO_DELTA;
      default:
        passUnknownEvent(this.sink, frame);
    }
    return undefined;
  }

  end(): void {
    if (this.nativeReason) this.complete();
  }

  private start(message: JsonObject): void {
    const { sink, blocks } = this;
    // After output, this can only be the same start again.
    if (sink.hasOutput) return;
    sink.messageId = string(message.id);
    sink.model = string(message.model);
    // With programmatic tool calling, the whole turn can be here.
    for (const block of list(message.content)) blocks.addWhole(object(block));
    this.readOutcome(message, message.usage, message);
  }

  private complete(): void {
    const native = this.nativeReason;
    this.sink.complete({ reason: REASONS.normalize(native), native, raw: this.lastDelta });
  }

  private readOutcome(outcome: JsonObject, usage: JsonValue | undefined, raw: JsonObject): void {
    const { sink } = this;
    if (isObject(usage)) sink.reportUsage(overlayUsage(sink.usage, usage));
    const native = string(outcome.stop_reason);
    if (!native) return;
    this.nativeReason = native;
    if (REASONS.isFailure(native)) sink.fail(failedFinish(native, raw));
    else if (native === "schema_enforcement_failed") sink.calls.retractAll();
    else sink.resolveCalls(verdictOf(REASONS.normalize(native)));
  }
}

export const anthropic: StreamFormat = {
  recognizes: ({ type }) =>
    type === "message_start" || type === "content_block_start" || type === "content_block_delta",
  createReader: (sink, context) => new AnthropicReader(sink, context),
};
