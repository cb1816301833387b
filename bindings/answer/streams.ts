import { GRACE_MS } from "../decoder/chunks.js";
import { StreamDecoder } from "../decoder/decoder.js";
import { openDefaultEngine } from "../engines/wasm/engine.js";
import type { Completion } from "../model/completion.js";
import type { DecodeOptions } from "../model/options.js";
import { StreamTranscoder, type TranscodeOptions } from "./transcoder.js";

/** A `{ readable, writable }` pair for `pipeThrough`. It is not an instance of `TransformStream`. */
export type GatewayStream = TransformStream<Uint8Array, Uint8Array> & {
  /** Resolves, and never rejects, once the output has ended or either side hangs up. */
  readonly completion: Promise<Completion>;
};

/** A transcoder returns bytes, and a decoder items. */
type Converted = Uint8Array | unknown[];

/** How many more chunks a transcoder discards after its message has ended, before it cancels the upstream. */
const GRACE_CHUNKS = 1024;

/**
 * Passes on what a transcoder returns for each chunk, or for a decoder the chunk. It takes one only when the reader asks.
 * A `TransformStream` would not do: it cannot write the target's error event once its source has aborted.
 */
function createStreamPair(converter: StreamDecoder | StreamTranscoder): GatewayStream {
  const transcoder = converter instanceof StreamTranscoder ? converter : undefined;
  let output: ReadableStreamDefaultController<Uint8Array>;
  let input: WritableStreamDefaultController;
  let readPending = false;
  let finished = false;
  let discarded = 0;
  let graceTimer: ReturnType<typeof setTimeout> | undefined;
  let resumeWrite: (() => void) | undefined;
  let resolve: (completion: Completion) => void;
  const completion = new Promise<Completion>((settle) => {
    resolve = settle;
  });

  const send = (bytes: Uint8Array): void => {
    readPending = false;
    output.enqueue(bytes);
  };
  const resolveCompletion = (): void => {
    finished = true;
    resolve(transcoder?.result ?? converter.completion());
    resumeWrite?.();
  };
  /** Erroring the writable side is the only way to make a pipe cancel its source. */
  const cancelUpstream = (): void => {
    clearTimeout(graceTimer);
    input.error(new DOMException("The message has ended, so the rest of the upstream is not read", "AbortError"));
  };
  const closeOutput = (last: Converted): void => {
    resolveCompletion();
    if (last instanceof Uint8Array && last.length > 0) send(last);
    output.close();
  };
  const fail = (reason: unknown): void => {
    clearTimeout(graceTimer);
    if (finished) return;
    const last = converter.sourceFailed(reason);
    // A transcoder has just written the target's error event. `tap` can only fail as its source did.
    if (transcoder) {
      closeOutput(last);
    } else {
      resolveCompletion();
      output.error(reason);
    }
  };
  const forward = (chunk: Uint8Array): void => {
    if (finished) {
      if (++discarded > GRACE_CHUNKS) cancelUpstream();
      return;
    }
    let bytes: Converted;
    try {
      bytes = converter.push(chunk);
    } catch (error) {
      fail(error);
      throw error;
    }
    if (transcoder?.result) {
      closeOutput(bytes);
      graceTimer = setTimeout(cancelUpstream, GRACE_MS);
    } else if (!(bytes instanceof Uint8Array)) {
      send(chunk);
    } else if (bytes.length > 0) {
      send(bytes);
    }
  };

  const readable = new ReadableStream<Uint8Array>(
    {
      start: (controller) => {
        output = controller;
      },
      pull: () => {
        readPending = true;
        resumeWrite?.();
      },
      cancel: (reason) => {
        converter[Symbol.dispose]();
        resolveCompletion();
        clearTimeout(graceTimer);
        input.error(reason);
      },
    },
    { highWaterMark: 0 },
  );
  const writable = new WritableStream<Uint8Array>({
    start: (controller) => {
      input = controller;
      // `abort` itself waits for a write that the reader is holding up.
      controller.signal.addEventListener("abort", () => fail(controller.signal.reason));
    },
    write: (chunk) => {
      if (readPending || finished) return forward(chunk);
      return new Promise<void>((resume) => {
        resumeWrite = resume;
      }).then(() => forward(chunk));
    },
    close: () => {
      clearTimeout(graceTimer);
      if (!finished) closeOutput(converter.end());
    },
  });
  return { readable, writable, completion };
}

/** Forwards every chunk untouched, even if decoding fails, and meters the stream on the way. */
export function tap(options: DecodeOptions = {}): GatewayStream {
  return createStreamPair(new StreamDecoder(openDefaultEngine, { ...options, events: false }));
}

/**
 * Rewrites a stream of any wire as the target's. The output ends with the message, and an upstream that stays open is
 * then cancelled. `content: false` throws, because each call is checked against what was sent.
 */
export function transcode(options: TranscodeOptions): GatewayStream {
  return createStreamPair(new StreamTranscoder(options));
}
