import { callEndingFor, type Message } from "../../accumulator/message.js";
import { deltaPaths, INERT, type WireAdapter, type WireDefinition } from "../../codec/adapter.js";
import { argumentText } from "../../codec/argument-text.js";
import { count, finishReasons, isGiven, list, object, pick, string } from "../../codec/fields.js";
import { failedFinish, providerError } from "../../codec/provider-error.js";
import type { DeltaPaths } from "../../engines/engine.js";
import { isObject, type JsonObject } from "../../util/json.js";
import { ChatCalls } from "./calls.js";
import { ChatReasoning } from "./reasoning.js";
import { chatUsage } from "./usage.js";

const finishReason = finishReasons({
  stop: ["stop"],
  length: ["length", "model_length", "max_tokens"],
  "tool-calls": ["tool_calls", "function_call"],
  "content-filter": ["content_filter"],
});
const FAILURES = ["error", "insufficient_system_resource"];

const inDelta = (names: string[]): string[] => names.map((name) => `choices.delta.${name}`);
const reads = [
  "choices.index",
  "choices.finish_reason",
  ...inDelta([
    "content",
    "refusal",
    "reasoning",
    "reasoning_content",
    "reasoning_details",
    "tool_calls",
    "function_call",
  ]),
];
const TEXT = deltaPaths(inDelta(["content", "content.text", "refusal"]), reads);
const ARGUMENTS = deltaPaths(inDelta(["tool_calls.function.arguments", "function_call.arguments"]), reads);
const REASONING = deltaPaths(
  inDelta([
    "reasoning",
    "reasoning_content",
    "reasoning_details.text",
    "reasoning_details.summary",
    "content.thinking",
    "content.thinking.text",
  ]),
  reads,
);

class ChatAdapter implements WireAdapter {
  private reasoning: ChatReasoning | undefined;
  private calls: ChatCalls | undefined;
  private nativeReason = "";
  private lastRecord: JsonObject | undefined;
  /** Perplexity and xAI repeat these, whole, on every chunk. */
  private sources: JsonObject | undefined;
  /** What the frame being read appended, if it could be repeated on the fast path. */
  private paths = INERT;

  constructor(
    private readonly message: Message,
    private readonly choice: number,
  ) {}

  readTrailing(frame: JsonObject): boolean {
    const usage = frame.usage ?? object(frame.x_groq).usage ?? object(list(frame.choices)[0]).usage;
    if (isObject(usage)) {
      this.message.usage = chatUsage(usage);
      if (this.nativeReason) this.lastRecord = frame;
    }
    const cites = isGiven(frame.citations) || isGiven(frame.search_results);
    if (cites) this.sources = pick(frame, "citations", "search_results");
    return isObject(usage) || cites;
  }

  read(frame: JsonObject, source: string): DeltaPaths | undefined {
    const { message } = this;
    message.responseId ||= string(frame.id);
    message.model ||= string(frame.model);
    const groq = object(frame.x_groq);
    if (isGiven(groq.error)) {
      message.fail(providerError(groq));
      return undefined;
    }
    this.paths = INERT;
    let repeatable = true;
    for (const entry of list(frame.choices)) {
      const choice = object(entry);
      if (count(choice.index) !== this.choice || message.ended) continue;
      this.readDelta(object(choice.delta), frame, source);
      const native = string(choice.finish_reason);
      if (native) this.finish(native, frame);
      repeatable &&= !native;
    }
    return repeatable ? this.paths : undefined;
  }

  done(): void {
    this.flush();
    this.message.complete({ reason: finishReason(this.nativeReason), native: this.nativeReason, raw: this.lastRecord });
  }

  end(): void {
    if (this.nativeReason) this.done();
  }

  flush(): void {
    const { sources } = this;
    this.sources = undefined;
    if (sources) this.message.text.annotate(undefined, sources);
  }

  private readDelta(delta: JsonObject, frame: JsonObject, source: string): void {
    const { message } = this;
    if (delta.reasoning_content || delta.reasoning || delta.reasoning_details) {
      const before = message.out.effects;
      this.thoughts().read(delta);
      if (message.out.effects > before) this.paths = REASONING;
    }
    if (typeof delta.content === "string") this.appendText(delta.content, false);
    else for (const part of list(delta.content)) this.readContentPart(object(part));
    if (delta.refusal) this.appendText(string(delta.refusal), true);
    if (isGiven(delta.annotations)) message.text.annotate(undefined, { annotations: delta.annotations });
    for (const fragment of list(delta.tool_calls)) this.readCall(object(fragment), frame, source);
    if (delta.function_call) this.readCall({ function: delta.function_call }, frame, source);
    for (const image of list(delta.images)) message.unknown.add("image", image);
    if (isGiven(delta.audio)) message.unknown.pass({ audio: delta.audio });
    if (isGiven(delta.executed_tools)) message.unknown.pass({ executed_tools: delta.executed_tools });
  }

  private thoughts(): ChatReasoning {
    this.reasoning ??= new ChatReasoning(this.message);
    return this.reasoning;
  }

  private appendText(text: string, refusal: boolean): void {
    if (text === "") return;
    this.reasoning?.end();
    this.message.text.append(undefined, text, refusal);
    this.paths = TEXT;
  }

  private readContentPart(part: JsonObject): void {
    if (part.type === "text") {
      this.appendText(string(part.text), false);
    } else if (part.type === "thinking") {
      this.thoughts().append(string(part.thinking));
      for (const piece of list(part.thinking)) this.thoughts().append(string(object(piece).text));
      if (this.paths === INERT) this.paths = REASONING;
    } else {
      this.message.unknown.add(string(part.type) || "content", part);
    }
  }

  private readCall(fragment: JsonObject, frame: JsonObject, source: string): void {
    const { message } = this;
    if (isObject(fragment.custom)) {
      message.unknown.add("custom", fragment);
      return;
    }
    const { name, arguments: given } = object(fragment.function);
    const text = argumentText(message.out, given, frame, source);
    if (name || text) this.reasoning?.end();
    this.calls ??= new ChatCalls(message);
    this.calls.read(fragment, text);
    if (text) this.paths = ARGUMENTS;
    // Whether a fragment that repeats its name continues the call depends on the arguments so far.
    if (name || (text && typeof given !== "string")) message.out.acted();
  }

  private finish(native: string, frame: JsonObject): void {
    const { message } = this;
    if (FAILURES.includes(native)) {
      this.flush();
      message.fail(failedFinish(native, frame));
      return;
    }
    this.nativeReason = native;
    this.lastRecord = frame;
    this.reasoning?.end();
    this.calls?.forget();
    message.settleCalls(callEndingFor(finishReason(native)));
  }
}

export const openaiChat: WireDefinition = {
  recognizes: (frame) => Array.isArray(frame.choices),
  requestIdHeaders: ["x-generation-id", "mistral-correlation-id", "x-ds-trace-id", "apim-request-id"],
  create: (message, choice) => new ChatAdapter(message, choice),
};
