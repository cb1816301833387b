import type { Finish } from "../../accumulator/message.js";
import { count, isGiven, list, object, pick, string, tokens } from "../../codec/fields.js";
import { FinishReasons } from "../../codec/finish-reasons.js";
import type { MessageSink } from "../../codec/message-sink.js";
import { failedFinish, providerError, reportsError } from "../../codec/provider-error.js";
import { deltaPaths, type ReaderContext, type StreamFormat, type StreamReader } from "../../codec/stream-reader.js";
import type { DeltaPaths } from "../../engines/fast-path.js";
import { isObject, type JsonObject } from "../../util/json.js";
import { BLOCK_REASONS, enumName, FINISH_REASONS } from "./enums.js";
import { PathArguments } from "./path-arguments.js";

export const REASONS = /* @__PURE__ */ new FinishReasons({
  length: "continuation",
  "content-filter":
    "recitation blocklist prohibited_content spii image_safety image_prohibited_content image_recitation model_armor",
  failure: "unexpected_tool_call too_many_tool_calls missing_thought_signature malformed_response",
});
/** Members that describe a part, whatever its kind. */
const PART_METADATA = ["thought", "thoughtSignature", "partMetadata"];

/** The kind of a part without words. Proxies fill in absent members: `{"text":"","functionCall":{…}}`. */
function kindOf(part: JsonObject): string {
  const isFilled = "text" in part;
  for (const key in part) {
    const value = part[key];
    if (!PART_METADATA.includes(key) && (isFilled ? isObject(value) : value !== null && value !== undefined))
      return key;
  }
  return "text";
}

function pathsUnder(prefix: string): DeltaPaths {
  const parts = `${prefix}candidates.content.parts`;
  return deltaPaths([`${parts}.text`], [`${prefix}candidates.index`, parts], [`${prefix}usageMetadata`]);
}

const TEXT = /* @__PURE__ */ pathsUnder("");
const WRAPPED_TEXT = /* @__PURE__ */ pathsUnder("response.");
const THOUGHT = "thought";
const STREAMED_CALL = "call";

export function isChunk(frame: JsonObject): boolean {
  return "candidates" in frame || "promptFeedback" in frame || "usageMetadata" in frame;
}

/** Google's Code Assist endpoint sends each chunk as `{"response": …}`. */
export function unwrap(frame: JsonObject): JsonObject {
  return isObject(frame.response) && !isChunk(frame) ? frame.response : frame;
}

class GeminiReader implements StreamReader {
  /** Code-execution streams say `STOP` midway, so this holds only until more content comes. */
  private finish: Finish | undefined;
  /** Set once a finish reason has proved early, as those of some relays all do, or another candidate may outlast it. */
  private finishesEarly = false;
  /** Whether the latest part is code for the server to run, after which `STOP` ends nothing. */
  private runsCode = false;
  /** Whether the frame being read has part of a call. */
  private readsCall = false;
  private thinking = false;
  private streamed: PathArguments | undefined;

  constructor(
    private readonly sink: MessageSink,
    private readonly context: ReaderContext,
  ) {}

  get awaits(): StreamReader["awaits"] {
    return this.finish && !this.finishesEarly && !this.runsCode ? "close" : undefined;
  }

  readTotals(frame: JsonObject): boolean {
    const usage = unwrap(frame).usageMetadata;
    // Vertex sends this object without counters until the last chunk.
    if (!isObject(usage)) return false;
    if ((usage.totalTokenCount ?? usage.promptTokenCount ?? usage.candidatesTokenCount) === undefined) return false;
    const reasoningTokens = tokens(usage.thoughtsTokenCount);
    this.sink.reportUsage({
      inputTokens: tokens(usage.promptTokenCount) + tokens(usage.toolUsePromptTokenCount),
      outputTokens: tokens(usage.candidatesTokenCount) + reasoningTokens,
      totalTokens: tokens(usage.totalTokenCount),
      cachedInputTokens: tokens(usage.cachedContentTokenCount),
      reasoningTokens,
    });
    return true;
  }

