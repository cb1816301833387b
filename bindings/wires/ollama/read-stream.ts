import type { Message } from "../../accumulator/message.js";
import { deltaPaths, type WireAdapter, type WireDefinition } from "../../codec/adapter.js";
import { argumentText } from "../../codec/argument-text.js";
import { count, finishReasons, list, object, string } from "../../codec/fields.js";
import type { DeltaPaths } from "../../engines/engine.js";
import { usageOf } from "../../model/final.js";
import { isObject, type JsonObject } from "../../util/json.js";

const finishReason = finishReasons({ stop: ["stop"], length: ["length"] });

// `/api/generate` has `response` and `thinking` at the top level.
const WORDS = deltaPaths(["message.content", "message.thinking", "response", "thinking"], []);
const THOUGHT = 0;

class OllamaAdapter implements WireAdapter {
  private thinking = false;

  constructor(private readonly message: Message) {}

  read(frame: JsonObject, source: string): DeltaPaths | undefined {
    const { message } = this;
    const turn = object(frame.message);
    message.model ||= string(frame.model);
    const thought = string(turn.thinking) || string(frame.thinking);
    if (thought) {
      this.thinking = true;
      message.reasoning.append(THOUGHT, thought);
    }
    const text = string(turn.content) || string(frame.response);
    const calls = list(turn.tool_calls);
    if (this.thinking && (text || calls.length > 0)) {
      this.thinking = false;
      message.reasoning.end(THOUGHT);
    }
    message.text.append(undefined, text);
    for (const image of list(turn.images)) message.unknown.add("image", image);
    for (const entry of calls) {
      const { id, function: called } = object(entry);
      const argumentsJson = argumentText(message.out, object(called).arguments, frame, source);
      message.calls.add({ name: string(object(called).name), callId: string(id), argumentsJson });
    }
    if (frame.done !== true) return WORDS;

    if ("eval_count" in frame || "prompt_eval_count" in frame) {
      message.usage = usageOf({
        inputTokens: count(frame.prompt_eval_count),
        outputTokens: count(frame.eval_count),
        cachedInputTokens: count(frame.prompt_eval_cached_count),
      });
    }
    const native = string(frame.done_reason);
    message.complete({ reason: finishReason(native || "stop"), native, raw: frame });
    return undefined;
  }
}

export const ollama: WireDefinition = {
  recognizes: (frame) =>
    typeof frame.done === "boolean" && (isObject(frame.message) || "response" in frame || "model" in frame),
  create: (message) => new OllamaAdapter(message),
};
