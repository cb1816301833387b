import type { ClientError } from "../codec/answer/client-error.js";
import type { FrameTemplate, StreamWriter } from "../codec/answer/stream-writer.js";
import type { CallHead, MessageHead, Relay } from "../decoder/relay.js";
import type { Completion } from "../model/completion.js";
import type { StreamItem } from "../model/items.js";
import { BlockList } from "./block-list.js";
import type { QueuedBlock, QueuedCall } from "./blocks.js";
import { type ClientView, originFor } from "./client-view.js";
import { outcomeOf } from "./outcome.js";

/** Keeps the deltas of a block that is waiting on the Wasm fast path. The frames that it yields are discarded. */
export const NO_FRAME: FrameTemplate = { prefix: "", infix: "", numbered: false, suffix: "" };
const NO_HEAD: MessageHead = { wire: undefined, model: "", messageId: "", responseId: "", usage: undefined };

/** Gives a writer the blocks of an answer in turn. The first is written as it arrives, and the others wait for it. */
export class Sequencer implements Relay {
  /** Whether any of the answer has been written. A keep-alive is none. */
  started = false;
  protected readonly list: BlockList;
  protected message = NO_HEAD;
  /** The index of the first block that is not closed. */
  protected current = 0;
  /** The form of that block's deltas, once it is open. */
  protected template: FrameTemplate | undefined;
  /** The block of the latest delta, which is also the block of the deltas that the Wasm engine matches after it. */
  protected latest: QueuedBlock | undefined;
  protected writesMatches = false;

  constructor(
    protected readonly writer: StreamWriter,
    target: string,
    protected readonly client?: ClientView,
  ) {
    this.list = new BlockList(target, client);
  }

  get sequence(): number {
    return this.writer.sequence;
  }

  write(item: StreamItem, message: MessageHead, call: CallHead | undefined): void {
    this.message = message;
    this.latest = this.list.add(item, message, call);
    this.advance();
  }

  templateFor(): FrameTemplate | undefined {
    const { latest, template } = this;
    // Any fragment of a call without an id may be the one that lets it open.
    if (!latest || (latest.kind === "call" && latest.id === "")) return undefined;
    this.writesMatches = latest.state === "open" && (latest.kind !== "call" || latest.gate.isOpen);
    if (!this.writesMatches) return NO_FRAME;
    return template && latest.kind === "call" ? { ...template, nesting: latest.gate.nesting } : template;
  }

  wroteFrames(bytes: Uint8Array, frames: number): void {
    if (this.writesMatches) this.writer.writeFrames(bytes, frames);
  }

  wroteText(text: string): void {
    this.latest?.append(text);
    if (this.writesMatches) this.latest?.takeUnwritten();
  }

  keepAlive(): void {
    const block = this.list.blocks[this.current];
    this.writer.keepAlive(block?.state === "open" ? block : undefined);
  }

  /** Writes the blocks that were still waiting, and then the ending. If the answer fails, it returns why, unwritten. */
  end(completion: Completion): ClientError | undefined {
    const { list, writer } = this;
    const outcome = outcomeOf(completion, list);
    const cutBlock = outcome.failure && list.blocks.at(-1);
    if (!outcome.failure) list.addSignatures(completion);
    for (const block of list.blocks.slice(this.current)) {
      const isWhole = block.kind === "call" ? block.delivered && !block.failed : block !== cutBlock;
      if (block.kind === "call" && !isWhole && block.state === "waiting") continue;
      this.writeDue(block);
      if (isWhole) this.close(block);
      else writer.abandon(block);
    }
    if (outcome.failure) return outcome.failure;
    this.start();
    writer.finish(outcome.ending);
    return undefined;
  }

  protected advance(): void {
    const { blocks } = this.list;
    for (let block = blocks[this.current]; block; block = blocks[++this.current]) {
      if (block.kind === "call") {
        if (block.failed && block.state === "waiting") continue;
        if (block.failed || (block.state === "waiting" && !this.mayOpen(block))) return;
      }
      this.writeDue(block);
      if (block.kind === "call" ? !this.mayRun(block) : block === blocks.at(-1)) return;
      this.close(block);
    }
  }

  protected mayOpen(call: QueuedCall): boolean {
    if (this.client?.sealer?.holdsCalls) return false;
    return this.mayRun(call) || (call.id !== "" && !call.delivered && !call.deferred && this.writer.streamsCalls);
  }

  /** Anthropic can take back a delivered call, by a fallback or a failed schema check, until its message has ended. */
  protected mayRun(call: QueuedCall): boolean {
    return call.delivered !== undefined && this.message.wire !== "anthropic";
  }

  private writeDue(block: QueuedBlock): void {
    if (block.state === "waiting") {
      this.start();
      block.state = "open";
      this.template = this.writer.open(block);
    }
    if (block.unwritten === "") return;
    const text = block.takeUnwritten();
    if (this.template) this.writer.delta(this.template, text);
  }

  private close(block: QueuedBlock): void {
    if (block.kind === "call") {
      block.unwritten = block.remainder;
      this.writeDue(block);
    }
    block.state = "closed";
    this.writer.close(block);
  }

  private start(): void {
    if (!this.started) this.writer.start(originFor(this.client, this.message));
    this.started = true;
  }
}
