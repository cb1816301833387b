import type { ClientError } from "../codec/answer/client-error.js";
import { escapeSeparators } from "../codec/answer/json-text.js";
import { LEFT_OUT, type OwnAnswers, type StreamChecker } from "../codec/answer/own-answers.js";
import { type FrameTemplate, sse } from "../codec/answer/stream-writer.js";
import { string } from "../codec/fields.js";
import { DONE } from "../codec/stream-reader.js";
import type { StreamDecoder } from "../decoder/decoder.js";
import type { CallHead, MessageHead, SeenFrame } from "../decoder/relay.js";
import type { Completion } from "../model/completion.js";
import type { StreamItem } from "../model/items.js";
import type { StreamError } from "../model/stream-error.js";
import type { JsonObject } from "../util/json.js";
import { parsesExactly } from "../util/json-numbers.js";
import { decodeUtf8, encodeUtf8 } from "../util/utf8.js";
import { CLIENTS } from "../wires/clients.js";
import type { ClientView } from "./client-view.js";
import { type EventListener, EventSplitter, SHORT_BYTES, type SseEvent } from "./event-splitter.js";
import { outcomeOf } from "./outcome.js";
import type { AnswerPlan } from "./plan.js";
import type { Reply } from "./reply.js";
import { NO_FRAME, Sequencer } from "./sequencer.js";

/** Past this, the rest is rewritten, which holds only the content. Each piece counts for a little more than its bytes. */
const MAX_HELD_BYTES = 16 * 2 ** 20;
const PIECE_BYTES = 256;

interface Held {
  bytes: Uint8Array;
  /** Absent for a comment, and for events that the fast path took. */
  readonly frame: JsonObject | undefined;
}

/**
 * The output for a client on the upstream's own wire. It holds the upstream's frames, and releases them whole once the
 * client may have them. The blocks and the writer are kept in step with what has been released. So at the first frame
 * that departs from the wire, or at a failure, what is held is dropped, and the rest is rewritten as for any other wire.
 */
export class Forwarder extends Sequencer implements EventListener {
  /** Absent once the rest is rewritten. */
  watcher: EventSplitter | undefined;
  private decoder!: StreamDecoder;
  private readonly own: OwnAnswers;
  private readonly checker: StreamChecker;
  private held: Held[] = [];
  private heldBytes = 0;
  /** The blocks before this index have no call that must wait. */
  private cleared = 0;
  // What the items have shown.
  private hasContent = false;
  private hasEnded = false;
  private departs = false;
  private textLength = 0;
  /** Whether the latest frames gave any content, and whether they gave text or reasoning. */
  private hadItems = false;
  private hadWords = false;

  constructor(
    private readonly reply: Reply,
    private readonly plan: AnswerPlan,
    client: ClientView,
  ) {
    super(reply.writer, plan.wire, client);
    this.own = CLIENTS[plan.wire].own;
    this.checker = new this.own.Checker(plan);
  }

  private get isHolding(): boolean {
    return !this.writesMatches;
  }

  /** `decoder` has this as its relay. */
  readWith(decoder: StreamDecoder): void {
    this.decoder = decoder;
    this.watcher = new EventSplitter(decoder, this);
  }

  /** Returns `true` if the chunk itself is what the client gets. Anything else goes to the reply's output. */
  push(chunk: Uint8Array): boolean {
    if (!this.watcher) this.decoder.push(chunk);
    else if (!this.watcher.push(chunk)) return false;
    else if (!this.isHolding) return true;
    else this.matched(chunk);
    return false;
  }

  /** The body has ended, which the decoder is told next. */
  flush(): void {
    this.watcher?.flush();
  }

  matched(bytes: Uint8Array): void {
    if (!this.watcher) return;
    if (this.isHolding) {
      this.keepHolding(this.held.push({ bytes, frame: undefined }) - 1);
    } else if (bytes.length < SHORT_BYTES) {
      this.reply.output.writeBytes(bytes);
    } else {
      // A further write costs less than a long copy.
      this.reply.write();
      this.reply.write(bytes);
    }
  }

