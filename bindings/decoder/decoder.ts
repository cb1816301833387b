import { Message } from "../accumulator/message.js";
import type { OpenEngine } from "../engines/engine.js";
import type { Completion } from "../model/completion.js";
import type { StreamItem } from "../model/items.js";
import type { DecodeOptions, EngineName } from "../model/options.js";
import { isObject, type JsonObject } from "../util/json.js";
import { decodeUtf8, encodeUtf8, endsInHighSurrogate } from "../util/utf8.js";
import { Body } from "./body.js";
import { FrameReader } from "./frame-reader.js";
import { HttpErrorBody } from "./http-error.js";
import { readOptions } from "./read-options.js";
import type { Relay } from "./relay.js";
import { errorFromThrown } from "./sdk-errors.js";
import { SdkEvents } from "./sdk-events.js";

export interface DecoderOptions extends DecodeOptions {
  /** `false` builds the message only, and returns no items. */
  events?: boolean;
}

/** Synchronous. Once the stream has ended, in any way, further input is ignored. */
export interface Decoder extends Disposable {
  readonly engine: EngineName;
  /** Chunks may be cut at any byte. */
  push(chunk: Uint8Array | string): StreamItem[];
  /** One parsed event, such as a vendor SDK's chunk, or its JSON text, such as a WebSocket message. */
  pushEvent(event: unknown): StreamItem[];
  /** The body has ended. */
  end(): StreamItem[];
  cancel(): void;
  /** A snapshot, at any time. */
  completion(): Completion;
}

export class StreamDecoder implements Decoder {
  readonly message: Message;
  private readonly reader: FrameReader;
  private readonly body: Body;
  private readonly httpError: HttpErrorBody | undefined;
  /** Made on the first parsed event. */
  private sdkEvents: SdkEvents | undefined;
  private hasInput = false;
  /** A high surrogate that ended the last string chunk. */
  private heldUnit = "";

  constructor(openEngine: OpenEngine, given: DecoderOptions, relay?: Relay) {
    const options = readOptions(given);
    const toRelay =
      relay &&
      ((item: StreamItem): void => {
        this.reader.relayed = item;
        const { message } = this;
        relay.write(
          item,
          message,
          item.type === "tool-call-delta" ? message.calls.peek(item.internalCallId) : undefined,
        );
      });
    this.message = new Message(openEngine, options, toRelay);
    this.reader = new FrameReader(this.message, options, relay);
    this.body = new Body(this.message, this.reader);
    const { response } = options;
    this.httpError =
      response && (response.status < 200 || response.status > 299) ? new HttpErrorBody(response) : undefined;
  }

  get engine(): EngineName {
    return this.message.engine.name;
  }

  get status(): Completion["status"] {
    return this.message.status;
  }

  push(chunk: Uint8Array | string): StreamItem[] {
    const bytes = chunk instanceof Uint8Array ? chunk : this.toBytes(chunk);
    const { message, httpError } = this;
    if (message.ended) return [];
    this.hasInput = true;
    try {
      if (!httpError) {
        this.body.feed(bytes);
      } else {
        httpError.feed(bytes);
        if (httpError.isFull) message.fail(httpError.toError());
      }
    } catch (thrown) {
      this.recover(thrown);
    }
    return message.drain();
  }

  pushEvent(event: unknown): StreamItem[] {
    return this.attempt(() => {
      const { reader, httpError } = this;
      this.hasInput = true;
      this.message.readsCallersObjects = true;
      reader.fastPath?.settle();
      if (httpError) {
        httpError.feed(encodeUtf8(typeof event === "string" ? event : JSON.stringify(event)));
      } else if (isObject(event)) {
        this.sdkEvents ??= new SdkEvents((frame) => this.readEvent(frame));
        this.sdkEvents.push(event);
      } else {
        this.sdkEvents?.flush();
        reader.frame(typeof event === "string" ? event : String(JSON.stringify(event)));
      }
    });
  }

  end(): StreamItem[] {
    return this.attempt(() => {
      this.sdkEvents?.flush();
      if (this.httpError) this.message.fail(this.httpError.toError());
      else this.body.end();
    });
  }

  /** The source threw instead of ending. Vendor SDKs report a provider's error that way. */
  sourceFailed(thrown: unknown): StreamItem[] {
    return this.attempt(() => {
      this.sdkEvents?.flush();
      this.reader.fail(this.httpError?.toError() ?? errorFromThrown(thrown, this.hasInput));
    });
  }

  cancel(): void {
    if (this.message.ended) return;
    this.flushBuffered();
    this.message.cancel();
  }

  completion(): Completion {
    if (!this.message.ended) this.reader.fastPath?.settle();
    return this.message.snapshot();
  }

  [Symbol.dispose](): void {
    this.cancel();
  }

  private readEvent(frame: JsonObject): void {
    const { reader } = this;
    // The AWS SDK's InvokeModelWithResponseStream gives each event of the model's own wire as `{ chunk: { bytes } }`.
    const bytes: unknown = isObject(frame.chunk) && frame.chunk.bytes;
    if (bytes instanceof Uint8Array) {
      reader.expectInnerWire();
      reader.frame(decodeUtf8(bytes));
    } else {
      reader.read(frame, "");
    }
  }

  private attempt(work: () => void): StreamItem[] {
    try {
      if (!this.message.ended) work();
    } catch (thrown) {
      this.recover(thrown);
    }
    return this.message.drain();
  }

  private recover(thrown: unknown): void {
    if (!this.message.ended) this.flushBuffered();
    this.message.recover(thrown);
  }

  /** Moves what is still buffered into the message, before the stream is cut short. */
  private flushBuffered(): void {
    this.message.out.liftLimits();
    try {
      this.sdkEvents?.cancel();
      this.reader.flush();
    } catch (thrown) {
      // The stream is ending for another cause, which is the one to report.
      this.message.engine.inspect(thrown);
    }
  }

  private toBytes(chunk: unknown): Uint8Array {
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
