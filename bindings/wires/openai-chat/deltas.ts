import type { Verdict } from "../../accumulator/tool-calls.js";
import { annotationParams } from "../../codec/annotations.js";
import { isGiven, list, object, string } from "../../codec/fields.js";
import type { MessageSink } from "../../codec/message-sink.js";
import type { ReaderContext } from "../../codec/stream-reader.js";
import { isObject, type JsonObject, type JsonValue } from "../../util/json.js";
import { ChatAudio } from "./audio.js";
import { ChatCalls, thoughtSignature } from "./calls.js";
import type { DeltaKind } from "./paths.js";
import { ChatReasoning } from "./reasoning.js";

const isFilled = (field: JsonValue | undefined): boolean => Object.values(object(field)).some(Boolean);

/** Reads the `delta` of the followed choice, or a whole `message`, which has the same members. */
export class ChatDeltas {
  /** Whether the last delta brought text, reasoning or part of a call. */
  hadOutput = false;
  private kind: DeltaKind = "none";
  private reasoningParts: ChatReasoning | undefined;
  private calls: ChatCalls | undefined;
  private audio: ChatAudio | undefined;

  constructor(
    private readonly sink: MessageSink,
    private readonly context: ReaderContext,
  ) {}

  read(delta: JsonObject): DeltaKind {
    const { sink } = this;
    this.kind = "none";
    this.hadOutput = false;
    if (
      delta.reasoning_content ||
      delta.reasoning ||
      delta.reasoning_details ||
      delta.reasoning_text ||
      delta.thinking
    ) {
      if (this.reasoning.read(delta)) this.brought("reasoning");
    }
    if (delta.reasoning_opaque) this.reasoning.readOpaque(string(delta.reasoning_opaque));
    if (typeof delta.content === "string") this.appendText(delta.content, false);
    else for (const part of list(delta.content)) this.readContentPart(object(part));
    if (delta.refusal) this.appendText(string(delta.refusal), true);
    if (isGiven(delta.annotations)) sink.text.annotate(undefined, annotationParams(delta.annotations));
    if (delta.extra_content && thoughtSignature(delta)) {
      sink.text.annotate(undefined, { extra_content: delta.extra_content });
    }
    for (const fragment of list(delta.tool_calls)) this.readCall(object(fragment));
    // One host repeats its first call in the legacy member.
    if (delta.function_call && !isGiven(delta.tool_calls)) this.readCall({ function: delta.function_call });
    for (const image of list(delta.images)) sink.unknown.add("image", image);
    if (delta.audio && isFilled(delta.audio)) this.readAudio(object(delta.audio));
    if (isGiven(delta.executed_tools)) sink.unknown.add("executed_tools", { executed_tools: delta.executed_tools });
    return this.kind;
  }

  /** A finish reason has come, though perhaps too early. */
  finish(verdict: Verdict): void {
    this.reasoningParts?.end();
    this.calls?.finish(verdict);
  }

  flush(): void {
    const { audio } = this;
    this.audio = undefined;
    audio?.close();
  }

  private get reasoning(): ChatReasoning {
    this.reasoningParts ??= new ChatReasoning(this.sink);
    return this.reasoningParts;
  }

  private brought(kind: DeltaKind): void {
    this.hadOutput = true;
    this.kind = this.kind === "none" ? kind : "other";
  }

  private appendText(text: string, refusal: boolean): void {
    if (text === "") return;
    this.reasoningParts?.end();
    this.sink.text.append(undefined, text, refusal);
    this.brought("text");
  }

  private readContentPart(part: JsonObject): void {
    if (part.type === "text") this.appendText(string(part.text), false);
    else if (part.type !== "thinking") this.sink.unknown.add(string(part.type) || "content", part);
    else if (this.reasoning.readContentPart(part)) this.brought("reasoning");
  }

  /** A stream's pieces are passed on as they come, for playing, and also joined for the message. */
  private readAudio(audio: JsonObject): void {
    const { sink } = this;
    if (this.context.readsWhole) {
      sink.unknown.add("audio", audio);
      return;
    }
    if (sink.unknown.keepsValues) {
      this.audio ??= new ChatAudio(sink);
      this.audio.add(audio);
    }
    sink.unknown.pass({ audio });
  }

  private readCall(fragment: JsonObject): void {
    const { sink, context } = this;
    // One host fills every absent member, so a function call can have `"custom":{"input":"","name":""}`.
    const isCustom = isObject(fragment.custom) && fragment.type !== "function" && !isFilled(fragment.function);
    const called = object(isCustom ? fragment.custom : fragment.function);
    const given = isCustom ? called.input : called.arguments;
    const name = string(called.name);
    const text = context.argumentText(given);
    if (name || text) this.reasoningParts?.end();
    this.calls ??= new ChatCalls(sink);
    // Whether a fragment that repeats its name continues the call depends on the arguments so far.
    if (this.calls.read(fragment, name, text, isCustom))
      this.brought(name || typeof given !== "string" ? "other" : "arguments");
  }
}
