import type { Engine, OpenEngine } from "../engines/engine.js";
import type { Completion } from "../model/completion.js";
import { errorKind, isRetryable } from "../model/error-kind.js";
import { type FinishReason, type StreamFinal, type Usage, updatedUsage, usageOf } from "../model/final.js";
import type { StreamItem } from "../model/items.js";
import { checkEngineName, type DecodeOptions, resolveLimits } from "../model/options.js";
import {
  clipped,
  type FatalError,
  MAX_ID_LENGTH,
  MAX_LABEL_LENGTH,
  MAX_MESSAGE_LENGTH,
  messageOf,
  StreamFault,
} from "../model/stream-error.js";
import type { Wire } from "../model/wire.js";
import { copyJson, type JsonValue } from "../util/json.js";
import { hasReplacement } from "../util/utf8.js";
import { Budget } from "./budget.js";
import { FrameEffects } from "./frame-effects.js";
import { type ItemListener, ItemQueue } from "./item-queue.js";
import type { PartContext } from "./part.js";
import { PartOrder } from "./part-order.js";
import { ReasoningParts } from "./reasoning-parts.js";
import type { SharedRouter } from "./routes.js";
import { TextBlocks } from "./text-blocks.js";
import { LEADING_THINK, resolveTags, ThinkTagBlocks } from "./think-tags.js";
import { ToolCalls, type Verdict, verdictOf } from "./tool-calls.js";
import { UnknownItems } from "./unknown-items.js";

export type MessageOptions = Pick<
  DecodeOptions,
  "engine" | "provider" | "thinkTags" | "reasoningTags" | "keepUnknown" | "content" | "limits"
> & { events?: boolean };

export interface Finish {
  reason?: FinishReason | undefined;
  native?: string | undefined;
  raw?: JsonValue | undefined;
}

function copyUsage(usage: Usage): Usage {
  return usage.extraPasses ? copyJson(usage) : { ...usage };
}

function copyFinal(final: StreamFinal): StreamFinal {
  const copy = { ...final, usage: copyUsage(final.usage) };
  if (final.raw) copy.raw = copyJson(final.raw);
  return copy;
}

/** One assistant message under construction: its parts, its metadata and how it ends. */
export class Message implements PartContext {
  readonly items: ItemQueue;
  readonly budget: Budget;
  readonly order = new PartOrder();
  readonly effects = new FrameEffects();
  readonly engine: Engine;
  text: TextBlocks;
  status: Completion["status"] = "streaming";
  wire: Wire | undefined;
  usage: Usage | undefined;
  requestId = "";
  /** Whether events come as objects that the caller still holds, and could change. */
  readsCallersObjects = false;
  readsGarbledFrame = false;
  /** Whether a call that repeats an earlier one is a server's fault, to be left out. Raw events mean what they say. */
  dropsRepeatedCalls = true;
  /** The request's token limit, for a host that calls an answer finished although that limit cut it. */
  outputLimit: number | undefined;

  /** Each is `""` until known, and bounded, since a client's wire may repeat it in every frame. */
  private readonly labels = { model: "", messageId: "", responseId: "" };
  private readonly provider: string | undefined;
  private readonly keepUnknown: boolean;
  private readonly router: SharedRouter;
  private readonly wireChoosesTags: boolean;
  private final: StreamFinal | undefined;
  // Made on first use: most streams are short and have only some kinds of part.
  private reasoningParts: ReasoningParts | undefined;
  private toolCalls: ToolCalls | undefined;
  private unknownItems: UnknownItems | undefined;

  constructor(openEngine: OpenEngine, options: MessageOptions, listener?: ItemListener) {
    const { engine, events = true, content = true, thinkTags, reasoningTags } = options;
    checkEngineName(engine);
    const tags = (reasoningTags || thinkTags) && resolveTags(reasoningTags || { start: "anywhere" });
    this.items = new ItemQueue(events, listener);
    this.budget = new Budget(resolveLimits(options.limits), content);
    this.provider = options.provider;
    this.keepUnknown = options.keepUnknown ?? true;
    this.engine = openEngine(engine, this);
    this.router = { router: this.engine.router, keys: 0 };
    this.text = tags ? new ThinkTagBlocks(this, tags) : new TextBlocks(this);
    this.wireChoosesTags = !tags && thinkTags !== false;
  }

  get model(): string {
    return this.labels.model;
  }

  set model(text: string) {
    this.labels.model = clipped(text, MAX_LABEL_LENGTH);
  }

  get messageId(): string {
    return this.labels.messageId;
  }

  set messageId(text: string) {
    this.labels.messageId = clipped(text, MAX_ID_LENGTH);
  }

  get responseId(): string {
    return this.labels.responseId;
  }

  set responseId(text: string) {
    this.labels.responseId = clipped(text, MAX_ID_LENGTH);
  }

  get reasoning(): ReasoningParts {
    this.reasoningParts ??= new ReasoningParts(this.router, this);
    return this.reasoningParts;
  }

  get calls(): ToolCalls {
    this.toolCalls ??= new ToolCalls(this.router, this, this.dropsRepeatedCalls);
    return this.toolCalls;
  }

  get unknown(): UnknownItems {
    this.unknownItems ??= new UnknownItems(this, this.keepUnknown);
    return this.unknownItems;
  }

