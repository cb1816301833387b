import type { Message } from "../accumulator/message.js";
import { string } from "../codec/fields.js";
import { providerError, reportsError, wordsOf } from "../codec/provider-error.js";
import { DONE, type ReaderContext, type StreamReader } from "../codec/stream-reader.js";
import type { FastPathHost, PrunableFrames } from "../engines/fast-path.js";
import type { StreamItem } from "../model/items.js";
import type { DecodeOptions, Limits } from "../model/options.js";
import type { FatalError } from "../model/stream-error.js";
import type { Wire } from "../model/wire.js";
import { isObject, type JsonObject, type JsonValue } from "../util/json.js";
import { ArgumentText } from "./argument-text.js";
import { excerpt } from "./excerpt.js";
import { recognize } from "./recognize.js";
import { READERS } from "./registry.js";
import type { Relay } from "./relay.js";
import type { ShapeLearner } from "./shape-learner.js";
import { UnrecognizedText } from "./unrecognized.js";

/** Wasm counts in 32 bits. A stream with more room than this only takes one slow frame on the way. */
const MAX_BUDGET = 1_073_741_823;

const isKeepAlive = ({ type }: JsonObject): boolean => type === "ping" || type === "keepalive";
/** Proxies and web frameworks refuse with `{"message":"Forbidden"}` or `{"detail":"Not Found"}`. */
const isNotice = ({ message, Message, detail }: JsonObject): boolean =>
  string(message ?? Message) !== "" || (detail !== undefined && wordsOf(detail) !== "");

/** The slow path: finds the wire, and has its reader read each parsed frame. */
export class FrameReader implements FastPathHost, ReaderContext {
  readonly events: boolean;
  readonly keepsContent: boolean;
  readonly limits: Limits;
  readonly choice: number;
  /** Whether a frame has shown which wire this is. */
  recognized = false;
  /** Until the wire is known these are Responses', whose very first frame echoes the request. */
  prunable: PrunableFrames | undefined = READERS["openai-responses"].stream.prunable;
  /** The last frame, if all it had was a message, which an `event: error` line after it would make an error. */
  notice: JsonObject | undefined;

  private reader: StreamReader | undefined;
  private frame: JsonObject = DONE;
  private source = "";
  private exactText: ArgumentText | undefined;
  private unrecognized: UnrecognizedText | undefined;

  constructor(
    private readonly message: Message,
    options: DecodeOptions,
    readonly shapes: ShapeLearner,
    readonly templateSink: Relay | undefined,
  ) {
    this.events = message.items.wanted;
    this.keepsContent = message.budget.keepsContent;
    this.limits = message.budget.limits;
    this.choice = options.choice ?? 0;
    if (options.wire) this.adopt(options.wire);
  }

  get room(): number {
    return this.keepsContent ? Math.min(this.message.budget.room, MAX_BUDGET) : MAX_BUDGET;
  }

  get readsWhole(): boolean {
    return !this.message.items.wantsDeltas;
  }

  get awaits(): StreamReader["awaits"] {
    return this.reader?.awaits;
  }

  get ended(): boolean {
    return this.message.ended;
  }

  /** The `event:` line was only a hint, since the `type` names an event. An error keeps its whole frame. */
  needsNoMore(pruned: JsonObject): boolean {
    if (this.templateSink?.watcher?.hasBytes === false) return false;
    return this.prunable?.events.includes(string(pruned.type)) === true && !reportsError(pruned) && !isNotice(pruned);
  }

  emit(item: StreamItem): void {
    this.message.items.emit(item);
  }

  spend(bytes: number): void {
    this.message.budget.spend(bytes);
  }

  readLastMatch(text: string): void {
    this.reader?.readTotals?.(JSON.parse(text));
  }

  argumentText(value: JsonValue | undefined): string {
    if (typeof value === "string") return value;
    if (value === undefined || value === null) return "";
    this.exactText ??= new ArgumentText(this.message.budget, this.frame, this.source);
    return this.exactText.of(value);
  }

  /** The frame that `text` is, if it is a JSON object or `[DONE]`. */
  parse(text: string): JsonObject | undefined {
    // A failed parse throws, which is slow, so text that is plainly no object is turned away first.
    const trimmed = text.endsWith("}") ? text : text.trim();
    if (!trimmed.endsWith("}")) return trimmed === "[DONE]" ? DONE : undefined;
    const frame = this.message.budget.parse(text);
    return isObject(frame) ? frame : undefined;
  }

  /** Text that is a frame by itself, with no more to come. */
  readText(text: string, isUtf8 = true, standsAlone = false): void {
    const frame = this.parse(text);
    if (frame) this.read(frame, text, standsAlone, isUtf8);
    else if (text.trim() !== "") this.reportMalformed(text);
  }

