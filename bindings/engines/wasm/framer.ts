import * as abi from "../../../assembly/abi.js";
import { decodeUtf8 } from "../../util/utf8.js";
import type { FastPath, FastPathHost, Lesson, TextFramer } from "../engine.js";
import type { TextFraming } from "../framing/framer.js";
import { TextReader } from "../framing/text-reader.js";
import { TsFramer } from "../ts/framer.js";
import type { Instance } from "./instance.js";
import { outOfMemory } from "./ledger.js";
import { teach } from "./lesson.js";
import type { Lease } from "./pool.js";
import { announceTape } from "./tape.js";

/** A run is collected at this length, which bounds what an open stream holds in Wasm memory. */
const RUN_BYTES = 4000;
/** A longer unfinished frame waits outside Wasm, whose memory is shared and never shrinks. */
const MAX_CARRY_BYTES = 200_000;
const STALE = -1;

/** Drives the loop in `assembly/feed.ts`. */
export class WasmFramer implements TextFramer, FastPath {
  pending = 0;
  private readonly instance: Instance;
  private reader: TextReader | undefined;
  /** Takes the input until an overlong frame has ended. */
  private overflow: TsFramer | undefined;
  /** By the slot of their shape. */
  private readonly lessons: Lesson[] = [];
  /** The lesson of the current shape. There is one whenever there is any shape. */
  private lesson: Lesson | undefined;
  /** The bytes matched since the last `settle`. */
  private unsettled = 0;
  /** The host's room, which only changes after a `settle`. */
  private budget = STALE;
  /** Whether the host is reading a frame that the engine can still see. */
  private teachable = false;

  constructor(
    private readonly lease: Lease,
    private readonly framing: TextFraming,
    private readonly host: FastPathHost,
  ) {
    this.instance = lease.instance;
    const options = (framing === "lines" ? abi.FRAMED_BY_LINE : 0) | (host.keepsContent ? abi.KEEPS_CONTENT : 0);
    this.instance.exports.configure(lease.handle, options);
  }

  get fastPath(): FastPath {
    return this;
  }

  feed(bytes: Uint8Array): void {
    if (this.overflow || bytes.length > abi.INPUT_BYTES) {
      this.feedLarge(bytes);
      return;
    }
    const { instance } = this;
    instance.bytes.set(bytes, abi.INPUT);
    const status = instance.exports.feed(this.lease.handle, bytes.length, this.prepare());
    // All else is kept out of this method, so that the JIT inlines the path of a chunk of plain deltas.
    if (status !== abi.DONE) this.attendUntilDone(status);
    this.takeMatches();
    this.pending = instance.word(abi.CARRY_LENGTH);
    if (this.pending > MAX_CARRY_BYTES) this.spill();
  }

  end(): boolean {
    this.settle();
    if (this.overflow) return this.overflow.end();
    if (this.pending === 0) return false;
    this.instance.exports.exposeCarry(this.lease.handle);
    return this.textReader().readRemainder(decodeUtf8(this.span()));
  }

  learn(lesson: Lesson): void {
    const slot = this.teachable ? teach(this.lease, lesson) : -1;
    if (slot < 0) return;
    this.lessons[slot] = lesson;
    this.lesson = lesson;
  }

  forget(): void {
    if (!this.lesson) return;
    this.instance.exports.forgetShapes(this.lease.handle);
    this.lesson = undefined;
  }

  settle(): void {
    this.budget = STALE;
    if (this.unsettled === 0) return;
    this.unsettled = 0;
    const { instance, host } = this;
    const { target, echo } = this.lesson as Lesson;
    instance.exports.exposeRun(this.lease.handle);
    const length = instance.word(abi.RUN_LENGTH);
    if (length > 0) {
      const text = decodeUtf8(instance.span(instance.word(abi.RUN_START), length));
      host.spend(length);
      target.store(text);
      if (echo) host.templateSink?.wroteText(text);
    }
    const lateLength = instance.word(abi.LATE_LENGTH);
    if (lateLength > 0) host.lateFrame(decodeUtf8(instance.span(instance.word(abi.LATE_START), lateLength)));
    instance.exports.clearRun(this.lease.handle);
  }

  private feedLarge(bytes: Uint8Array): void {
    const { overflow } = this;
    if (!overflow) {
      for (let at = 0; at < bytes.length; at += abi.INPUT_BYTES) this.feed(bytes.subarray(at, at + abi.INPUT_BYTES));
      return;
    }
    overflow.feed(bytes);
    this.pending = overflow.pending;
    if (this.pending > MAX_CARRY_BYTES) return;
    this.overflow = undefined;
    this.feed(overflow.takePending());
  }

  private spill(): void {
    this.settle();
    this.instance.exports.exposeCarry(this.lease.handle);
    this.overflow = new TsFramer(this.framing, this.host);
    this.overflow.feed(this.span());
    this.instance.exports.clearCarry(this.lease.handle);
  }

  /** Tells the engine the next echo's number, and returns its budget. */
  private prepare(): number {
    const { host } = this;
    if (host.templateSink) this.instance.words[abi.SEQUENCE] = host.templateSink.sequence;
    if (this.budget === STALE) this.budget = host.room;
    return this.budget;
  }

  private attendUntilDone(first: number): void {
    for (let status = first; status !== abi.DONE; ) {
      if (status === abi.NO_MEMORY) throw outOfMemory();
      this.takeMatches();
      this.attend(status);
      status = this.instance.exports.resume(this.lease.handle, this.prepare());
    }
  }

  private takeMatches(): void {
    const { instance, host } = this;
    const matched = instance.word(abi.MATCHED);
    if (matched === 0) return;
    const lesson = this.lesson as Lesson;
    if (lesson.echo) host.templateSink?.wroteFrames(instance.span(abi.ECHO, instance.word(abi.ECHO_LENGTH)), matched);
    else if (host.events) announceTape(instance, matched, lesson.target);
    this.unsettled += instance.word(abi.TEXT_LENGTH);
    if (this.unsettled >= RUN_BYTES) this.settle();
  }

  /** Does what the engine stopped for. */
  private attend(status: number): void {
    this.settle();
    if (status === abi.FRAME) {
      this.teachable = true;
      this.readFrame();
      this.teachable = false;
    } else if (status === abi.BLOCK) {
      this.textReader().read(decodeUtf8(this.span()));
    } else if (status === abi.SWITCHED) {
      this.lesson = this.lessons[this.instance.word(abi.SHAPE_SLOT)];
    }
  }

  private readFrame(): void {
    const { instance, host } = this;
    const start = instance.word(abi.SPAN_START);
    const length = instance.word(abi.SPAN_END) - start;
    // Until the wire is known, an error may quote the frame's own text.
    const lifted = host.recognized && instance.lifted.parse(this.lease.handle, start, length);
    if (lifted) host.read(...lifted);
    else host.frame(decodeUtf8(this.span()));
  }

  private span(): Uint8Array {
    const start = this.instance.word(abi.SPAN_START);
    return this.instance.span(start, this.instance.word(abi.SPAN_END) - start);
  }

  private textReader(): TextReader {
    this.reader ??= new TextReader(this.framing, this.host);
    return this.reader;
  }
}
