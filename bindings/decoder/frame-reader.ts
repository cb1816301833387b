import { CallPart } from "../accumulator/call-part.js";
import type { Message } from "../accumulator/message.js";
import type { WireAdapter } from "../codec/adapter.js";
import { providerError, reportsError } from "../codec/provider-error.js";
import type { DeltaPaths, FastPath, FastPathHost } from "../engines/engine.js";
import type { StreamItem } from "../model/items.js";
import type { DecodeOptions } from "../model/options.js";
import type { FatalError } from "../model/stream-error.js";
import type { Wire } from "../model/wire.js";
import { isObject, type JsonObject, parseJson } from "../util/json.js";
import { excerpt } from "./excerpt.js";
import { WIRES } from "./registry.js";
import type { Relay } from "./relay.js";
import { notAStream } from "./sniff.js";
import { StrayLines } from "./stray-lines.js";
import { recognizeWire } from "./wire-choice.js";

/** Wasm counts in 32 bits. A stream with more room than this only takes one slow frame on the way. */
const MAX_BUDGET = 2 ** 30 - 1;
/** A body that has shown this many lines or frames of no known wire is given up on. */
const MAX_FOREIGN = 200;
const NAMES_ARGUMENTS = /arguments|partial_json|partialArgs|tool_calls|toolUse|tool-call/;
const SSE_FIELDS = ["data", "event", "id", "retry"];

/** The slow path: parses a frame, has the wire's adapter read it, and tells the fast path what that taught. */
export class FrameReader implements FastPathHost {
  readonly events: boolean;
  readonly keepsContent: boolean;
  fastPath: FastPath | undefined;
  recognized = false;
  /** Whether frames are objects that stand outside SSE and outside an array. */
  bare = false;
  /** Set while reading an unterminated last frame, which counts only if it parses. */
  atEnd = false;
  /** How many frames have parsed. */
  parsed = 0;
  /** The last item of the current frame, when there is a relay. */
  relayed: StreamItem | undefined;

  private adapter: WireAdapter | undefined;
  private foreign = 0;
  private firstForeign = "";
  private strayLines: StrayLines | undefined;

  constructor(
    private readonly message: Message,
    private readonly options: DecodeOptions,
    readonly templateSink: Relay | undefined,
  ) {
    this.events = message.out.events;
    this.keepsContent = message.out.keepsContent;
    if (options.wire) this.adopt(options.wire);
  }

  get room(): number {
    return this.keepsContent ? Math.min(this.message.out.room, MAX_BUDGET) : MAX_BUDGET;
  }

  spend(bytes: number): void {
    this.message.out.spend(bytes);
  }

  lateFrame(text: string): void {
    this.adapter?.readTrailing?.(JSON.parse(text));
  }

  frame(text: string): void {
    if (this.message.ended) return;
    const frame = text === "[DONE]" ? undefined : parseJson(text);
    if (isObject(frame)) {
      this.read(frame, text);
      return;
    }
    this.fastPath?.forget();
    const trimmed = text.trim();
    const firstBreak = trimmed.indexOf("\n");
    if (trimmed === "[DONE]") {
      this.parsed++;
      if (this.recognized) this.adapter?.done?.();
    } else if (firstBreak > 0 && isObject(parseJson(trimmed.slice(0, firstBreak)))) {
      // The blank lines between events were lost, so SSE joined their data.
      for (const line of trimmed.split("\n")) this.frame(line);
    } else if (trimmed !== "" && !this.atEnd) {
      this.malformed(trimmed);
    }
  }

  stray(line: string): void {
    if (this.message.ended || line.trim() === "") return;
    this.strayLines ??= new StrayLines();
    const error = this.strayLines.read(line);
    if (error) this.fail(providerError(error));
    else if (!(this.atEnd && SSE_FIELDS.some((field) => field.startsWith(line)))) this.noteForeign(line);
  }

