// Each function is declared by itself, so that a bundler can leave out those that a program does not import.
import { type Accumulator, type AccumulatorOptions, RawAccumulator } from "./accumulator/accumulator.js";
import { type Decoder, StreamDecoder } from "./decoder/decoder.js";
import type { StreamOptions } from "./decoder/pump.js";
import type { DecoderOptions } from "./decoder/read-options.js";
import { type AssistantStream, foldSource, ItemStream } from "./decoder/stream.js";
import { openDefaultEngine } from "./engines/wasm/engine.js";
import type { Completion } from "./model/completion.js";
import type { Source } from "./model/options.js";

export * from "./surface.js";

/** Reads a whole stream into its message. Rejects with `IncompleteStreamError` unless the stream completed. */
export function fold(source: Source, options: StreamOptions = {}): Promise<Completion> {
  return foldSource(openDefaultEngine, source, options);
}

/**
 * Iterates over a stream's items, and reads nothing ahead. Its faults are `error` items; only a caller's mistake
 * throws.
 */
export function stream(source: Source, options: StreamOptions = {}): AssistantStream {
  return new ItemStream(openDefaultEngine, source, options);
}

/** A synchronous decoder, for callers who do the reading. */
export function createDecoder(options: DecoderOptions = {}): Decoder {
  return new StreamDecoder(openDefaultEngine, options);
}

/** Builds a message from raw events, for wires that the package does not know. */
export function createAccumulator(options: AccumulatorOptions = {}): Accumulator {
  return new RawAccumulator(openDefaultEngine, options);
}
