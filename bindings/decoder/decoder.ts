import { Message } from "../accumulator/message.js";
import type { OpenEngine } from "../engines/engine.js";
import type { FastPath } from "../engines/fast-path.js";
import type { Completion } from "../model/completion.js";
import type { StreamItem } from "../model/items.js";
import type { EngineName } from "../model/options.js";
import { isObject, type JsonObject } from "../util/json.js";
import { encodeUtf8, endsInHighSurrogate } from "../util/utf8.js";
import { readInnerEvent } from "./bedrock-messages.js";
import { Body } from "./body.js";
import { FrameReader } from "./frame-reader.js";
import { HttpErrorBody, requestIdOf } from "./http-error.js";
import { type DecoderOptions, readOptions } from "./read-options.js";
import type { Relay } from "./relay.js";
import { errorFromThrown } from "./sdk-errors.js";
import { SdkEvents } from "./sdk-events.js";
import { ShapeLearner } from "./shape-learner.js";

const NO_HEADERS = { get: (): null => null };

/** Synchronous. Once the stream has ended, in any way, further input is ignored. */
export interface Decoder extends Disposable {
  /** The engine that runs this stream. The items are the same on both. */
  readonly engine: EngineName;
  /** Chunks may be cut at any byte, and a chunk's buffer may be reused afterwards. Deltas are never merged. */
  push(chunk: Uint8Array | string): StreamItem[];
  /** One parsed event, such as a vendor SDK's chunk, or its JSON text, such as a WebSocket message. */
  pushEvent(event: unknown): StreamItem[];
  /** Says that the body has ended, and gives the last items. */
  end(): StreamItem[];
  /** Ends the stream as `cancelled`, unless it has ended. Disposing of the decoder does the same. */
  cancel(): void;
  /** A snapshot, at any time. It is the caller's to change. */
  completion(): Completion;
}

export class StreamDecoder implements Decoder {
  readonly message: Message;
  private readonly frames: FrameReader;
  private readonly body: Body;
  private readonly httpError: HttpErrorBody | undefined;
  /** Present while the stream is open and framed by Wasm. */
  private fastPath: FastPath | undefined;
  /** Made on the first parsed event. */
  private sdkEvents: SdkEvents | undefined;
  private hasEvents = false;
  /** A high surrogate that ended the last string chunk. */
  private heldUnit = "";

  constructor(openEngine: OpenEngine, given: DecoderOptions, relay?: Relay) {
    const options = readOptions(given);
    const { status = 200, headers = NO_HEADERS } = options.response ?? {};
    const requestId = headers === NO_HEADERS ? undefined : requestIdOf(headers);
    const shapes = new ShapeLearner(relay);
    const toRelay =
      relay &&
      ((item: StreamItem): void => {
        shapes.relayed = item;
        relay.write(
          item,
          message,
          item.type === "tool-call-delta" ? message.calls.peek(item.internalCallId) : undefined,
        );
      });
    const message: Message = new Message(openEngine, options, toRelay);
    message.requestId = requestId ?? "";
    this.message = message;
    this.frames = new FrameReader(message, options, shapes, relay);
    this.body = new Body(message.engine, this.frames, options.wire === "bedrock");
    this.httpError = status < 200 || status > 299 ? new HttpErrorBody(status, headers) : undefined;
  }

  get engine(): EngineName {
    return this.message.engine.name;
  }

  get status(): Completion["status"] {
    return this.message.status;
  }

  /** Whether a frame has shown which wire this is. */
  get recognized(): boolean {
    return this.frames.recognized;
  }

  get awaits(): FrameReader["awaits"] {
    return this.frames.awaits;
  }

  push(chunk: Uint8Array | string): StreamItem[] {
    const bytes = chunk instanceof Uint8Array ? chunk : this.toBytes(chunk);
    const { fastPath } = this;
    try {
      if (fastPath && bytes.length <= fastPath.maxChunkBytes) return fastPath.feedDeltas(bytes) ?? this.takeItems();
      if (!this.message.ended) this.feed(bytes);
    } catch (thrown) {
      this.failFromThrown(thrown);
    }
    return this.takeItems();
  }

  /** Reads the leading SSE events that the fast path can take whole, and returns their length. It needs a relay. */
  matchEvents(bytes: Uint8Array): number {
    try {
      return this.fastPath?.matchEvents(bytes) ?? 0;
    } catch (thrown) {
      this.failFromThrown(thrown);
      this.takeItems();
      return 0;
    }
  }

