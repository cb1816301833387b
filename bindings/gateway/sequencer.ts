import type { Message } from "../accumulator/message.js";
import type { Encoder } from "../codec/stream-writer.js";
import type { Relay } from "../decoder/relay.js";
import type { FrameTemplate } from "../engines/engine.js";
import { isSealed, type Reasoning, readableText } from "../model/content.js";
import type { StreamFinal } from "../model/final.js";
import type { StreamItem } from "../model/items.js";
import type { StreamError } from "../model/stream-error.js";
import type { Wire } from "../model/wire.js";
import { type Block, Call, Words } from "./blocks.js";

/**
 * Turns items, whose parts may overlap, into blocks that follow one another, as every target's SDK wants them.
 * The first block of the queue is written as it arrives. The others wait for it.
 */
export class Sequencer implements Relay {
  /** Set before the first item. */
  message!: Message;
  private readonly queue: Block[] = [];
  private head = 0;
  /** The form of the open block's deltas. */
  private template: FrameTemplate | undefined;
  private readonly calls = new Map<string, Call>();
  private readonly callIds = new Set<string>();
  /** The blocks of each reasoning part, of which there are several if other output came between its deltas. */
  private readonly thoughts = new Map<string, Words[]>();
  private started = false;
  /** Why the stream cannot end in success, and whether the token limit or a filter could excuse that. */
  private loss: { message: string; excusedBy: StreamFinal["finishReason"][] } | undefined;

  constructor(
    private readonly encoder: Encoder,
    private readonly target: Wire,
  ) {}

  get sequence(): number {
    return this.encoder.sequence;
  }

  write(item: StreamItem): void {
    if (item.type === "text") {
      this.words(item.additionalParams?.refusal ? "refusal" : "text").unwritten += item.text;
    } else if (item.type === "reasoning-delta") {
      this.thought(item.id, item.providerId).unwritten += item.reasoning;
    } else if (item.type === "reasoning") {
      this.closeThought(item.id, item.reasoning);
    } else if (item.type === "tool-call-delta") {
      const call = this.call(item.internalCallId);
      if (item.content.type === "name") call.name = item.content.name;
      else call.add(item.content.delta);
    } else if (item.type === "tool-call") {
      const call = this.call(item.internalCallId);
      this.callIds.add(item.toolCall.id);
      if (!call.deliver(item.toolCall)) this.lose(call, "The provider changed a call that was already being sent", []);
    } else if (item.type === "error") {
      this.report(item.error);
    } else if (item.type === "final") {
      this.finish(item.final);
    }
    if (!this.message.ended) this.advance(false);
  }

  templateFor(delta: StreamItem): FrameTemplate | undefined {
    const block = this.queue[this.head];
    if (!block?.opened || this.hasSuccessor) return undefined;
    // Words always go to the last block. A fragment may belong to a call that has closed or is held.
    const isItsDelta =
      delta.type !== "tool-call-delta" ||
      (block.kind === "call" && delta.internalCallId === block.correlator && !block.held);
    return isItsDelta ? this.template : undefined;
  }

  wroteFrames(bytes: Uint8Array, frames: number): void {
    this.encoder.echo(bytes, frames);
  }

  wroteText(text: string): void {
    this.queue[this.head]?.wrote(text);
  }

  private get isOwnWire(): boolean {
    return this.message.wire === this.target;
  }

  private get hasSuccessor(): boolean {
    return this.head < this.queue.length - 1;
  }

  private enqueue<B extends Block>(block: B): B {
    this.queue.push(block);
    return block;
  }

  private words(kind: Words["kind"], correlator = ""): Words {
    const last = this.queue.at(-1);
    return last?.kind === kind && last.correlator === correlator ? last : this.enqueue(new Words(kind, correlator));
  }

  private thought(correlator: string, providerId: string | undefined): Words {
    const block = this.words("reasoning", correlator);
    const blocks = this.thoughts.get(correlator) ?? [];
    if (blocks.at(-1) !== block) blocks.push(block);
    this.thoughts.set(correlator, blocks);
    if (this.isOwnWire && blocks.length === 1) block.providerId ??= providerId;
    return block;
  }