  get ended(): boolean {
    return this.status !== "streaming";
  }

  get hasOutput(): boolean {
    return this.order.hasOutput;
  }

  /** Whether a lost frame could still spoil a call. */
  get hasIntactCall(): boolean {
    return this.toolCalls?.anyIntact ?? false;
  }

  /** The wire's servers may leave reasoning in the text. This comes before any text, and yields to the options. */
  expectLeadingTag(): void {
    if (this.wireChoosesTags) this.text = new ThinkTagBlocks(this, LEADING_THINK);
  }

  /** The text, or `""` if it is where the current frame had invalid UTF-8. */
  intact(text: string): string {
    return this.readsGarbledFrame && hasReplacement(text) ? "" : text;
  }

  reportUsage(counts: Partial<Usage>): void {
    this.usage = updatedUsage(this.usage, usageOf(counts));
  }

  /** A frame was unreadable, lost or repeated. It may have held a fragment of anything that is open. */
  damageOpenParts(): void {
    this.toolCalls?.damageOpen();
    this.unknownItems?.damageOpen();
  }

  /** Decides the calls that are still open or waiting. */
  resolveCalls(verdict: Verdict): void {
    this.toolCalls?.resolveAll(this.reachedLimit ? "incomplete" : verdict);
  }

  /** The wire's own end signal. */
  complete({ reason: given, native, raw }: Finish): void {
    const reason = this.reachedLimit && verdictOf(given) !== "incomplete" ? "length" : given;
    this.budget.check(raw);
    this.closeTextAndReasoning();
    this.resolveCalls(verdictOf(reason));
    const final: StreamFinal = { provider: this.provider ?? this.wire ?? "custom", usage: this.usage ?? usageOf({}) };
    const finishReason = (reason ?? "stop") === "stop" && this.toolCalls?.anyDelivered ? "tool-calls" : reason;
    if (finishReason) final.finishReason = finishReason;
    if (native) final.nativeFinishReason = clipped(native, MAX_LABEL_LENGTH);
    if (this.model) final.model = this.model;
    if (this.messageId) final.messageId = this.messageId;
    if (this.responseId) final.responseId = this.responseId;
    if (this.requestId) final.providerRequestId = clipped(this.requestId, MAX_LABEL_LENGTH);
    if (raw !== undefined) final.raw = this.readsCallersObjects ? copyJson(raw) : raw;
    this.final = final;
    this.status = "complete";
    if (this.items.wanted) this.items.emit({ type: "final", final: copyFinal(final) });
  }

  fail(cause: FatalError): void {
    if (this.ended) return;
    if ("raw" in cause) this.budget.check(cause.raw);
    this.budget.stopEnforcing();
    this.closeTextAndReasoning();
    this.toolCalls?.abandonAll();
    const error = copyJson(cause);
    if (this.requestId) error.requestId ??= this.requestId;
    if (error.requestId) error.requestId = clipped(error.requestId, MAX_LABEL_LENGTH);
    error.message = clipped(error.message, MAX_MESSAGE_LENGTH);
    if (error.code === "provider" || error.code === "http") {
      if (error.providerCode) error.providerCode = clipped(error.providerCode, MAX_LABEL_LENGTH);
      if (error.param) error.param = clipped(error.param, MAX_LABEL_LENGTH);
      error.kind ??= errorKind(error, this.provider);
      error.retryable ??= isRetryable(error.kind);
    }
    this.status = error.code === "truncated" ? "truncated" : "failed";
    this.items.report(error);
  }

  truncate(message = "The stream ended before its end signal"): void {
    this.fail({ fatal: true, code: "truncated", message });
  }

  /** Turns whatever interrupted the work on this stream into its last item. */
  failFromThrown(thrown: unknown): void {
    if (thrown instanceof StreamFault) {
      this.fail({ fatal: true, code: thrown.code, message: thrown.message });
    } else {
      const { engine } = this;
      engine.retireOnTrap(thrown);
      this.fail({ fatal: true, code: "engine", message: `The ${engine.name} engine failed: ${messageOf(thrown)}` });
    }
  }

  cancel(): void {
    if (this.ended) return;
    this.budget.stopEnforcing();
    this.text.flush();
    this.status = "cancelled";
    this.takeItems();
  }

  /** The items since the last call. A stream that has ended gives its memory back here, outside the engine's loop. */
  takeItems(): StreamItem[] {
    if (this.status !== "streaming") this.engine.release();
    return this.items.take();
  }

  snapshot(): Completion {
    const { status, wire, model, usage, final } = this;
    const provider = this.provider ?? wire;
    const completion = { version: 1, status } as Completion;
    if (wire) completion.wire = wire;
    if (provider !== undefined) completion.provider = provider;
    if (model) completion.model = model;
    completion.choice = [];
    completion.unknown = [];
    this.order.addTo(completion);
    if (usage) completion.usage = copyUsage(usage);
    if (final) completion.final = copyFinal(final);
    completion.errors = copyJson(this.items.errors);
    return completion;
  }

  private get reachedLimit(): boolean {
    return this.outputLimit !== undefined && (this.usage?.outputTokens ?? -1) >= this.outputLimit;
  }

  private closeTextAndReasoning(): void {
    this.text.flush();
    this.reasoningParts?.endAll();
  }
}
