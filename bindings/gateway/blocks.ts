import { asWholeArguments, CallArguments } from "../accumulator/call-arguments.js";
import type { Reasoning } from "../model/content.js";
import type { ToolCall } from "../model/tool-call.js";
import type { JsonObject } from "../util/json.js";
import { mintId } from "../util/mint.js";

/** Text, a refusal or reasoning. */
export class Words {
  /** What the client has been sent, and what waits for the block's turn. */
  written = "";
  unwritten = "";
  opened = false;
  /** For reasoning that goes to a client of its own wire: the provider's id, and the whole part once it has closed. */
  providerId: string | undefined;
  whole: Reasoning | undefined;

  constructor(
    readonly kind: "text" | "refusal" | "reasoning",
    readonly correlator = "",
  ) {}

  wrote(text: string): void {
    this.written += text;
  }
}

export class Call {
  readonly kind = "call";
  unwritten = "";
  opened = false;
  id = "";
  name = "";
  // For a client of the provider's own wire: the item id, and members such as `extra_content` with its signature.
  itemId: string | undefined;
  extras: JsonObject | undefined;
  delivered: ToolCall | undefined;
  /** Set if the decoder gave up on the call. */
  failed = false;
  /** Set while fragments are kept back, because the delivered arguments may not start with them. */
  held = false;
  private firstFragment = "";
  private readonly sent = new CallArguments();

  constructor(readonly correlator: string) {}

  get written(): string {
    return this.sent.text;
  }

  get isWhole(): boolean {
    return this.sent.isWhole();
  }

  wrote(text: string): void {
    this.sent.add(text);
  }

  /** Servers send `null`, a `{}` placeholder, or all the text again. None of that may reach the client. */
  add(fragment: string): void {
    const first = this.firstFragment;
    this.firstFragment ||= fragment;
    this.held ||= first === "" ? fragment === "{}" || !fragment.startsWith("{") : fragment.startsWith(first);
    if (!this.held) this.unwritten += fragment;
  }

  /** Returns false if the client was already sent something else. */
  deliver(call: ToolCall): boolean {
    const { name, argumentsJson, arguments: value } = call.function;
    const { written } = this;
    const continues = argumentsJson.startsWith(written);
    const sameValue = (): boolean => JSON.stringify(asWholeArguments(written)?.value) === JSON.stringify(value);
    if (this.opened && (name !== this.name || !(continues || sameValue()))) return false;
    this.delivered = call;
    this.unwritten = continues ? argumentsJson.slice(written.length) : "";
    this.name = name;
    if (!this.opened) this.id = call.id;
    return true;
  }
}

export type Block = Words | Call;

/** An id in the style of the target's own, such as `msg_…`. */
export function madeUpId(prefix: string): string {
  return prefix + mintId();
}
