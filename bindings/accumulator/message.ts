import type { Engine, OpenEngine } from "../engines/engine.js";
import type { Completion } from "../model/completion.js";
import { type FinishReason, type StreamFinal, type Usage, usageOf } from "../model/final.js";
import type { StreamItem } from "../model/items.js";
import { type DecodeOptions, resolveLimits } from "../model/options.js";
import { type FatalError, messageOf, StreamFault } from "../model/stream-error.js";
import type { Wire } from "../model/wire.js";
import { compact, copyJson, type JsonValue } from "../util/json.js";
import { Output, type OutputOptions } from "./output.js";
import { ReasoningParts } from "./reasoning-parts.js";
import { TextBlocks } from "./text-blocks.js";
import { ThinkTagBlocks } from "./think-tags.js";
import { ToolCalls } from "./tool-calls.js";
import { UnknownItems } from "./unknown-items.js";

export type MessageOptions = Pick<
  DecodeOptions,
  "engine" | "provider" | "thinkTags" | "keepUnknown" | "content" | "limits"
> & { events?: boolean };

export interface Finish {
  reason?: FinishReason | undefined;
  native?: string | undefined;
  raw?: JsonValue | undefined;
}

/** Under these reasons the model was stopped, so a call without whole arguments was cut short. */
export function callEndingFor(reason: FinishReason | undefined): "incomplete" | "finished" {
  return reason === "length" || reason === "content-filter" ? "incomplete" : "finished";
}

/** One assistant message under construction: its parts, its metadata and how it ends. */
export class Message {
  readonly engine: Engine;
  readonly out: Output;
  readonly text: TextBlocks;
  status: Completion["status"] = "streaming";
  wire: Wire | undefined;
  usage: Usage | undefined;
  // "" until known.
  model = "";
  messageId = "";
  responseId = "";
  requestId = "";
  /** Whether events come as objects that the caller still holds, and could change. */
  readsCallersObjects = false;

  private readonly provider: string | undefined;
  private readonly keepUnknown: boolean;
  private final: StreamFinal | undefined;
  // Made on first use: most streams are short and have only some kinds of part.
  private reasoningParts: ReasoningParts | undefined;
  private toolCalls: ToolCalls | undefined;
  private unknownItems: UnknownItems | undefined;

  constructor(openEngine: OpenEngine, options: MessageOptions, relay?: OutputOptions["relay"]) {
    const { engine, events = true, content: keepsContent = true } = options;
    if (engine !== undefined && engine !== "wasm" && engine !== "ts") {
      throw new TypeError(`engine must be "wasm" or "ts", got ${JSON.stringify(engine)}`);
    }
    this.out = new Output({ events, keepsContent, limits: resolveLimits(options.limits), relay });
    this.provider = options.provider;
    this.keepUnknown = options.keepUnknown ?? false;
    this.engine = openEngine(engine, this);
    this.text = options.thinkTags ? new ThinkTagBlocks(this.out, this.reasoning) : new TextBlocks(this.out);
  }

  get reasoning(): ReasoningParts {
    this.reasoningParts ??= new ReasoningParts(this.engine.ledger, this.out);
    return this.reasoningParts;
  }

  get calls(): ToolCalls {
    this.toolCalls ??= new ToolCalls(this.engine.ledger, this.out);
    return this.toolCalls;
  }

  get unknown(): UnknownItems {
    this.unknownItems ??= new UnknownItems(this.out, this.keepUnknown);
    return this.unknownItems;
  }

  get ended(): boolean {
    return this.status !== "streaming";
  }

  /** Decides the calls that are still open or undecided. */
  settleCalls(ending: "incomplete" | "finished"): void {
    this.toolCalls?.settleAll(ending);
  }

  /** The wire's own end signal. */
  complete({ reason, native, raw }: Finish): void {
    this.out.checkDepth(raw);
    this.closeWords();
    this.settleCalls(callEndingFor(reason));
    this.final = compact({
      provider: this.provider ?? this.wire ?? "custom",
      usage: this.usage ?? usageOf({}),
      finishReason: (reason ?? "stop") === "stop" && this.toolCalls?.anyDelivered ? "tool-calls" : reason,
      nativeFinishReason: native || undefined,
      model: this.model || undefined,
      messageId: this.messageId || undefined,
      responseId: this.responseId || undefined,
      providerRequestId: this.requestId || undefined,
      raw: this.readsCallersObjects ? copyJson(raw) : raw,
    });
    this.status = "complete";
    if (this.out.events) this.out.emit({ type: "final", final: copyJson(this.final) });
  }

  fail(error: FatalError): void {
    if (this.ended) return;
    if ("raw" in error) this.out.checkDepth(error.raw);
    this.out.liftLimits();
    this.closeWords();
    this.toolCalls?.abandonAll();
    this.status = error.code === "truncated" ? "truncated" : "failed";
    this.out.report(copyJson(error));
  }

  truncate(message = "The stream ended before its end signal"): void {
    this.fail({ fatal: true, code: "truncated", message });
  }

  /** Turns whatever interrupted the work on this stream into its last item. */
  recover(thrown: unknown): void {
    if (thrown instanceof StreamFault) {
      this.fail({ fatal: true, code: thrown.code, message: thrown.message });
    } else {
      this.engine.inspect(thrown);
      this.fail({
        fatal: true,
        code: "engine",
        message: `The ${this.engine.name} engine failed: ${messageOf(thrown)}`,
      });
    }
  }

  cancel(): void {
    if (this.ended) return;
    this.out.liftLimits();
    this.text.flush();
    this.status = "cancelled";
    this.drain();
  }

  /** The items since the last call. A stream that has ended gives its memory back here, outside the engine's loop. */
  drain(): StreamItem[] {
    if (this.status !== "streaming") this.engine.release();
    return this.out.takeItems();
  }

  snapshot(): Completion {
    const { status, wire, model, usage, final, out } = this;
    const provider = this.provider ?? wire;
    const completion = { version: 1, status } as Completion;
    if (wire) completion.wire = wire;
    if (provider !== undefined) completion.provider = provider;
    if (model) completion.model = model;
    completion.choice = [];
    completion.unknown = [];
    for (const entry of out.entries) entry.addTo(completion);
    if (usage) completion.usage = { ...usage };
    if (final) completion.final = copyJson(final);
    completion.errors = copyJson(out.errors);
    return completion;
  }

  private closeWords(): void {
    this.text.flush();
    this.reasoningParts?.endAll();
  }
}
