/** Takes the lines of SSE or NDJSON. */
export interface LineSink {
  /** True while blank lines matter, because an event or a JSON value has begun and needs more lines. */
  readonly midEvent: boolean;
  /** A line without its line break. `isUtf8` is false if decoding it replaced invalid bytes. */
  line(text: string, isUtf8: boolean): void;
  /** The body has ended after `text`, which had no line break. Returns whether it ended inside a frame. */
  lastLine(text: string, isUtf8: boolean): boolean;
}

export type MessageHeaders = ReadonlyMap<string, string>;

/** Takes one message of Amazon's event stream: its string headers, and its payload. */
export type MessageSink = (headers: MessageHeaders, payload: string) => void;

/** Cuts bytes into frames. The frames do not depend on how the bytes were cut. */
export interface Framer {
  /** The bytes held of an unfinished frame. */
  readonly pending: number;
  feed(bytes: Uint8Array): void;
  /** Hands over an unterminated last frame. Returns whether the body ended inside a frame. */
  end(): boolean;
}

/** A framer that can take over from the Wasm engine at the start of any frame, and hand back. */
export interface FallbackFramer extends Framer {
  /** Whether the Wasm engine may take over again. */
  readonly isIdle: boolean;
  /** Gives up the bytes of the unfinished frame. */
  takePending(): Uint8Array;
}