  /** `source` is the frame's text, or `""` if it came already parsed. */
  read(frame: JsonObject, source: string): void {
    const { message } = this;
    if (message.ended) return;
    this.parsed++;
    if (!this.recognized) this.recognize(frame, source);
    const { adapter } = this;
    message.out.beginFrame();
    this.relayed = undefined;
    const parsedLate = adapter?.readTrailing?.(frame) ?? false;
    if (reportsError(frame)) {
      this.fail(providerError(frame));
    } else if (adapter) {
      const paths = adapter.read(frame, source);
      if (this.fastPath) this.teach(this.fastPath, paths, parsedLate);
    } else if (!isKeepAlive(frame)) {
      message.unknown.pass(frame);
    }
  }

  malformed(text: string): void {
    const { message } = this;
    if (message.ended) return;
    this.noteForeign(text);
    message.out.countPart();
    message.out.report({
      fatal: false,
      code: "malformed-frame",
      message: `A frame is not a JSON object: ${excerpt(text)}`,
    });
    if (NAMES_ARGUMENTS.test(text)) message.calls.damageOpen();
  }

  /** The frames that follow belong to a wire carried inside the one that was expected. */
  expectInnerWire(): void {
    if (this.recognized || this.message.wire !== "bedrock") return;
    this.message.wire = undefined;
    this.adapter = undefined;
  }

  /** `torn` if the body ended inside a frame. */
  end(torn: boolean): void {
    const { message } = this;
    if (message.ended) return;
    if (!this.recognized && this.foreign > 0) throw this.unrecognized();
    this.adapter?.end?.(torn);
    if (message.ended) return;
    this.flush();
    message.truncate();
  }

  fail(error: FatalError): void {
    this.fastPath?.forget();
    this.flush();
    this.message.fail(error);
  }

  /** Brings the message up to date before it is cut short. */
  flush(): void {
    this.fastPath?.settle();
    this.adapter?.flush?.();
  }

  private teach(fastPath: FastPath, paths: DeltaPaths | undefined, parsedLate: boolean): void {
    const { out } = this.message;
    const { appendedTo: target } = out;
    // A relay's template holds only until it is next written to.
    if (!paths || out.reshaped || this.relayed || this.message.ended) fastPath.forget();
    if (!paths || !target || out.effects !== 1 || !this.recognized || this.message.ended) return;
    const echo = this.relayed && this.templateSink?.templateFor(this.relayed);
    if (this.relayed && !echo) return;
    fastPath.learn({ paths, target, refusesBrace: target instanceof CallPart, parsedLate, echo });
  }

  private recognize(frame: JsonObject, source: string): void {
    const wire = recognizeWire(frame, this.message.wire, this.bare);
    if (wire) {
      if (!this.adapter) this.adopt(wire);
      this.recognized = true;
    } else if (!isKeepAlive(frame) && !reportsError(frame)) {
      this.noteForeign(source || `{${Object.keys(frame).join(", ")}}`);
      if (this.bare) throw this.unrecognized();
    }
  }

  private adopt(wire: Wire): void {
    const definition = WIRES[wire];
    this.message.wire = wire;
    this.adapter = definition.create(this.message, this.options.choice ?? 0);
    this.readRequestId(definition.requestIdHeaders ?? []);
  }

  private readRequestId(names: readonly string[]): void {
    const headers = this.options.response?.headers;
    if (headers) for (const name of [...names, "x-request-id"]) this.message.requestId ||= headers.get(name) ?? "";
  }

  private noteForeign(text: string): void {
    if (this.recognized) return;
    this.firstForeign ||= excerpt(text);
    if (++this.foreign >= MAX_FOREIGN) throw this.unrecognized();
  }

  private unrecognized(): Error {
    return notAStream(`not a stream of ${this.message.wire ?? "any known wire"}. It starts: ${this.firstForeign}`);
  }
}

function isKeepAlive({ type }: JsonObject): boolean {
  return type === "ping" || type === "keepalive";
}
