import * as abi from "../../../assembly/abi.js";
import type { StreamItem } from "../../model/items.js";
import { decodeUtf8 } from "../../util/utf8.js";
import type { EngineFramer } from "../engine.js";
import type { FastPath, FastPathHost, FragmentTarget, ShapeSpec, TemplateSink } from "../fast-path.js";
import type { FallbackFramer } from "../framing/framer.js";
import { deltaItems } from "./deltas.js";
import type { Format } from "./formats.js";
import type { Instance } from "./instance.js";
import { learnShape } from "./learn.js";
import type { Lease } from "./pool.js";

/** A run is collected at this length, which bounds what an open stream holds in Wasm memory. */
const RUN_BYTES = 4000;
/** The fallback hands back an unfinished frame only up to this length, since the engine may refuse it again. */
const HAND_BACK_BYTES = 8192;
/** `matchEvents` copies in no more than this, since it may stop at the first event. */
const MATCH_BYTES = 16384;
const STALE = -1;

/** Drives the loop in `assembly/feed.ts`. */
export class WasmFramer implements EngineFramer, FastPath {
  pending = 0;
  maxChunkBytes: number;
  private readonly templateSink: TemplateSink | undefined;
  private readonly instance: Instance;
  /** Takes the input while it is irregular, a frame is too long for Wasm memory, or that memory has run out. */
  private fallback: FallbackFramer | undefined;
  /** By the slot of their shape. */
  private readonly specs: ShapeSpec[] = [];
  /** The spec of the current shape. There is one whenever there is any shape. */
  private spec: ShapeSpec | undefined;
  /** The current shape's target, if its matches become items. */
  private itemSource: FragmentTarget | undefined;
  /** The bytes matched since the last `flush`. */
  private runBytes = 0;
  /** The host's room, which only changes after a `flush`. */
  private budget = STALE;
  /** Whether the host is reading a frame that the engine can still see. */
  private canLearn = false;

  constructor(
    private readonly lease: Lease,
    private readonly format: Format,
    private readonly host: FastPathHost,
  ) {
    this.instance = lease.instance;
    this.templateSink = host.templateSink;
    this.maxChunkBytes = this.safeChunkBytes;
    const options = format.option | (host.keepsContent ? abi.KEEPS_CONTENT : 0);
    this.instance.exports.configure(lease.handle, options, Math.min(host.limits.frameBytes, abi.MAX_CARRY_BYTES));
  }

  get fastPath(): FastPath {
    return this;
  }

  /** Together with the longest carry, a chunk of this length cannot hold a frame that is over the limit. */
  private get safeChunkBytes(): number {
    return Math.min(abi.INPUT_BYTES, this.host.limits.frameBytes - abi.MAX_CARRY_BYTES);
  }

