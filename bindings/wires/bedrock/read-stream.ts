import { callEndingFor, type Message } from "../../accumulator/message.js";
import type { WireAdapter, WireDefinition } from "../../codec/adapter.js";
import { count, finishReasons, list, object, string } from "../../codec/fields.js";
import { failedFinish } from "../../codec/provider-error.js";
import { usageOf } from "../../model/final.js";
import { isObject, type JsonObject, type JsonValue } from "../../util/json.js";

const finishReason = finishReasons({
  stop: ["end_turn", "stop_sequence"],
  length: ["max_tokens", "model_context_window_exceeded"],
  "tool-calls": ["tool_use"],
  "content-filter": ["content_filtered", "guardrail_intervened"],
});

const CLIENT_CALL = "call";
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;

/** A blob as one character a byte. The wire has base64, and the AWS SDK's events have bytes. */
export function blobBytes(blob: unknown): string | undefined {
  if (blob instanceof Uint8Array) return Array.from(blob, (byte) => String.fromCharCode(byte)).join("");
  return typeof blob === "string" && blob.length % 4 === 0 && BASE64.test(blob) ? atob(blob) : undefined;
}

/** Reads events as the AWS SDK gives them: the payload wrapped in a member that is named for the event. */
class BedrockAdapter implements WireAdapter {
  /** The kind of each block that had a start event, by index. Text and reasoning have none. */
  private readonly started = new Map<number, string>();
  /** Redacted reasoning so far, by index. Its pieces join as bytes. */
  private readonly redacted = new Map<number, string>();
  private stop: JsonObject | undefined;
  private metadata: JsonObject | undefined;

  constructor(private readonly message: Message) {}

  read(frame: JsonObject): undefined {
    const { message } = this;
    const name = Object.keys(frame).find((key) => frame[key] !== undefined) ?? "";
    // `p` is random padding.
    const { p: _, ...event } = object(frame[name]);
    const index = count(event.contentBlockIndex);
    if (name === "contentBlockDelta") {
      this.readDelta(index, object(event.delta), frame);
    } else if (name === "contentBlockStart") {
      this.start(index, object(event.start));
    } else if (name === "contentBlockStop") {
      this.close(index);
    } else if (name === "messageStop") {
      this.stop = event;
      this.flush();
      message.settleCalls(callEndingFor(finishReason(string(event.stopReason))));
    } else if (name === "metadata") {
      this.metadata = event;
      this.readUsage(event.usage);
    } else if (name.endsWith("Exception")) {
      this.flush();
      message.fail(failedFinish(name, event, string(object(frame[name]).message)));
    } else if (name !== "messageStart") {
      message.unknown.pass(frame);
    }
    if (this.metadata && !message.ended) this.end(false);
  }

  end(torn: boolean): void {
    if (!this.stop || torn) return;
    const native = string(this.stop.stopReason);
    this.message.complete({ reason: finishReason(native), native, raw: { ...this.stop, ...this.metadata } });
  }

  flush(): void {
    for (const index of this.redacted.keys()) this.closeRedacted(index);
  }

  private start(index: number, start: JsonObject): void {
    const [kind] = Object.keys(start);
    if (kind === undefined) return;
    const block = object(start[kind]);
    const isClientCall = kind === "toolUse" && block.type !== "server_tool_use";
    this.started.set(index, isClientCall ? CLIENT_CALL : kind);
    if (isClientCall) this.message.calls.update(index, { name: string(block.name), callId: string(block.toolUseId) });
    else this.message.unknown.open(index, block);
  }

  private readDelta(index: number, delta: JsonObject, frame: JsonObject): void {
    const { message } = this;
    const kind = this.started.get(index) ?? CLIENT_CALL;
    if (typeof delta.text === "string") {
      message.text.append(index, delta.text);
    } else if (isObject(delta.toolUse)) {
      if (kind === CLIENT_CALL) message.calls.append(index, string(delta.toolUse.input));
      else message.unknown.appendJson(index, string(delta.toolUse.input));
    } else if (isObject(delta.reasoningContent)) {
      this.readReasoning(index, delta.reasoningContent);
    } else if (isObject(delta.citation)) {
      message.text.annotate(index, { citations: [delta.citation] });
    } else if (kind === "toolResult" && delta.toolResult) {
      message.unknown.merge(index, { content: [...list(delta.toolResult)] });
    } else if (kind === "image" && delta.image) {
      message.unknown.merge(index, object(delta.image));
    } else {
      message.unknown.pass(frame);
    }
  }

  private readReasoning(index: number, { text, signature, redactedContent }: JsonObject): void {
    const { reasoning, out } = this.message;
    reasoning.open(index);
    reasoning.append(index, string(text));
    reasoning.sign(index, string(signature));
    if (!redactedContent || !out.keepsContent) return;
    const bytes = blobBytes(redactedContent);
    if (bytes === undefined) {
      reasoning.restate(index, { content: [{ type: "redacted", data: string(redactedContent) }] });
      return;
    }
    out.spend(bytes.length);
    this.redacted.set(index, (this.redacted.get(index) ?? "") + bytes);
  }

  private closeRedacted(index: number): void {
    const bytes = this.redacted.get(index);
    if (bytes === undefined) return;
    this.redacted.delete(index);
    this.message.out.spend(-bytes.length);
    this.message.reasoning.restate(index, { content: [{ type: "redacted", data: btoa(bytes) }] });
  }

  private close(index: number): void {
    const { message } = this;
    const kind = this.started.get(index);
    this.closeRedacted(index);
    message.reasoning.end(index);
    if (kind === CLIENT_CALL) message.calls.end(index, "undecided");
    else if (kind !== undefined) message.unknown.end(index, kind, "input");
  }

  private readUsage(usage: JsonValue | undefined): void {
    if (!isObject(usage)) return;
    const cachedInputTokens = count(usage.cacheReadInputTokens);
    const cacheWriteTokens = count(usage.cacheWriteInputTokens);
    this.message.usage = usageOf({
      inputTokens: count(usage.inputTokens) + cachedInputTokens + cacheWriteTokens,
      outputTokens: count(usage.outputTokens),
      totalTokens: count(usage.totalTokens),
      cachedInputTokens,
      cacheWriteTokens,
    });
  }
}

export const bedrock: WireDefinition = {
  recognizes: (frame) =>
    Object.keys(frame).some((key) => /^(messageStart|contentBlock(Start|Delta)|\w+Exception)$/.test(key)),
  requestIdHeaders: ["x-amzn-requestid"],
  create: (message) => new BedrockAdapter(message),
};
