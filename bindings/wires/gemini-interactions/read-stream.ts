import { callLabel, count, isGiven, list, object, string, tokens } from "../../codec/fields.js";
import { FinishReasons } from "../../codec/finish-reasons.js";
import { type MessageSink, passUnknownEvent } from "../../codec/message-sink.js";
import { failedFinish, providerError } from "../../codec/provider-error.js";
import { deltaPaths, type ReaderContext, type StreamFormat, type StreamReader } from "../../codec/stream-reader.js";
import type { DeltaPaths } from "../../engines/fast-path.js";
import { isObject, type JsonObject, type JsonValue } from "../../util/json.js";

const REASONS = /* @__PURE__ */ new FinishReasons({ stop: "completed", length: "incomplete" });

const PINNED = ["event_type", "index", "delta.type", "delta.content.type"];
const TOTALS = ["usage", "metadata.total_usage", "interaction.usage"];
const TEXT = /* @__PURE__ */ deltaPaths(["delta.text"], PINNED, TOTALS);
const SUMMARY = /* @__PURE__ */ deltaPaths(["delta.content.text"], PINNED, TOTALS);
const ARGUMENTS = /* @__PURE__ */ deltaPaths(["delta.arguments"], PINNED, TOTALS);

class InteractionsReader implements StreamReader {
  /** The type of each open step, by index. */
  private readonly steps = new Map<number, string>();
  /** Media splits a step's text, and the text that follows must come after it. */
  private textRun = 0;
  private status = "";
  /** The `callLabel` of the latest call, until a step stops. */
  private openCall = "";

  constructor(
    private readonly sink: MessageSink,
    private readonly context: ReaderContext,
  ) {}

  readTotals(frame: JsonObject): boolean {
    const usage = object(frame.interaction).usage ?? frame.usage ?? object(frame.metadata).total_usage;
    if (!isObject(usage)) return false;
    const reasoningTokens = tokens(usage.total_thought_tokens);
    this.sink.reportUsage({
      inputTokens: tokens(usage.total_input_tokens) + tokens(usage.total_tool_use_tokens),
      outputTokens: tokens(usage.total_output_tokens) + reasoningTokens,
      totalTokens: tokens(usage.total_tokens),
      cachedInputTokens: tokens(usage.total_cached_tokens),
      reasoningTokens,
    });
    return true;
  }

  read(frame: JsonObject): DeltaPaths | undefined {
    const { sink } = this;
    const index = count(frame.index);
    const interaction = object(frame.interaction);
    sink.responseId ||= string(interaction.id);
    sink.model ||= string(interaction.model);
    switch (frame.event_type) {
      case "step.delta":
        return this.readDelta(index, object(frame.delta), frame);
      case "step.start":
        this.start(index, object(frame.step));
        break;
      case "step.stop":
        this.stop(index);
        break;
      case "interaction.created":
        break;
      case "interaction.status_update":
        this.noteStatus(frame);
        break;
      case "interaction.completed":
        this.finish(interaction);
        break;
      default:
        passUnknownEvent(sink, frame);
    }
    return undefined;
  }

  end(): void {
    if (REASONS.isFailure(this.status)) this.finish({});
  }

  /** A failure ends the stream only at `interaction.completed`, which has the usage, but nothing undoes it. */
  private noteStatus({ status }: JsonObject): void {
    if (!REASONS.isFailure(this.status)) this.status = string(status) || this.status;
  }

