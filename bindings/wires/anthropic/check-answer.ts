import { LEFT_OUT, type OwnAnswers, StreamChecker } from "../../codec/answer/own-answers.js";
import { sse } from "../../codec/answer/stream-writer.js";
import { isGiven, list, object, string } from "../../codec/fields.js";
import { DONE } from "../../codec/stream-reader.js";
import { type Field, isObject, type JsonObject } from "../../util/json.js";
import { REASONS } from "./read-stream.js";

const OWN_REASONS = ["end_turn", "stop_sequence", "tool_use", "max_tokens", "model_context_window_exceeded", "refusal"];
/** For each kind of delta: the type of the block that it belongs in, and the member that clients add to that block. */
const DELTAS = new Map<Field, [block: string, member: string]>([
  ["text_delta", ["text", "text"]],
  ["citations_delta", ["text", "citation"]],
  ["thinking_delta", ["thinking", "thinking"]],
  ["signature_delta", ["thinking", "signature"]],
]);

class AnthropicChecker extends StreamChecker {
  private phase: "before" | "content" | "stopped" = "before";
  /** The index of the open block, or else of the next. */
  private index = 0;
  /** The open block's type. */
  private type = "";
  /** Whether the last block was taken back, so that the next may have its index. */
  private mayReuseIndex = false;
  /** Whether there is a call that the model made itself. Those of its code may have been answered within the turn. */
  private awaitsResults = false;

  check(frame: JsonObject): JsonObject | undefined {
    if (frame === DONE) return LEFT_OUT;
    return this.isRegular(frame) ? frame : undefined;
  }

  rest(): string | undefined {
    if (!this.isEnding) return undefined;
    return this.phase === "stopped" ? "" : sse({ type: "message_stop" }, "message_stop");
  }

  checkWhole(body: JsonObject): boolean {
    return body.type === "message" && this.isMessage(body) && this.isEnding;
  }

  private isRegular(frame: JsonObject): boolean {
    const { type, index } = frame;
    if (type === "ping") return true;
    if (type === "message_start") return this.phase === "before" && this.isMessage(object(frame.message));
    if (this.phase !== "content") return false;
    switch (type) {
      case "content_block_start":
        if (this.mayReuseIndex && index === this.index - 1) this.index--;
        return !this.open && !this.isEnding && index === this.index && this.starts(object(frame.content_block));
      case "content_block_delta":
        return this.open !== undefined && index === this.index && this.isDelta(object(frame.delta));
      case "content_block_stop":
        if (!this.open || index !== this.index++) return false;
        this.open = undefined;
        this.mayReuseIndex = frame.incomplete === true;
        return true;
      case "message_delta":
        return !this.open && isObject(frame.delta) && isObject(frame.usage) && this.isReason(frame.delta.stop_reason);
      case "message_stop":
        this.phase = "stopped";
        return this.isEnding;
      default:
        return string(type) !== "";
    }
  }

  private isMessage({ content, usage, stop_reason }: JsonObject): boolean {
    const blocks = list(content).map(object);
    const isWhole = (block: JsonObject): boolean => block.type !== "tool_use" || isObject(block.input);
    this.phase = "content";
    this.index = blocks.length;
    const areRegular = blocks.every((block) => this.isBlock(block) && isWhole(block));
    return Array.isArray(content) && isObject(usage) && areRegular && this.isReason(stop_reason);
  }

  private isBlock({ type, id, name, text, caller }: JsonObject): boolean {
    if (type === "text") this.textLength += string(text).length;
    if (type !== "tool_use") return string(type) !== "";
    this.calls++;
    this.awaitsResults ||= !object(caller).tool_id;
    return this.isNewCall(id, name);
  }

  private starts(block: JsonObject): boolean {
    const { type, input, caller } = block;
    this.type = string(type);
    this.open =
      type === "text" || type === "thinking" ? "words" : type === "tool_use" && !isGiven(input) ? "call" : "other";
    // Only a call that the model's own code makes has its input here. Agents read the others from their fragments.
    return this.isBlock(block) && !(type === "tool_use" && isGiven(input) && !isGiven(caller));
  }

  private isDelta(delta: JsonObject): boolean {
    const { type, text, partial_json } = delta;
    if (type === "text_delta") this.textLength += string(text).length;
    if (type === "input_json_delta") return this.open !== "words" && typeof partial_json === "string";
    const [block, member] = DELTAS.get(type) ?? [this.type, "type"];
    return block === this.type && (member === "citation" ? isObject(delta[member]) : typeof delta[member] === "string");
  }

  /** Some hosts give another wire's word, or `end_turn` after calls. A word that no wire has may be Anthropic's newest. */
  private isReason(field: Field): boolean {
    const reason = string(field);
    if (reason === "") return true;
    this.isEnding = true;
    if (reason === "end_turn") return !this.awaitsResults;
    return OWN_REASONS.includes(reason) || REASONS.normalize(reason) === "other";
  }
}

export const anthropicAnswers: OwnAnswers = {
  Checker: AnthropicChecker,
  namesEvents: true,
  takesComments: true,
  closesCalls: true,
  // Claude Code drops a turn's thinking if it names a model that it neither knows nor asked for.
  renamed(frame, model) {
    const message = frame.type === "message_start" ? object(frame.message) : frame;
    if (!message.model || message.model === model) return undefined;
    return message === frame ? { ...frame, model } : { ...frame, message: { ...message, model } };
  },
  signatures: ({ delta, content_block, message, content }) =>
    [delta, content_block, ...list(content ?? object(message).content)].map((field) => {
      const { type, data, signature } = object(field);
      return type === "redacted_thinking" ? data : type === "thinking" || type === "signature_delta" ? signature : "";
    }),
};
