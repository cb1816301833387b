import { verdictOf } from "../../accumulator/tool-calls.js";
import { count, isGiven, list, object, pick, string } from "../../codec/fields.js";
import { FinishReasons } from "../../codec/finish-reasons.js";
import type { MessageSink } from "../../codec/message-sink.js";
import { openaiUsage } from "../../codec/openai-usage.js";
import { failedFinish, providerError } from "../../codec/provider-error.js";
import { NO_DELTA, type ReaderContext, type StreamFormat, type StreamReader } from "../../codec/stream-reader.js";
import type { DeltaPaths } from "../../engines/fast-path.js";
import { isObject, type JsonObject, type JsonValue } from "../../util/json.js";
import { ChatDeltas } from "./deltas.js";
import { type DeltaKind, pathsOf } from "./paths.js";
import { deltaOf } from "./whole-message.js";

export const REASONS = /* @__PURE__ */ new FinishReasons();

const hasError = ({ error }: JsonObject): boolean => typeof error !== "boolean" && isGiven(error);

class ChatReader implements StreamReader {
  private readonly deltas: ChatDeltas;
  /** The latest finish reason, unless output has followed it. */
  private nativeReason = "";
  private lastRecord: JsonObject | undefined;
  /** Perplexity and xAI repeat these, whole, on every chunk. */
  private sources: JsonObject | undefined;
  private hasOtherChoice = false;
  private hasDeltaOutput = false;
  /** How many chunks have had the first id, up to the two that make it the stream's own. Once ids differ it is -1. */
  private chunksWithId = 0;

  constructor(
    private readonly sink: MessageSink,
    private readonly context: ReaderContext,
  ) {
    this.deltas = new ChatDeltas(sink, context);
  }

  /** A finish reason may come early, but the chunk that has only usage is the last. */
  get awaits(): StreamReader["awaits"] {
    return this.nativeReason && !isGiven(this.lastRecord?.choices) ? "event" : undefined;
  }

  /** A proxy that retries in mid-stream splices in a chunk with a role and a new id. Some hosts change the id always. */
  restarts({ id, choices }: JsonObject): boolean {
    if (this.chunksWithId < 0 || !string(id)) return false;
    if (this.chunksWithId === 0 || id === this.sink.responseId) {
      if (this.chunksWithId < 2) this.chunksWithId++;
      return false;
    }
    const begins = (choice: JsonValue): boolean =>
      isGiven(object(object(choice).delta).role) && !isGiven(object(choice).finish_reason);
    const restarts = this.chunksWithId === 2 && this.sink.hasOutput && list(choices).some(begins);
    this.chunksWithId = -1;
    return restarts;
  }

  readTotals(frame: JsonObject): boolean {
    const usage = frame.usage ?? object(frame.x_groq).usage ?? object(list(frame.choices)[0]).usage;
    if (isObject(usage)) {
      this.sink.reportUsage(openaiUsage(usage, "chat", this.sink.usage));
      if (this.nativeReason) this.lastRecord = frame;
    }
    const cites = isGiven(frame.citations) || isGiven(frame.search_results);
    if (cites && !(this.sink.readsGarbledFrame && this.sources))
      this.sources = pick(frame, "citations", "search_results");
    return isObject(usage) || cites;
  }

  read(frame: JsonObject): DeltaPaths | undefined {
    const { sink } = this;
    sink.responseId ||= string(frame.id);
    sink.model ||= string(frame.model);
    if (frame.x_groq && this.failsOn(object(frame.x_groq))) return undefined;
    let kind: DeltaKind = "none";
    for (const entry of list(frame.choices)) {
      const choice = object(entry);
      if (count(choice.index) !== this.context.choice) this.hasOtherChoice = true;
      else if (!sink.ended) kind = kind === "none" ? this.readChoice(choice, frame) : this.readAgain(choice, frame);
    }
    if (kind === "none") return NO_DELTA;
    // The id's second chunk must be counted, so it may not take the fast path.
    const isCounting = this.chunksWithId === 1;
    return kind === "other" || isCounting ? undefined : pathsOf(kind, this.chunksWithId === 2);
  }

  done(): void {
    // A server that raises the index with every chunk has sent the finish reason, and most of the text, to no choice.
    if (!this.nativeReason && this.hasOtherChoice) return;
    this.flush();
    const native = this.nativeReason;
    this.sink.complete({ reason: REASONS.normalize(native), native, raw: this.lastRecord });
  }

  end(): void {
    if (this.nativeReason) this.done();
  }

  flush(): void {
    const { sources } = this;
    this.sources = undefined;
    this.deltas.flush();
    if (sources) this.sink.text.annotate(undefined, sources);
  }

  private readAgain(choice: JsonObject, frame: JsonObject): DeltaKind {
    this.readChoice(choice, frame);
    return "other";
  }

  private readChoice(choice: JsonObject, frame: JsonObject): DeltaKind {
    const { deltas } = this;
    const delta = object(choice.delta);
    let kind = deltas.read(delta);
    this.hasDeltaOutput ||= deltas.hadOutput;
    // Perplexity sends the whole message so far beside each delta, and again in its last chunk.
    if (!this.hasDeltaOutput && (choice.message || choice.text) && this.readMessage(choice, delta)) kind = "other";
    if (deltas.hadOutput) this.nativeReason = "";
    if (this.failsOn(choice) || this.failsOn(delta)) return "other";
    if (!choice.finish_reason && !choice.native_finish_reason) return kind;
    this.finish(string(choice.finish_reason), string(choice.native_finish_reason), frame);
    return "other";
  }

  /** Reads what a choice has in place of a delta. With a finish reason and nothing before it, it is a whole response. */
  private readMessage(choice: JsonObject, delta: JsonObject): boolean {
    const native = string(choice.finish_reason);
    if (native && !this.sink.hasOutput) this.deltas.read(deltaOf(choice, REASONS.normalize(native)));
    else if (isGiven(delta)) return false;
    else this.deltas.read(isObject(choice.message) ? choice.message : { content: choice.text ?? null });
    return true;
  }

  private failsOn(holder: JsonObject): boolean {
    if (!hasError(holder)) return false;
    this.flush();
    this.sink.fail(providerError(holder));
    return true;
  }

  /** OpenRouter maps some of its upstream's failures to `stop`, and names them only in `native_finish_reason`. */
  private finish(native: string, upstreams: string, frame: JsonObject): void {
    const failure = [native, upstreams].find((word) => REASONS.isFailure(word));
    if (failure) {
      this.flush();
      this.sink.fail(failedFinish(failure, frame));
    } else if (native) {
      this.nativeReason = native;
      this.lastRecord = frame;
      this.deltas.finish(verdictOf(REASONS.normalize(native)));
    }
  }
}

export const openaiChat: StreamFormat = {
  recognizes: (frame) => Array.isArray(frame.choices),
  inlinesReasoning: true,
  createReader: (sink, context) => new ChatReader(sink, context),
};