  private start(index: number, step: JsonObject): void {
    const { sink } = this;
    const type = string(step.type);
    const label = type === "function_call" ? callLabel(index, step.id, step.name) : "";
    if (label === "" || label !== this.openCall) this.stop(index);
    this.openCall = label;
    sink.budget.reserve(type);
    this.steps.set(index, type);
    if (type === "model_output") {
      this.textRun++;
      sink.text.endPassage();
      for (const content of list(step.content).map(object)) {
        // Annotations count from the start of their own text.
        if (isGiven(content.annotations)) this.textRun++;
        this.readOutput(index, content);
      }
      if (isGiven(step.error)) sink.fail(providerError(step));
    } else if (type === "thought") {
      sink.reasoning.open(index);
      for (const content of list(step.summary)) this.readSummary(index, content);
      sink.reasoning.sign(index, string(step.signature));
    } else if (type === "function_call") {
      sink.calls.update(index, {
        name: string(step.name),
        callId: string(step.id),
        signature: string(step.signature),
      });
      if (isGiven(step.arguments)) sink.calls.setFallback(index, this.context.argumentText(step.arguments));
    } else {
      sink.unknown.open(index, step);
    }
  }

  private readDelta(index: number, delta: JsonObject, frame: JsonObject): DeltaPaths | undefined {
    const { sink } = this;
    const step = this.steps.get(index);
    switch (delta.type) {
      case "text":
        sink.text.append(this.textKey(index), string(delta.text));
        return TEXT;
      case "thought_summary":
        this.readSummary(index, delta.content);
        return SUMMARY;
      case "arguments_delta": {
        const fragment = this.context.argumentText(delta.arguments);
        if (delta.arguments === undefined) sink.damageOpenParts();
        // Without its step's start, the call has no name and is reported.
        if (step === "function_call" || step === undefined) sink.calls.append(index, fragment);
        else sink.unknown.appendJson(index, fragment);
        return typeof delta.arguments === "string" ? ARGUMENTS : undefined;
      }
      case "thought_signature":
        if (step === "function_call") sink.calls.update(index, { signature: string(delta.signature) });
        else sink.reasoning.sign(index, string(delta.signature));
        break;
      case "text_annotation_delta":
        this.readOutput(index, { type: "text", annotations: delta.annotations ?? [] });
        break;
      case step:
        sink.unknown.merge(index, delta);
        break;
      default:
        if (step === "model_output") this.readOutput(index, delta);
        else if (step === "function_call") passUnknownEvent(sink, frame);
        else sink.unknown.pass(frame);
    }
    return undefined;
  }

  private textKey(index: number): string {
    return `${index}:${this.textRun}`;
  }

  private readOutput(index: number, content: JsonObject): void {
    const { text, unknown } = this.sink;
    if (content.type !== "text") {
      unknown.add(string(content.type), content);
      this.textRun++;
      return;
    }
    text.append(this.textKey(index), string(content.text));
    if (isGiven(content.annotations)) text.annotate(this.textKey(index), { annotations: content.annotations });
  }

  private readSummary(index: number, content: JsonValue | undefined): void {
    const { text } = object(content);
    if (typeof text === "string") this.sink.reasoning.append(index, text);
    else this.sink.unknown.pass(content ?? null);
  }

  private stop(index: number): void {
    const { sink } = this;
    const type = this.steps.get(index);
    this.steps.delete(index);
    this.openCall = "";
    if (type === "thought") sink.reasoning.end(index);
    // Whether the token limit cut a call shows only in the interaction's last status.
    else if (type === "function_call") sink.calls.end(index, "undecided");
    else if (type !== undefined && type !== "model_output") sink.unknown.end(index, type, "arguments");
  }

  private finish(interaction: JsonObject): void {
    this.noteStatus(interaction);
    const native = this.status;
    if (REASONS.isFailure(native) || isGiven(interaction.error)) {
      this.sink.fail(isGiven(interaction.error) ? providerError(interaction) : failedFinish(native, interaction));
      return;
    }
    for (const index of this.steps.keys()) this.stop(index);
    this.sink.complete({ reason: REASONS.normalize(native), native, raw: interaction });
  }
}

export const geminiInteractions: StreamFormat = {
  recognizes: (frame) => /^(interaction|step)\./.test(string(frame.event_type)),
  createReader: (sink, context) => new InteractionsReader(sink, context),
};
