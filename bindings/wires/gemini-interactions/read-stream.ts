import type { Message } from "../../accumulator/message.js";
import { deltaPaths, type WireAdapter, type WireDefinition } from "../../codec/adapter.js";
import { argumentText } from "../../codec/argument-text.js";
import { count, finishReasons, isGiven, list, object, string } from "../../codec/fields.js";
import { failedFinish, providerError } from "../../codec/provider-error.js";
import type { DeltaPaths } from "../../engines/engine.js";
import { usageOf } from "../../model/final.js";
import { isObject, type JsonObject, type JsonValue } from "../../util/json.js";

const finishReason = finishReasons({ stop: ["completed"], "tool-calls": ["requires_action"], length: ["incomplete"] });

const reads = ["event_type", "index", "delta.type", "delta.content.type"];
const TEXT = deltaPaths(["delta.text"], reads);
const SUMMARY = deltaPaths(["delta.content.text"], reads);
const ARGUMENTS = deltaPaths(["delta.arguments"], reads);

class InteractionsAdapter implements WireAdapter {
  /** The type of each open step, by index. */
  private readonly steps = new Map<number, string>();
  /** Media splits a step's text, and the text that follows must come after it. */
  private textRun = 0;
  private status = "";

  constructor(private readonly message: Message) {}

  readTrailing(frame: JsonObject): boolean {
    const usage = object(frame.interaction).usage ?? frame.usage ?? object(frame.metadata).total_usage;
    if (!isObject(usage)) return false;
    const reasoningTokens = count(usage.total_thought_tokens);
    this.message.usage = usageOf({
      inputTokens: count(usage.total_input_tokens) + count(usage.total_tool_use_tokens),
      outputTokens: count(usage.total_output_tokens) + reasoningTokens,
      totalTokens: count(usage.total_tokens),
      cachedInputTokens: count(usage.total_cached_tokens),
      reasoningTokens,
    });
    return true;
  }

  read(frame: JsonObject, source: string): DeltaPaths | undefined {
    const { message } = this;
    const index = count(frame.index);
    const interaction = object(frame.interaction);
    message.responseId ||= string(interaction.id);
    message.model ||= string(interaction.model);
    switch (frame.event_type) {
      case "step.delta":
        return this.readDelta(index, object(frame.delta), frame);
      case "step.start":
        this.stop(index);
        this.start(index, object(frame.step), frame, source);
        break;
      case "step.stop":
        this.stop(index);
        break;
      case "interaction.created":
        break;
      case "interaction.status_update":
        this.status = string(frame.status);
        break;
      case "interaction.completed":
        this.finish(interaction);
        break;
      default:
        message.unknown.pass(frame);
    }
    return undefined;
  }

  private start(index: number, step: JsonObject, frame: JsonObject, source: string): void {
    const { message } = this;
    const type = string(step.type);
    this.steps.set(index, type);
    if (type === "model_output") {
      this.textRun++;
      for (const content of list(step.content)) this.readOutput(index, object(content));
    } else if (type === "thought") {
      message.reasoning.open(index);
      for (const content of list(step.summary)) this.readSummary(index, content);
      message.reasoning.sign(index, string(step.signature));
    } else if (type === "function_call") {
      message.calls.update(index, {
        name: string(step.name),
        callId: string(step.id),
        signature: string(step.signature),
      });
      if (isGiven(step.arguments))
        message.calls.suggestArguments(index, argumentText(message.out, step.arguments, frame, source));
    } else {
      message.unknown.open(index, step);
    }
  }

  private readDelta(index: number, delta: JsonObject, frame: JsonObject): DeltaPaths | undefined {
    const { message } = this;
    const step = this.steps.get(index);
    switch (delta.type) {
      case "text":
        message.text.append(this.textKey(index), string(delta.text));
        return TEXT;
      case "thought_summary":
        this.readSummary(index, delta.content);
        return SUMMARY;
      case "arguments_delta":
        if (step === "function_call") message.calls.append(index, string(delta.arguments));
        else message.unknown.appendJson(index, string(delta.arguments));
        return ARGUMENTS;
      case "thought_signature":
        if (step === "function_call") message.calls.update(index, { signature: string(delta.signature) });
        else message.reasoning.sign(index, string(delta.signature));
        break;
      case "text_annotation_delta":
        this.readOutput(index, { type: "text", annotations: delta.annotations ?? [] });
        break;
      case step:
        message.unknown.merge(index, delta);
        break;
      default:
        if (step === "model_output") this.readOutput(index, delta);
        else message.unknown.pass(frame);
    }
    return undefined;
  }

  private textKey(index: number): string {
    return `${index}:${this.textRun}`;
  }

  private readOutput(index: number, content: JsonObject): void {
    const { text, unknown } = this.message;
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
    if (typeof text === "string") this.message.reasoning.append(index, text);
    else this.message.unknown.pass(content ?? null);
  }

  private stop(index: number): void {
    const { message } = this;
    const type = this.steps.get(index);
    this.steps.delete(index);
    if (type === "thought") message.reasoning.end(index);
    // Whether the token limit cut a call shows only in the interaction's last status.
    else if (type === "function_call") message.calls.end(index, "undecided");
    else if (type !== undefined && type !== "model_output") message.unknown.end(index, type, "arguments");
  }

  private finish(interaction: JsonObject): void {
    const native = string(interaction.status) || this.status;
    if (native === "failed") {
      this.message.fail(isGiven(interaction.error) ? providerError(interaction) : failedFinish(native, interaction));
      return;
    }
    for (const index of this.steps.keys()) this.stop(index);
    const reason = finishReason(native);
    this.message.settleCalls(reason === "stop" || reason === "tool-calls" ? "finished" : "incomplete");
    this.message.complete({ reason, native, raw: interaction });
  }
}

export const geminiInteractions: WireDefinition = {
  recognizes: (frame) => /^(interaction|step)\./.test(string(frame.event_type)),
  create: (message) => new InteractionsAdapter(message),
};