  private closeThought(correlator: string, whole: Reasoning): void {
    const shown = (this.thoughts.get(correlator) ?? []).map((block) => block.written + block.unwritten).join("");
    const text = readableText(whole);
    const rest = text.startsWith(shown) ? text.slice(shown.length) : "";
    const sendsSeal = this.isOwnWire && isSealed(whole);
    if (rest === "" && !sendsSeal) return;
    const block = this.thought(correlator, whole.id);
    block.unwritten += rest;
    if (sendsSeal) block.whole = whole;
  }

  private call(correlator: string): Call {
    const call = this.calls.get(correlator) ?? this.enqueue(new Call(correlator));
    this.calls.set(correlator, call);
    return call;
  }

  /** A call is sent early only under the id that the completion will give it. */
  private identify(call: Call): boolean {
    if (call.delivered) {
      if (this.isOwnWire) call.itemId = call.delivered.provider?.itemId;
      return true;
    }
    const ids = this.message.calls.peek(call.correlator);
    if (!call.name || !ids?.callId || this.callIds.has(ids.callId)) return false;
    call.id = ids.callId;
    this.callIds.add(call.id);
    if (this.isOwnWire) call.itemId = ids.toolId || undefined;
    return true;
  }

  /** Writes what can be written. At the `end`, nothing waits any longer. */
  private advance(end: boolean): void {
    const { encoder, queue } = this;
    for (let block = queue[this.head]; block; block = queue[++this.head]) {
      if (!block.opened) {
        if (block.kind === "call" && block.failed) continue;
        if (block.kind === "call" && !this.identify(block)) return;
        this.start();
        block.opened = true;
        this.template = encoder.open(block);
      }
      if (block.unwritten !== "") {
        encoder.delta(this.template as FrameTemplate, block.unwritten);
        block.wrote(block.unwritten);
        block.unwritten = "";
      }
      if (!end && !this.isOver(block)) return;
      if (block.kind === "call" && this.isOwnWire) {
        block.extras = block.delivered?.additionalParams ?? this.message.calls.peek(block.correlator)?.params;
      }
      encoder.close(block);
    }
  }

  private isOver(block: Block): boolean {
    const { hasSuccessor } = this;
    if (block.kind !== "call") return hasSuccessor;
    // Chat ends its calls only with the finish reason, and the next call should not have to wait for that.
    return !block.failed && (block.delivered !== undefined || (hasSuccessor && !block.held && block.isWhole));
  }

  private start(): void {
    if (!this.started) this.encoder.start(this.message);
    this.started = true;
  }

  private lose(call: Call, message: string, excusedBy: StreamFinal["finishReason"][]): void {
    call.failed = true;
    call.unwritten = "";
    if (!this.loss || excusedBy.length < this.loss.excusedBy.length) this.loss = { message, excusedBy };
  }

  private report(error: StreamError): void {
    if (error.fatal) {
      this.encoder.fail(error);
    } else if (error.code !== "malformed-frame") {
      const call = this.call(error.internalCallId);
      // A client would run a call that looks whole, whatever the finish reason.
      const looksWhole = call.opened && call.isWhole;
      this.lose(call, error.message, looksWhole ? [] : call.opened ? ["length"] : ["length", "content-filter"]);
    }
  }

  private finish(final: StreamFinal): void {
    const { loss, encoder } = this;
    if (loss && !loss.excusedBy.includes(final.finishReason)) {
      encoder.fail({ fatal: true, code: "provider", providerCode: "unfinished_tool_call", message: loss.message });
      return;
    }
    this.start();
    this.advance(true);
    const { finishReason = "stop", nativeFinishReason, usage } = final;
    const hasCalls = this.queue.some((block) => block.kind === "call" && block.delivered);
    // Calls that deltafold does not model, such as those to custom tools, do not cross.
    const reason = finishReason === "tool-calls" && !hasCalls ? "stop" : finishReason;
    encoder.finish(reason, nativeFinishReason ?? reason, usage);
  }
}
