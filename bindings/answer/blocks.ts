import type { CallBlock, ReasoningBlock, TextBlock } from "../codec/answer/answer.js";
import type { Reasoning } from "../model/content.js";
import type { ToolCall } from "../model/tool-call.js";
import { ArgumentGate } from "./argument-gate.js";

/** A block with its progress towards the client. */
abstract class Queued {
  state: "waiting" | "open" | "closed" = "waiting";
  /** The text that has been written. */
  text = "";
  /** The text that is due, once it is this block's turn. */
  unwritten = "";

  append(fragment: string): void {
    this.unwritten += fragment;
  }

  /** Returns the text that was due, and counts it as written. */
  takeUnwritten(): string {
    const { unwritten } = this;
    this.text += unwritten;
    this.unwritten = "";
    return unwritten;
  }
}

export class QueuedText extends Queued implements TextBlock {
  signature: string | undefined;

  constructor(readonly kind: TextBlock["kind"]) {
    super();
  }
}

export class QueuedReasoning extends Queued implements ReasoningBlock {
  readonly kind = "reasoning";
  providerId: string | undefined;
  signed: Reasoning | undefined;
  envelope: string | undefined;

  constructor(readonly correlator: string) {
    super();
  }
}

export class QueuedCall extends Queued implements CallBlock {
  readonly kind = "call";
  /** The id and the names that the client sees. The id is `""` until the call can be announced. */
  id = "";
  name = "";
  namespace: string | undefined;
  customInput: string | undefined;
  attached: CallBlock["attached"];
  envelope: string | undefined;
  /** The name so far, as the upstream has it. */
  upstreamName = "";
  delivered: ToolCall | undefined;
  /** Set if the call will never be whole. */
  failed = false;
  /** Set if the call may not be opened before it is delivered. */
  deferred = false;
  /** The end of the arguments of a call that was opened early. It is written when the block closes. */
  remainder = "";
  readonly gate = new ArgumentGate();

  override append(fragment: string): void {
    this.unwritten += this.gate.add(fragment);
  }
}

export type QueuedBlock = QueuedText | QueuedReasoning | QueuedCall;
