// The same API as the main entry, on the TS engine alone. Nothing that this loads touches Wasm.
import { RawAccumulator } from "./accumulator/accumulator.js";
import { StreamDecoder } from "./decoder/decoder.js";
import { foldSource, ItemStream } from "./decoder/stream.js";
import { openTsEngine } from "./engines/ts/engine.js";
import type * as main from "./index.js";

export * from "./surface.js";

/** As `fold` of the main entry: reads a whole stream into its message, and rejects unless the stream completed. */
export const fold: typeof main.fold = (source, options = {}) => foldSource(openTsEngine, source, options);

/** As `stream` of the main entry: iterates over a stream's items, with its faults as `error` items. */
export const stream: typeof main.stream = (source, options = {}) => new ItemStream(openTsEngine, source, options);

/** As `createDecoder` of the main entry: a synchronous decoder, for callers who do the reading. */
export const createDecoder: typeof main.createDecoder = (options = {}) => new StreamDecoder(openTsEngine, options);

/** As `createAccumulator` of the main entry: builds a message from raw events. */
export const createAccumulator: typeof main.createAccumulator = (options = {}) =>
  new RawAccumulator(openTsEngine, options);
