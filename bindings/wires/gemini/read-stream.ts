import type { Message } from "../../accumulator/message.js";
import { deltaPaths, type WireAdapter, type WireDefinition } from "../../codec/adapter.js";
import { argumentText } from "../../codec/argument-text.js";
import { count, finishReasons, list, object, pick, string } from "../../codec/fields.js";
import { failedFinish } from "../../codec/provider-error.js";
import type { DeltaPaths } from "../../engines/engine.js";
import { usageOf } from "../../model/final.js";
import { isObject, type JsonObject } from "../../util/json.js";
import { PathArguments } from "./path-arguments.js";

const finishReason = finishReasons({
  stop: ["STOP"],
  length: ["MAX_TOKENS", "CONTINUATION"],
  "content-filter": [
    "SAFETY",
    "RECITATION",
    "BLOCKLIST",
    "PROHIBITED_CONTENT",
    "SPII",
    "IMAGE_SAFETY",
    "IMAGE_PROHIBITED_CONTENT",
    "IMAGE_RECITATION",
  ],
});
const FAILURES = [
  "MALFORMED_FUNCTION_CALL",
  "UNEXPECTED_TOOL_CALL",
  "TOO_MANY_TOOL_CALLS",
  "MISSING_THOUGHT_SIGNATURE",
  "MALFORMED_RESPONSE",
];
/** Members that describe a part, whatever its kind. */
const PART_METADATA = ["thought", "thoughtSignature", "partMetadata"];

const TEXT = deltaPaths(["candidates.content.parts.text"], ["candidates.index", "candidates.content.parts"]);
const THOUGHT = "thought";
const STREAMED_CALL = "call";

class GeminiAdapter implements WireAdapter {
  /** Code-execution streams say `STOP` midway, so this holds only until more content comes. */
  private finish: { native: string; blocked: boolean; detail: string; raw: JsonObject } | undefined;
  private thinking = false;
  private streamed: PathArguments | undefined;

  constructor(
    private readonly message: Message,
    private readonly choice: number,
  ) {}

  readTrailing({ usageMetadata: usage }: JsonObject): boolean {
    // Vertex sends this object without counters until the last chunk.
    if (!isObject(usage) || !(usage.totalTokenCount !== undefined || usage.promptTokenCount !== undefined))
      return false;
    const reasoningTokens = count(usage.thoughtsTokenCount);
    this.message.usage = usageOf({
      inputTokens: count(usage.promptTokenCount) + count(usage.toolUsePromptTokenCount),
      outputTokens: count(usage.candidatesTokenCount) + reasoningTokens,
      totalTokens: count(usage.totalTokenCount),
      cachedInputTokens: count(usage.cachedContentTokenCount),
      reasoningTokens,
    });
    return true;
  }

  read(frame: JsonObject, source: string): DeltaPaths | undefined {
    const { message } = this;
    message.responseId ||= string(frame.responseId);
    message.model ||= string(frame.modelVersion);
    const blockReason = string(object(frame.promptFeedback).blockReason);
    if (blockReason) this.finish = { native: blockReason, blocked: true, detail: "", raw: frame };
    for (const entry of list(frame.candidates)) {
      const candidate = object(entry);
      if (count(candidate.index) !== this.choice) continue;
      for (const part of list(object(candidate.content).parts)) this.readPart(object(part), frame, source);
      const metadata = pick(candidate, "groundingMetadata", "citationMetadata", "urlContextMetadata");
      if (metadata) message.text.annotate(undefined, metadata);
      const native = string(candidate.finishReason);
      if (native) this.finish = { native, blocked: false, detail: string(candidate.finishMessage), raw: frame };
    }
    return this.finish ? undefined : TEXT;
  }

  end(torn: boolean): void {
    const { message, finish } = this;
    if (!finish || torn) return;
    const { native, blocked, detail, raw } = finish;
    if (FAILURES.includes(native)) {
      message.fail(failedFinish(native, raw, detail));
      return;
    }
    message.settleCalls("incomplete");
    message.complete({ reason: blocked ? "content-filter" : finishReason(native), native, raw });
  }

  private readPart(part: JsonObject, frame: JsonObject, source: string): void {
    const { message } = this;
    const text = string(part.text);
    const signature = string(part.thoughtSignature);
    const kind =
      typeof part.text === "string"
        ? "text"
        : (Object.keys(part).find((key) => !PART_METADATA.includes(key)) ?? "text");
    if (kind === "text" && !text && !signature) return;
    if (kind !== "text" || text) this.finish = undefined;

    if (kind === "text" && part.thought === true) {
      this.thinking = true;
      message.reasoning.append(THOUGHT, text);
      if (!signature) return;
      message.reasoning.open(THOUGHT);
      message.reasoning.sign(THOUGHT, signature);
      this.endThought();
      return;
    }
    this.endThought();
    if (isObject(part.functionCall)) this.readCall(part.functionCall, signature, frame, source);
    else if (kind !== "text") message.unknown.add(kind, part);
    else if (signature) this.readSignedText(text, signature);
    else message.text.append(undefined, text);
  }

  private endThought(): void {
    if (this.thinking) this.message.reasoning.end(THOUGHT);
    this.thinking = false;
  }

  /** A signature goes back on the part that it came on, so that part is a block of its own. */
  private readSignedText(words: string, signature: string): void {
    const { text } = this.message;
    text.end();
    text.open(undefined);
    text.append(undefined, words);
    text.annotate(undefined, { signature });
    text.end();
  }

  private readCall(call: JsonObject, signature: string, frame: JsonObject, source: string): void {
    const { calls, out } = this.message;
    const fields = { name: string(call.name), callId: string(call.id), signature };
    const entries = list(call.partialArgs).map(object);
    const goesOn = call.willContinue === true || entries.at(-1)?.willContinue === true;
    out.acted();
    if (fields.name) {
      if (this.streamed) calls.end(STREAMED_CALL, "incomplete");
      this.streamed = goesOn || entries.length > 0 ? new PathArguments(out) : undefined;
      if (!this.streamed) calls.add({ ...fields, argumentsJson: argumentText(out, call.args, frame, source) });
    }
    const { streamed } = this;
    if (!streamed) return;
    calls.update(STREAMED_CALL, fields);
    for (const entry of entries) streamed.add(entry);
    if (goesOn) return;
    this.streamed = undefined;
    const argumentsJson = argumentText(out, call.args, frame, source) || argumentText(out, streamed.value, frame, "");
    if (streamed.sound) calls.end(STREAMED_CALL, "finished", { argumentsJson });
    else calls.reject(STREAMED_CALL, "malformed-tool-call");
  }
}

export const gemini: WireDefinition = {
  recognizes: (frame) => "candidates" in frame || "promptFeedback" in frame || "usageMetadata" in frame,
  create: (message, choice) => new GeminiAdapter(message, choice),
};