  read(outer: JsonObject): DeltaPaths | undefined {
    const { sink } = this;
    const frame = unwrap(outer);
    if (frame !== outer && reportsError(frame)) {
      sink.fail(providerError(frame));
      return undefined;
    }
    sink.responseId ||= string(frame.responseId);
    sink.model ||= string(frame.modelVersion);
    if (list(frame.candidates).some((entry) => count(object(entry).index) !== this.context.choice))
      this.finishesEarly = true;
    const blockReason = enumName(object(frame.promptFeedback).blockReason, BLOCK_REASONS, frame);
    if (blockReason) this.finish = { reason: "content-filter", native: blockReason, raw: frame };
    this.readsCall = false;
    for (const entry of list(frame.candidates)) {
      const candidate = object(entry);
      if (count(candidate.index) === this.context.choice && !sink.ended) this.readCandidate(candidate, frame);
    }
    if (this.finish || this.readsCall) return undefined;
    return frame === outer ? TEXT : WRAPPED_TEXT;
  }

  end(torn: boolean): void {
    if (!this.finish || torn) return;
    this.sink.resolveCalls("incomplete");
    this.sink.complete(this.finish);
  }

  private readCandidate(candidate: JsonObject, raw: JsonObject): void {
    const { sink } = this;
    for (const part of list(object(candidate.content).parts)) this.readPart(object(part));
    const metadata = pick(candidate, "groundingMetadata", "citationMetadata", "urlContextMetadata");
    if (metadata) sink.text.annotate(undefined, metadata);
    const native = enumName(candidate.finishReason, FINISH_REASONS, raw);
    if (REASONS.isFailure(native)) sink.fail(failedFinish(native, raw, string(candidate.finishMessage)));
    else if (native) this.finish = { reason: REASONS.normalize(native), native, raw };
  }

  private readPart(part: JsonObject): void {
    const { sink } = this;
    const text = string(part.text);
    const signature = string(part.thoughtSignature);
    const kind = isObject(part.functionCall) ? "functionCall" : text ? "text" : kindOf(part);
    if (kind === "text" && !text && !signature) return;
    if (kind !== "text" || text) {
      this.finishesEarly ||= this.awaits !== undefined;
      this.runsCode = kind === "executableCode" || kind === "toolCall";
      this.finish = undefined;
    }

    if (kind === "text" && part.thought === true) {
      this.thinking = true;
      sink.reasoning.append(THOUGHT, text);
      if (!signature) return;
      sink.reasoning.open(THOUGHT);
      sink.reasoning.sign(THOUGHT, signature);
      this.endThought();
      return;
    }
    this.endThought();
    if (kind === "text" && signature) this.readSignedText(text, signature);
    else sink.text.append(undefined, text);
    if (isObject(part.functionCall)) this.readCall(part.functionCall, signature);
    else if (kind !== "text") sink.unknown.add(kind, part);
  }

  private endThought(): void {
    if (this.thinking) this.sink.reasoning.end(THOUGHT);
    this.thinking = false;
  }

  /** A signature goes back on the part that it came on, so that part is a block of its own. */
  private readSignedText(words: string, signature: string): void {
    const { text } = this.sink;
    text.end();
    text.open(undefined);
    text.append(undefined, words);
    text.annotate(undefined, { signature });
    text.end();
  }

  private readCall(call: JsonObject, signature: string): void {
    const { calls, budget } = this.sink;
    const name = string(call.name);
    const callId = string(call.id);
    const entries = list(call.partialArgs).map(object);
    const goesOn = call.willContinue === true || entries.at(-1)?.willContinue === true;
    this.readsCall = true;
    if (name) {
      if (this.streamed) calls.end(STREAMED_CALL, "incomplete");
      this.streamed = goesOn || entries.length > 0 ? new PathArguments(budget, this.context) : undefined;
      if (!this.streamed) calls.add({ name, callId, signature, argumentsJson: this.context.argumentText(call.args) });
    } else if (entries.length > 0 || isGiven(call.args)) {
      // Without its opening part, the call has no name and is reported.
      this.streamed ??= new PathArguments(budget, this.context);
    }
    const { streamed } = this;
    if (!streamed) return;
    calls.update(STREAMED_CALL, { name, callId, signature });
    for (const entry of entries) streamed.add(entry);
    if (isGiven(call.args)) streamed.stated = this.context.argumentText(call.args);
    if (goesOn) return;
    this.streamed = undefined;
    const argumentsJson = streamed.toText();
    // Built from the fragments, this is no restatement, and cannot make good one that was lost.
    calls.setFallback(STREAMED_CALL, argumentsJson);
    if (streamed.isValid) calls.end(STREAMED_CALL, "finished");
    else calls.reject(STREAMED_CALL, "malformed-tool-call");
  }
}

export const gemini: StreamFormat = {
  recognizes: (frame) => isChunk(unwrap(frame)),
  createReader: (sink, context) => new GeminiReader(sink, context),
};
