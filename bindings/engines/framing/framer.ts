export type TextFraming = "sse" | "lines";

export interface FrameSink {
  /** One frame's payload, which ought to be JSON. */
  frame(text: string): void;
  /** A line of an SSE body that is no SSE field. Some servers report errors that way. */
  stray(line: string): void;
}

/** Cuts bytes into frames. The frames do not depend on how the bytes were cut. */
export interface Framer {
  /** The bytes held of an unfinished frame. */
  readonly pending: number;
  feed(bytes: Uint8Array): void;
  /** Hands over an unterminated last frame. Returns whether the body stopped short of a frame boundary. */
  end(): boolean;
}