  feed(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at += abi.INPUT_BYTES) {
      const piece = bytes.length > abi.INPUT_BYTES ? bytes.subarray(at, at + abi.INPUT_BYTES) : bytes;
      if (this.fallback) this.feedFallback(this.fallback, piece);
      else this.emitAll(this.feedDeltas(piece));
    }
  }

  feedDeltas(bytes: Uint8Array): StreamItem[] | undefined {
    const { instance } = this;
    instance.bytes.set(bytes, abi.INPUT);
    const status = instance.exports.feed(this.lease.handle, bytes.length, this.prepare());
    // All else is kept out of this method, so that the JIT inlines the path of a chunk of plain deltas.
    if (status !== abi.DONE) return this.resumeUntilDone(status);
    this.pending = instance.word(abi.CARRY_LENGTH);
    return this.takeMatches();
  }

  matchEvents(bytes: Uint8Array): number {
    if (!this.spec || this.fallback || this.pending > 0) return 0;
    const { instance } = this;
    const length = Math.min(bytes.length, MATCH_BYTES, this.host.limits.frameBytes);
    instance.bytes.set(length < bytes.length ? bytes.subarray(0, length) : bytes, abi.INPUT);
    const taken = instance.exports.matchEvents(this.lease.handle, length, this.prepare());
    this.takeMatches();
    return taken;
  }

  end(): boolean {
    this.flush();
    if (!this.fallback && this.pending > 0) {
      this.instance.exports.takeCarry(this.lease.handle);
      this.fallBack();
    }
    return this.fallback?.end() ?? false;
  }

  learn(spec: ShapeSpec): void {
    const slot = this.canLearn ? learnShape(this.lease, spec) : -1;
    if (slot < 0) return;
    this.specs[slot] = spec;
    this.useSpec(spec);
  }

  forget(): void {
    if (!this.spec) return;
    this.flush();
    this.instance.exports.forgetShapes(this.lease.handle);
    this.useSpec(undefined);
  }

  flush(): void {
    this.budget = STALE;
    if (this.runBytes === 0) return;
    this.runBytes = 0;
    const { instance, host } = this;
    const { target, template } = this.spec as ShapeSpec;
    instance.exports.reportRun(this.lease.handle);
    const length = instance.word(abi.RUN_LENGTH);
    if (length > 0) {
      const text = decodeUtf8(instance.span(instance.word(abi.RUN_START), length));
      host.spend(length);
      target.store(text);
      if (template) this.templateSink?.wroteText(text);
    }
    const lastLength = instance.word(abi.LAST_MATCH_LENGTH);
    if (lastLength > 0) host.readLastMatch(decodeUtf8(instance.span(instance.word(abi.LAST_MATCH_START), lastLength)));
    instance.exports.clearRun(this.lease.handle);
  }

  private emitAll(items: StreamItem[] | undefined): void {
    if (items) for (const item of items) this.host.emit(item);
  }

  private feedFallback(fallback: FallbackFramer, bytes: Uint8Array): void {
    fallback.feed(bytes);
    this.budget = STALE;
    this.pending = fallback.pending;
    if (this.pending > HAND_BACK_BYTES || !fallback.isIdle) return;
    this.fallback = undefined;
    this.maxChunkBytes = this.safeChunkBytes;
    this.feed(fallback.takePending());
  }

  /** Gives the input that the engine has not read to a TS framer. */
  private fallBack(lastByte?: number): void {
    // A view would be lost if memory grew while the fallback read it.
    const rest = this.instance.between(abi.REST_START, abi.REST_END).slice();
    const fallback = this.format.createFallback(lastByte);
    this.fallback = fallback;
    this.maxChunkBytes = -1;
    fallback.feed(rest);
    this.pending = fallback.pending;
  }

  /** Tells the engine the next transcoded frame's number, and returns its budget. */
  private prepare(): number {
    if (this.templateSink) this.instance.words[abi.SEQUENCE] = this.templateSink.sequence;
    if (this.budget === STALE) this.budget = this.host.room;
    return this.budget;
  }

  /** Does whatever the engine stops for. */
  private resumeUntilDone(first: number): undefined {
    const { instance, lease } = this;
    for (let status = first; ; status = instance.exports.resume(lease.handle, this.prepare())) {
      if (instance.word(abi.MATCHED) > 0) this.emitAll(this.takeMatches());
      if (status === abi.DONE) break;
      this.flush();
      if (status === abi.SWITCHED) this.useSpec(this.specs[instance.word(abi.SHAPE_SLOT)]);
      if (status === abi.FALL_BACK || (status === abi.FRAME && !this.readFrame())) {
        this.fallBack(status === abi.FRAME ? instance.bytes[instance.word(abi.FRAME_END)] : undefined);
        return;
      }
    }
    this.pending = instance.word(abi.CARRY_LENGTH);
  }

  private useSpec(spec: ShapeSpec | undefined): void {
    this.spec = spec;
    this.itemSource = spec && !spec.template && this.host.events ? spec.target : undefined;
  }

  private readFrame(): boolean {
    this.canLearn = true;
    try {
      return this.format.readFrame(this.lease);
    } finally {
      this.canLearn = false;
    }
  }

  private takeMatches(): StreamItem[] {
    const { instance, itemSource } = this;
    const matched = instance.word(abi.MATCHED);
    if (matched === 0) return [];
    const items = itemSource ? deltaItems(instance, matched, itemSource) : [];
    if (this.templateSink && this.spec?.template) {
      this.templateSink.wroteFrames(instance.span(abi.OUTPUT, instance.word(abi.OUTPUT_LENGTH)), matched);
    }
    this.runBytes += instance.word(abi.TEXT_LENGTH);
    if (this.runBytes >= RUN_BYTES) this.flush();
    return items;
  }
}
