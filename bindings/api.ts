import { type Accumulator, type AccumulatorOptions, RawAccumulator } from "./accumulator/accumulator.js";
import { type Decoder, StreamDecoder } from "./decoder/decoder.js";
import type { StreamOptions } from "./decoder/pump.js";
import type { DecoderOptions } from "./decoder/read-options.js";
import { type AssistantStream, foldSource, ItemStream } from "./decoder/stream.js";
import type { OpenEngine } from "./engines/engine.js";
import type { Completion } from "./model/completion.js";
import type { Source } from "./model/options.js";

export interface Api {
  /** Reads a whole stream into its message. Rejects with `IncompleteStreamError` unless the stream completed. */
  fold(source: Source, options?: StreamOptions): Promise<Completion>;
  /** Iterates over a stream's items. Faults of the stream are `error` items; only a caller's mistake throws. */
  stream(source: Source, options?: StreamOptions): AssistantStream;
  /** A synchronous decoder, for callers who do the reading. */
  createDecoder(options?: DecoderOptions): Decoder;
  /** Builds a message from raw events, for wires that the package does not know. */
  createAccumulator(options?: AccumulatorOptions): Accumulator;
}

/** The entry points differ only in which engines they can open. */
export function apiOn(openEngine: OpenEngine): Api {
  return {
    fold: (source, options = {}) => foldSource(openEngine, source, options),
    stream: (source, options = {}) => new ItemStream(openEngine, source, options),
    createDecoder: (options = {}) => new StreamDecoder(openEngine, options),
    createAccumulator: (options = {}) => new RawAccumulator(openEngine, options),
  };
}