  ignored(bytes: Uint8Array): void {
    if (this.own.takesComments) this.matched(bytes);
  }

  read(frames: SeenFrame[], event: SseEvent | undefined): boolean {
    if (!this.watcher) return false;
    const from = this.held.length;
    const isRegular = !this.departs && frames.every((seen) => this.hold(seen, event));
    // A frame that is left out is no content, though the decoder gives it as an unknown item.
    this.hasContent ||= this.hadItems && this.held.length > from;
    if (this.checker.restatesText) this.textLength = this.checker.textLength;
    // The decoder has taken tags out of the text, or found text where the wire has none.
    if (!isRegular || (this.hadWords && this.textLength !== this.checker.textLength)) this.rewriteRest();
    else if (this.mayRelease()) this.release();
    else this.keepHolding(from);
    this.hadItems = this.hadWords = false;
    return this.watcher !== undefined;
  }

  override write(item: StreamItem, message: MessageHead, call: CallHead | undefined): void {
    super.write(item, message, call);
    if (!this.watcher) return;
    if (item.type === "error") this.departs ||= !this.isPlainlyCut(item.error);
    else if (item.type === "final") this.hasEnded = true;
    else this.hadItems = true;
    if (item.type === "text") this.textLength += item.text.length;
    if (item.type === "text" || item.type === "reasoning-delta") this.hadWords = true;
    if (item.type === "tool-call") this.departs ||= !this.showsCall(item);
  }

  override templateFor(): FrameTemplate | undefined {
    if (!this.watcher) return super.templateFor();
    const { latest } = this;
    if (latest?.kind !== "call") return latest && NO_FRAME;
    if (latest.id === "") return undefined;
    return latest.gate.isOpen ? { ...NO_FRAME, nesting: latest.gate.nesting } : NO_FRAME;
  }

  override wroteFrames(bytes: Uint8Array, frames: number): void {
    if (!this.watcher) super.wroteFrames(bytes, frames);
    else if (!this.isHolding) this.writer.sequence += frames;
  }

  override keepAlive(): void {
    // The upstream's own first frame has the id under which it stores the response.
    const [first] = this.held;
    if (first && this.writer.needsStart) this.send(this.held.shift() as Held);
    else super.keepAlive();
  }

  override end(completion: Completion): ClientError | undefined {
    this.read(this.watcher?.seen.splice(0) ?? [], undefined);
    const hidesCut = this.plan.outputLimit !== undefined && completion.final?.finishReason === "length";
    const isSound = this.watcher && !hidesCut && this.textLength === this.checker.textLength;
    const rest = isSound && !outcomeOf(completion, this.list).failure ? this.checker.rest() : undefined;
    if (rest === undefined) {
      this.rewriteRest();
      return super.end(completion);
    }
    this.release();
    this.reply.output.writeText(rest);
    return undefined;
  }

  protected override advance(): void {
    if (!this.watcher) super.advance();
  }

  /** Whether the frames gave a client this very call. The decoder mends arguments, and a repeated id is replaced. */
  private showsCall({ internalCallId, toolCall }: Extract<StreamItem, { type: "tool-call" }>): boolean {
    const call = this.list.calls.find(internalCallId);
    if (!call || call.failed || call.id !== toolCall.id) return false;
    const shown = call.gate.text.trim();
    return shown === "" ? this.own.closesCalls : shown === toolCall.function.argumentsJson.trim() || call.deferred;
  }

  /** Whether the error is about a call that no client can take for whole, as its arguments do not parse. */
  private isPlainlyCut(error: StreamError): boolean {
    const call = error.code === "incomplete-tool-call" ? this.list.calls.find(error.internalCallId) : undefined;
    return !this.own.closesCalls && call?.state === "open" && call.gate.isOpen && call === this.list.blocks.at(-1);
  }

