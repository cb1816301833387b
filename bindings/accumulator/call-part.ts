import type { Completion } from "../model/completion.js";
import type { OptionalId } from "../model/provider-call-id.js";
import type { StreamError } from "../model/stream-error.js";
import type { ToolCall } from "../model/tool-call.js";
import { compact, copyJson, type JsonObject } from "../util/json.js";
import { mintCorrelator } from "../util/mint.js";
import { utf8Length } from "../util/utf8.js";
import { asWholeArguments, CallArguments, type WholeArguments } from "./call-arguments.js";
import { Fragments } from "./fragments.js";
import type { Entry, Output, StreamKey } from "./output.js";
import { withParams } from "./params.js";

/** What a wire says of a call besides its arguments. `""` and `null` mean "not given". */
export interface CallFields {
  name?: string | null;
  callId?: OptionalId;
  /** The wire's other id for the call: its item id if there is a `callId`, else the call id itself. */
  toolId?: OptionalId;
  signature?: string | null;
  additionalParams?: JsonObject;
}

type CallError = Extract<StreamError, { internalCallId: string }>;

const CAUSES: Record<CallError["code"], string> = {
  "incomplete-tool-call": "was cut short",
  "malformed-tool-call": "has no name, or arguments that are not one JSON object",
  "retracted-tool-call": "was taken back by the provider",
};

export class CallPart extends Fragments implements Entry {
  readonly correlator = mintCorrelator();
  readonly arguments = new CallArguments();
  name = "";
  callId = "";
  toolId = "";
  /** Whole argument text that counts only if no fragment comes. */
  fallback = "";
  /** Set when a frame that may have held a fragment was unreadable. */
  damaged = false;
  /** Present from its delivery until it is retracted. */
  delivered: ToolCall | undefined;
  params: JsonObject | undefined;
  private signature = "";
  private restated = "";

  /** `ordinal` counts the calls that began before this one. */
  constructor(
    out: Output,
    readonly key: StreamKey | undefined,
    readonly ordinal: number,
  ) {
    super(out);
  }

  get argumentsJson(): string {
    return this.restated || this.arguments.text || this.fallback;
  }

  get hasNoArguments(): boolean {
    return !this.damaged && /^\s*(null\s*)?$/.test(this.argumentsJson);
  }

  announce(delta: string): void {
    this.out.emit({ type: "tool-call-delta", internalCallId: this.correlator, content: { type: "delta", delta } });
  }

  store(text: string): void {
    this.arguments.add(text);
  }

  /** The first name and ids stay, however late they come. */
  update({ name, callId, toolId, signature, additionalParams }: CallFields): void {
    // Ids come first, since a relay looks them up when it is given the name.
    if (callId && !this.callId) this.callId = this.keep(callId);
    if (toolId && !this.toolId) this.toolId = this.keep(toolId);
    if (name && !this.name) {
      this.name = this.keep(name);
      this.out.emit({ type: "tool-call-delta", internalCallId: this.correlator, content: { type: "name", name } });
    }
    if (signature && !this.signature) this.signature = this.keep(signature);
    this.params = withParams(this.out, this.params, additionalParams);
  }

  /** The wire's own account of the whole call, which outranks all that came before. */
  restate({ name, callId, toolId, signature, additionalParams }: CallFields, argumentsJson: string): void {
    if (name) this.name = this.keep(name);
    if (callId) this.callId = this.keep(callId);
    if (toolId) this.toolId = this.keep(toolId);
    if (signature) this.signature = this.keep(signature);
    this.params = withParams(this.out, this.params, additionalParams);
    if (argumentsJson === "" || !this.out.keepsContent) return;
    this.out.spend(utf8Length(argumentsJson) - utf8Length(this.arguments.text));
    this.restated = argumentsJson.toWellFormed();
    this.damaged = false;
  }

  wholeArguments(): WholeArguments | undefined {
    if (this.damaged) return undefined;
    return this.restated || this.arguments.isEmpty ? asWholeArguments(this.argumentsJson) : this.arguments.resolve();
  }

  deliver(identity: Pick<ToolCall, "id" | "provider">, { text, value }: WholeArguments): void {
    this.out.checkDepth(value);
    this.delivered = compact({
      ...identity,
      function: { name: this.name, arguments: value, argumentsJson: text },
      signature: this.signature || undefined,
      additionalParams: this.params,
    });
    if (!this.out.events) return;
    this.out.emit({ type: "tool-call", toolCall: copyJson(this.delivered), internalCallId: this.correlator });
  }

  fail(code: CallError["code"]): void {
    const { name, correlator: internalCallId } = this;
    const argumentsJson = this.delivered?.function.argumentsJson ?? this.argumentsJson;
    this.delivered = undefined;
    const message = `${name ? `The call to ${JSON.stringify(name.slice(0, 64))}` : "A tool call"} ${CAUSES[code]}`;
    this.out.report(compact({ fatal: false, code, message, internalCallId, name: name || undefined, argumentsJson }));
  }

  addTo({ choice }: Pick<Completion, "choice">): void {
    if (this.delivered) choice.push({ type: "tool-call", ...copyJson(this.delivered) });
  }

  private keep(text: string): string {
    if (this.out.keepsContent) this.out.spend(text.length);
    this.out.reshaped = true;
    return text;
  }
}
