import type { StreamItem } from "../model/items.js";
import type { OptionalId } from "../model/provider-call-id.js";
import { type CallError, clipped, MAX_LABEL_LENGTH } from "../model/stream-error.js";
import type { ToolCall } from "../model/tool-call.js";
import { compact, copyInto, copyJson, type JsonObject, type JsonValue } from "../util/json.js";
import { mintCorrelator } from "../util/mint.js";
import { utf8Length } from "../util/utf8.js";
import { asWholeArguments, CallArguments, unwrapArguments } from "./call-arguments.js";
import { withParams } from "./params.js";
import { Part, type PartContext, type StreamKey } from "./part.js";
import type { Snapshot } from "./part-order.js";

/** What a wire says of a call besides its arguments. `""` and `null` mean "not given". */
export interface CallFields {
  name?: string | null;
  callId?: OptionalId;
  /** The wire's other id for the call: its item id if there is a `callId`, else the call id itself. */
  toolId?: OptionalId;
  signature?: string | null;
  /** With `custom: true`, the arguments are free text. */
  additionalParams?: JsonObject;
}

export interface Arguments {
  text: string;
  value: JsonValue;
}

const MAX_NAME_LENGTH = 1024;
const QUOTED_SLICE = 65536;

const CAUSES: Record<CallError["code"] | NonNullable<CallPart["defect"]>, string> = {
  "incomplete-tool-call": "was cut short",
  "malformed-tool-call": "has no name, or arguments that are not one JSON object",
  "retracted-tool-call": "was taken back by the provider",
  damaged: "may have lost part of its arguments to a frame that was damaged, lost or repeated",
  // With the constant in it, bundlers would keep this table in every program.
  overlong: "has a name of more than 1024 characters",
  ambiguous: "has two names and no id, so it may be two calls",
};

/** The characters that escapes add to the text as JSON, up to five for each. It is measured without a whole copy. */
function escapeCost(text: string): number {
  let length = 0;
  for (let at = 0; at < text.length; at += QUOTED_SLICE)
    length += JSON.stringify(text.slice(at, at + QUOTED_SLICE)).length - 2;
  return length - text.length;
}

export class CallPart extends Part {
  readonly correlator = mintCorrelator();
  readonly arguments: CallArguments;
  name = "";
  callId = "";
  toolId = "";
  params: JsonObject | undefined;
  /** Why the call cannot be delivered, however whole it looks. A restatement cures `damaged`. */
  defect: "damaged" | "overlong" | "ambiguous" | undefined;
  /** Present from its delivery until it is retracted. */
  delivered: ToolCall | undefined;
  private custom = false;
  private signature = "";
  /** Whole argument text that outranks the fragments. */
  private restated = "";
  /** Whole argument text that counts only if no fragment comes. */
  private fallback = "";
  /** Whether deltas are emitted. They are `withheld` while the call may prove to repeat an earlier one. */
  private deltas: "none" | "withheld" | "emitted" = "none";
  private emittedName = "";

  /** `ordinal` counts the calls that began before this one. */
  constructor(
    context: PartContext,
    readonly key: StreamKey | undefined,
    readonly ordinal: number,
  ) {
    super(context);
    this.arguments = new CallArguments(context.budget);
  }

  override get refusesBrace(): boolean {
    return true;
  }

  get isCustom(): boolean {
    return this.custom;
  }

  get isRestated(): boolean {
    return this.restated !== "";
  }

  /** Whether no argument text that can be trusted has come. */
  get lacksArguments(): boolean {
    return this.defect === "damaged" || this.text === "";
  }

  /** The arguments as they were sent, whole or not. */
  get text(): string {
    return this.restated || this.arguments.text || this.fallback;
  }

  deltaItem(delta: string): StreamItem | undefined {
    if (this.deltas === "withheld") return undefined;
    this.deltas = "emitted";
    return { type: "tool-call-delta", internalCallId: this.correlator, content: { type: "delta", delta } };
  }

  store(text: string): void {
    this.arguments.add(text);
  }

  /** A field that is already set stays, unless `replace` is true. */
  update({ name, callId, toolId, signature, additionalParams }: CallFields, replace = false): void {
    const { budget } = this.context;
    if (name && (replace || !this.name)) {
      if (name.length > MAX_NAME_LENGTH) this.defect = "overlong";
      this.name = this.keep(clipped(name, MAX_NAME_LENGTH), this.name);
    }
    if (callId && (replace || !this.callId)) this.callId = this.keep(callId, this.callId);
    if (toolId && (replace || !this.toolId)) this.toolId = this.keep(toolId, this.toolId);
    if (signature && (replace || !this.signature) && budget.keepsContent) {
      this.signature = this.keep(signature, this.signature);
    }
    this.custom ||= additionalParams?.custom === true;
    this.params = withParams(this.context, this.params, additionalParams);
  }