  /** Returns whether the frame is one that the wire has here, or can be made one. */
  private hold({ frame, source, kind }: SeenFrame, event: SseEvent | undefined): boolean {
    const { own, plan } = this;
    const mended = kind === "event" ? this.checker.check(frame) : undefined;
    if (!mended) return false;
    const checked = (plan.sealsAs && plan.model && own.renamed?.(mended, plan.model)) || mended;
    const name = own.namesEvents ? string(checked.type) : undefined;
    // One of the two names is damaged.
    if (checked !== LEFT_OUT && name && event?.name && event.name !== name) return false;
    let bytes = checked === frame && event?.name === name ? event?.bytes : undefined;
    if (!bytes) {
      // Frames of this shape would need the same care.
      this.decoder.forgetShapes();
      if (checked === LEFT_OUT) return true;
      if (!parsesExactly(source)) return false;
      bytes = encodeUtf8(checked === DONE ? "data: [DONE]\n\n" : sse(checked, name));
    }
    const respelled = this.respell(checked, bytes);
    if (respelled) this.decoder.forgetShapes();
    this.held.push(respelled ?? { bytes, frame: checked });
    return true;
  }

  /** The event with its signatures sealed and its separators escaped, if it needs either. */
  private respell(frame: JsonObject, bytes: Uint8Array): Held | undefined {
    const { own } = this;
    const sealer = this.client?.signatures;
    const signatures = sealer ? own.signatures(frame).filter(string) : [];
    if (signatures.length === 0 && !own.refusesSeparators) return undefined;
    const given = decodeUtf8(bytes);
    const sealed = sealer?.inText(given, this.decoder.message.model, signatures) ?? given;
    const text = own.refusesSeparators ? escapeSeparators(sealed) : sealed;
    return text === given ? undefined : { bytes: encodeUtf8(text), frame: JSON.parse(text.slice(text.indexOf("{"))) };
  }

  /** Of a call that it may not run yet, a client gets the frames before the one that closes the arguments. */
  private mayRelease(): boolean {
    const { checker } = this;
    const { blocks } = this.list;
    if (!this.hasContent && !checker.hasContent) return false;
    if (this.hasEnded || checker.isEnding || this.textLength !== checker.textLength) return false;
    let block = blocks[this.cleared];
    while (block && (block.kind !== "call" || this.mayRun(block))) block = blocks[++this.cleared];
    if (block?.kind !== "call") return checker.open !== "call";
    return block === blocks.at(-1) && checker.open === "call" && block.gate.isOpen && this.mayOpen(block);
  }

  /** Sends what is held, and counts the blocks so far as written. */
  private release(): void {
    const { blocks } = this.list;
    for (const held of this.held) this.send(held);
    this.held.length = this.heldBytes = 0;
    this.started = this.writesMatches = true;
    for (let block = blocks[this.current]; block; block = blocks[++this.current]) {
      const staysOpen = block === blocks.at(-1) && this.checker.open === (block.kind === "call" ? "call" : "words");
      block.takeUnwritten();
      block.state = staysOpen ? "open" : "closed";
      if (staysOpen) return;
    }
  }

  private send({ bytes, frame }: Held): void {
    if (!frame || this.writer.follow(frame)) this.reply.output.writeBytes(bytes);
  }

  /** The pieces from this index on are views of a chunk, which its owner may reuse. */
  private keepHolding(from: number): void {
    this.writesMatches = false;
    for (const held of this.held.slice(from)) {
      held.bytes = new Uint8Array(held.bytes);
      this.heldBytes += held.bytes.length + PIECE_BYTES;
    }
    if (this.heldBytes > MAX_HELD_BYTES && !this.hasEnded) this.rewriteRest();
  }

  private rewriteRest(): void {
    if (!this.watcher) return;
    this.decoder.forgetShapes();
    this.watcher = undefined;
    this.held = [];
    const block = this.list.blocks[this.current];
    if (block?.state === "open") this.template = this.writer.open(block);
    this.advance();
  }
}
