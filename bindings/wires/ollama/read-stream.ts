import { list, object, string, tokens } from "../../codec/fields.js";
import { FinishReasons } from "../../codec/finish-reasons.js";
import type { MessageSink } from "../../codec/message-sink.js";
import { failedFinish } from "../../codec/provider-error.js";
import { deltaPaths, type ReaderContext, type StreamFormat, type StreamReader } from "../../codec/stream-reader.js";
import type { DeltaPaths } from "../../engines/fast-path.js";
import { isObject, type JsonObject } from "../../util/json.js";

const REASONS = /* @__PURE__ */ new FinishReasons();

// `/api/generate` has `response` and `thinking` at the top level.
const DELTA = /* @__PURE__ */ deltaPaths(["message.content", "message.thinking", "response", "thinking"], []);
const REASONING_KEY = 0;

class OllamaReader implements StreamReader {
  private isThinking = false;

  constructor(
    private readonly sink: MessageSink,
    private readonly context: ReaderContext,
  ) {}

  read(frame: JsonObject): DeltaPaths | undefined {
    const { sink } = this;
    const turn = object(frame.message);
    sink.model ||= string(frame.model);
    const thinking = string(turn.thinking) || string(frame.thinking);
    if (thinking) {
      this.isThinking = true;
      sink.reasoning.append(REASONING_KEY, thinking);
    }
    const text = string(turn.content) || string(frame.response);
    const calls = list(turn.tool_calls);
    if (this.isThinking && (text || calls.length > 0)) {
      this.isThinking = false;
      sink.reasoning.end(REASONING_KEY);
    }
    sink.text.append(undefined, text);
    for (const image of list(turn.images)) sink.unknown.add("image", image);
    for (const entry of calls) {
      const { id, function: called } = object(entry);
      const argumentsJson = this.context.argumentText(object(called).arguments);
      sink.calls.add({ name: string(object(called).name), callId: string(id), argumentsJson });
    }
    if (frame.done !== true) return DELTA;

    if ("eval_count" in frame || "prompt_eval_count" in frame) {
      sink.reportUsage({
        inputTokens: tokens(frame.prompt_eval_count),
        outputTokens: tokens(frame.eval_count),
        cachedInputTokens: tokens(frame.prompt_eval_cached_count),
      });
    }
    const native = string(frame.done_reason);
    if (REASONS.isFailure(native)) sink.fail(failedFinish(native, frame));
    else sink.complete({ reason: REASONS.normalize(native || "stop"), native, raw: frame });
    return undefined;
  }
}

export const ollama: StreamFormat = {
  recognizes: (frame) =>
    typeof frame.done === "boolean" && (isObject(frame.message) || "response" in frame || "model" in frame),
  inlinesReasoning: true,
  createReader: (sink, context) => new OllamaReader(sink, context),
};