  /** `source` is the frame's text, exact in all but its long strings, or `""` if it came already parsed. */
  read(frame: JsonObject, source: string, standsAlone = false, isUtf8 = true): void {
    const { message } = this;
    if (message.ended) return;
    this.frame = frame;
    this.source = source;
    if (!isUtf8) {
      message.damageOpenParts();
      message.readsGarbledFrame = true;
    }
    const whole = this.recognized || frame === DONE ? undefined : this.recognize(frame, source, standsAlone);
    if (whole) this.readWhole(whole, frame);
    else this.dispatch(frame);
    message.readsGarbledFrame = false;
    this.templateSink?.watcher?.seen.push({ frame, source, kind: !isUtf8 ? "garbled" : whole ? "response" : "event" });
    this.frame = DONE;
    this.source = "";
    this.exactText = undefined;
  }

  reportMalformed(text: string): void {
    const { message } = this;
    if (message.ended) return;
    this.shapes.fastPath?.forget();
    this.notice = undefined;
    this.countUnrecognized(text);
    message.budget.countPart();
    message.damageOpenParts();
    const cause = `A frame is not a JSON object: ${excerpt(text)}`;
    message.items.report({ fatal: false, code: "malformed-frame", message: cause });
  }

  /** Counts text of no known wire, for as long as no wire is known. */
  countUnrecognized(text: string): void {
    if (this.recognized) return;
    this.unrecognized ??= new UnrecognizedText(text, this.message.wire);
    this.unrecognized.countOne();
  }

  /** The frames that follow belong to a wire carried inside the one that was expected. */
  expectInnerWire(): void {
    // Their bytes are not the ones that the engine sees.
    this.shapes.fastPath?.forget();
    this.shapes.fastPath = undefined;
    if (this.recognized || this.message.wire !== "bedrock") return;
    this.message.wire = undefined;
    this.reader = undefined;
  }

  /** The body has ended: with nothing in it, inside a frame, or after one. */
  end(where: "empty" | "torn" | "between"): void {
    const { message } = this;
    if (message.ended) return;
    if (!this.recognized && this.unrecognized) throw this.unrecognized.toFault();
    // A finish reason may come early, so a torn frame after it may hold the rest of a call that is still open.
    if (where !== "torn" || !message.hasIntactCall) this.reader?.end?.(where === "torn");
    if (message.ended) return;
    this.flush();
    if (where === "empty") message.truncate("The body was empty");
    else message.truncate(where === "torn" ? "The stream ended inside a frame, before its end signal" : undefined);
  }

  fail(error: FatalError): void {
    if (this.message.ended) return;
    this.shapes.fastPath?.forget();
    this.flush();
    this.message.fail(error);
  }

  /** Brings the message up to date before it is cut short. */
  flush(): void {
    this.shapes.fastPath?.flush();
    this.reader?.flush?.();
  }

  private dispatch(frame: JsonObject): void {
    const { message, reader, shapes } = this;
    if (message.ended) return;
    message.effects.reset();
    shapes.relayed = undefined;
    this.notice = undefined;
    if (frame === DONE) {
      shapes.fastPath?.forget();
      if (this.recognized) reader?.done?.();
    } else if (reader?.restarts?.(frame)) {
      const cause = "A second generation began in the same body, so the first was cut short";
      this.fail({ fatal: true, code: "provider", kind: "server", message: cause });
    } else {
      const hasTotals = reader?.readTotals?.(frame) ?? false;
      if (reportsError(frame)) this.fail(providerError(frame));
      else if (reader) this.readWith(reader, frame, hasTotals);
      else if (!isKeepAlive(frame)) message.unknown.pass(frame);
      if (!reader && isNotice(frame)) this.notice = frame;
    }
  }

  private readWith(reader: StreamReader, frame: JsonObject, hasTotals: boolean): void {
    const paths = reader.read(frame);
    if (!this.message.effects.soleTarget && isNotice(frame)) this.notice = frame;
    this.shapes.afterFrame(this.message, this.recognized && !this.notice ? paths : undefined, hasTotals);
  }

  /** A whole response is all of its body, so one that does not end the message never will. */
  private readWhole(frames: JsonObject[], body: JsonObject): void {
    const { message } = this;
    message.items.wantsDeltas = false;
    this.shapes.fastPath = undefined;
    for (const frame of frames) this.dispatch(frame);
    if (message.ended) return;
    this.flush();
    const status = excerpt(string(body.status));
    message.truncate(status ? `The response is still ${status}` : "The response has no answer for the followed choice");
  }

  /** Returns a whole response's frames. */
  private recognize(frame: JsonObject, source: string, standsAlone: boolean): JsonObject[] | undefined {
    const found = recognize(frame, this.message.wire, standsAlone);
    if (found) {
      if (!this.reader) this.adopt(found.wire);
      this.recognized = true;
    } else if (standsAlone && isNotice(frame)) {
      this.fail(providerError(frame));
    } else if (!isKeepAlive(frame) && !reportsError(frame)) {
      this.countUnrecognized(source || `{${Object.keys(frame).join(", ")}}`);
      if (standsAlone && !this.message.readsCallersObjects) throw this.unrecognized?.toFault();
    }
    return found?.frames;
  }

  private adopt(wire: Wire): void {
    this.message.wire = wire;
    const format = READERS[wire].stream;
    if (format.inlinesReasoning) this.message.expectLeadingTag();
    this.reader = format.createReader(this.message, this);
    this.prunable = format.prunable;
  }
}