  /** Emits the name if it is new, and any deltas that were withheld. If `withhold` is true, emits nothing yet. */
  emitHead(withhold: boolean): void {
    const { items, effects } = this.context;
    const wasWithheld = this.deltas === "withheld";
    if (this.deltas !== "emitted") this.deltas = withhold ? "withheld" : "none";
    if (this.deltas === "withheld" || !items.wanted || !items.wantsDeltas) return;
    const { name } = this;
    if (name !== this.emittedName) {
      this.emittedName = name;
      this.deltas = "emitted";
      items.emit({ type: "tool-call-delta", internalCallId: this.correlator, content: { type: "name", name } });
    }
    if (!wasWithheld) return;
    effects.changed();
    if (!this.arguments.isEmpty) this.emitDelta(this.arguments.text);
  }

  /** The call is about to be delivered, so it repeats no other. */
  emitWithheld(): void {
    if (this.deltas === "withheld") this.emitHead(false);
  }

  restate(text: string): void {
    const { budget } = this.context;
    if (text === "" || !budget.keepsContent) return;
    if (text !== this.text) budget.spend(utf8Length(text) - utf8Length(this.restated));
    this.restated = text.toWellFormed();
    if (this.defect === "damaged") this.defect = undefined;
  }

  setFallback(text: string): void {
    const { budget } = this.context;
    if (!budget.keepsContent || !this.arguments.isEmpty) return;
    budget.spend(text.length - this.fallback.length);
    this.fallback = text.toWellFormed();
  }

  /** `closed` says that the wire ended the call, and `succeeded` that it did so without cutting it. */
  resolveArguments(closed: boolean, succeeded: boolean): Arguments | undefined {
    const { text } = this;
    const { budget } = this.context;
    if (this.defect) return undefined;
    if (this.custom) {
      if (!closed) return undefined;
      budget.spend(escapeCost(text));
      return { text: JSON.stringify(text), value: text };
    }
    const whole =
      this.restated || this.arguments.isEmpty
        ? (asWholeArguments(text, budget) ?? unwrapArguments(text, budget))
        : this.arguments.resolve();
    return whole ?? (succeeded && this.hasNoArguments ? { text: "{}", value: {} } : undefined);
  }

  get hasNoArguments(): boolean {
    const text = this.text.trim();
    return text === "" || text === "null";
  }

  deliver({ id, provider }: Pick<ToolCall, "id" | "provider">, { text, value }: Arguments): void {
    const { budget, items } = this.context;
    budget.keepValues(budget.check(value));
    const called = { name: this.name, arguments: value, argumentsJson: text };
    const toolCall: ToolCall = provider ? { id, provider, function: called } : { id, function: called };
    if (this.signature) toolCall.signature = this.signature;
    if (this.params) toolCall.additionalParams = this.params;
    this.delivered = toolCall;
    if (items.wanted) items.emit({ type: "tool-call", toolCall: copyJson(toolCall), internalCallId: this.correlator });
  }

  fail(code: CallError["code"]): void {
    const { text, correlator: internalCallId } = this;
    const name = clipped(this.name, MAX_LABEL_LENGTH);
    const argumentsJson = this.delivered?.function.argumentsJson ?? (this.custom ? this.quoteWithinLimit(text) : text);
    this.delivered = undefined;
    const subject = name ? `The call to ${JSON.stringify(name.slice(0, 64))}` : "A tool call";
    const message = `${subject} ${CAUSES[this.defect ?? code]}`;
    this.context.effects.changed();
    this.context.items.report(
      compact({ fatal: false, code, message, internalCallId, name: name || undefined, argumentsJson }),
    );
  }

  addTo({ choice }: Snapshot): void {
    if (this.delivered) choice.push(copyInto({ type: "tool-call" as const }, this.delivered));
  }

  private quoteWithinLimit(text: string): string {
    const { contentBytes } = this.context.budget.limits;
    return JSON.stringify(text.length + escapeCost(text) > contentBytes ? clipped(text, QUOTED_SLICE) : text);
  }

  private keep(text: string, old: string): string {
    const { budget, effects } = this.context;
    if (text === old) return old;
    if (budget.keepsContent) budget.spend(text.length);
    else budget.reserve(text);
    effects.staleShapes = true;
    return text;
  }
}