  /** Has the next frame parsed, whatever its shape. */
  forgetShapes(): void {
    this.attempt(() => this.fastPath?.forget());
  }

  pushEvent(event: unknown): StreamItem[] {
    return this.attempt(() => {
      const { frames, httpError } = this;
      this.hasEvents = true;
      this.message.readsCallersObjects = true;
      frames.shapes.fastPath?.flush();
      if (httpError) {
        httpError.feed(encodeUtf8(typeof event === "string" ? event : JSON.stringify(event)));
      } else if (isObject(event)) {
        this.sdkEvents ??= new SdkEvents((frame) => this.readEvent(frame));
        this.sdkEvents.push(event);
      } else {
        this.sdkEvents?.flush();
        frames.readText(typeof event === "string" ? event : String(JSON.stringify(event)), true, true);
      }
    });
  }

  end(): StreamItem[] {
    return this.attempt(() => {
      const { body, httpError } = this;
      this.sdkEvents?.flush();
      if (httpError) this.message.fail(httpError.toError());
      else if (body.isEmpty) this.frames.end(this.hasEvents ? "between" : "empty");
      else this.frames.end(body.end() ? "torn" : "between");
    });
  }

  /** The source threw instead of ending. Vendor SDKs report a provider's error that way. */
  sourceFailed(thrown: unknown): StreamItem[] {
    return this.attempt(() => {
      const { body, frames, httpError } = this;
      const error = httpError?.toError() ?? errorFromThrown(thrown, this.hasEvents || !body.isEmpty);
      this.sdkEvents?.flush();
      try {
        body.end();
      } catch (fault) {
        // The source's error is the one to report, not a fault in the bytes that it cut.
        this.message.engine.retireOnTrap(fault);
      }
      frames.fail(error);
    });
  }

  cancel(): void {
    if (this.message.ended) return;
    this.flushBuffered();
    this.fastPath = undefined;
    this.message.cancel();
  }

  completion(): Completion {
    if (!this.message.ended) this.frames.shapes.fastPath?.flush();
    return this.message.snapshot();
  }

  [Symbol.dispose](): void {
    this.cancel();
  }

  private readEvent(frame: JsonObject): void {
    // The AWS SDK's InvokeModelWithResponseStream gives each event of the model's own wire as `{ chunk: { bytes } }`.
    const bytes: unknown = isObject(frame.chunk) && frame.chunk.bytes;
    if (bytes instanceof Uint8Array) readInnerEvent(this.frames, bytes);
    else this.frames.read(frame, "", true);
  }

  private attempt(work: () => void): StreamItem[] {
    try {
      if (!this.message.ended) work();
    } catch (thrown) {
      this.failFromThrown(thrown);
    }
    return this.takeItems();
  }

  private feed(bytes: Uint8Array): void {
    const { httpError } = this;
    (httpError ?? this.body).feed(bytes);
    if (httpError?.isFull) this.message.fail(httpError.toError());
  }

  private takeItems(): StreamItem[] {
    this.fastPath = this.message.ended ? undefined : this.frames.shapes.fastPath;
    return this.message.takeItems();
  }

  private failFromThrown(thrown: unknown): void {
    if (!this.message.ended) this.flushBuffered();
    this.message.failFromThrown(thrown);
  }

  /** Moves what is still buffered into the message, before the stream is cut short. */
  private flushBuffered(): void {
    this.message.budget.stopEnforcing();
    try {
      this.sdkEvents?.cancel();
      this.frames.flush();
    } catch (thrown) {
      // The stream is ending for another cause, which is the one to report.
      this.message.engine.retireOnTrap(thrown);
    }
  }

  toBytes(chunk: unknown): Uint8Array {
    // A Uint8Array from another realm, as test runners and `vm` make them.
    if (ArrayBuffer.isView(chunk)) return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
    if (typeof chunk !== "string")
      throw new TypeError("push takes a Uint8Array or a string; parsed events go to pushEvent");
    const text = this.heldUnit + chunk;
    const cut = text.length - (endsInHighSurrogate(text) ? 1 : 0);
    this.heldUnit = text.slice(cut);
    return encodeUtf8(text.slice(0, cut));
  }
}
