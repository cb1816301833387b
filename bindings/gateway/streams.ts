import { StreamDecoder } from "../decoder/decoder.js";
import { openDefaultEngine } from "../engines/wasm/engine.js";
import type { Completion } from "../types/completion.js";
import type { DecodeOptions } from "../types/options.js";
import type { Outbox } from "./outbox.js";
import { StreamTranscoder, type TranscodeOptions } from "./transcoder.js";

export type GatewayStream = TransformStream<Uint8Array, Uint8Array> & {
  /** Resolves, and never rejects, once the stream is drained or either side hangs up. */
  readonly completion: Promise<Completion>;
};

/**
 * Passes on the outbox's bytes, or without one the chunks themselves, each only when the reader asks.
 * A `TransformStream` would not do: it cannot write the target's error event once its source has aborted.
 */
function pairOn(decoder: StreamDecoder, outbox?: Outbox): GatewayStream {
  let output: ReadableStreamDefaultController<Uint8Array>;
  let input: WritableStreamDefaultController;
  let wanted = false;
  let over = false;
  let wake: (() => void) | undefined;
  let resolve: (completion: Completion) => void;
  const completion = new Promise<Completion>((settle) => {
    resolve = settle;
  });

  const send = (chunk: Uint8Array | undefined): void => {
    const bytes = outbox ? outbox.take() : chunk;
    if (!bytes || (outbox && bytes.length === 0)) return;
    wanted = false;
    output.enqueue(bytes);
  };
  const conclude = (): void => {
    over = true;
    resolve(decoder.completion());
    wake?.();
  };
  const breakOff = (reason: unknown): void => {
    if (over) return;
    decoder.breakOff(reason);
    conclude();
    // A transcoded stream has just told the client in its own words. A forwarded one can only break as its source did.
    send(undefined);
    if (outbox) output.close();
    else output.error(reason);
  };
  const forward = (chunk: Uint8Array): void => {
    if (over) return;
    try {
      decoder.push(chunk);
    } catch (mistake) {
      breakOff(mistake);
      throw mistake;
    }
    send(chunk);
  };

  const readable = new ReadableStream<Uint8Array>(
    {
      start: (controller) => {
        output = controller;
      },
      pull: () => {
        wanted = true;
        wake?.();
      },
      cancel: (reason) => {
        decoder.cancel();
        conclude();
        input.error(reason);
      },
    },
    { highWaterMark: 0 },
  );
  const writable = new WritableStream<Uint8Array>({
    start: (controller) => {
      input = controller;
      // `abort` itself waits for a write that the reader is holding up.
      controller.signal.addEventListener("abort", () => breakOff(controller.signal.reason));
    },
    write: (chunk) => {
      if (wanted) return forward(chunk);
      return new Promise<void>((resume) => {
        wake = resume;
      }).then(() => forward(chunk));
    },
    close: () => {
      if (over) return;
      decoder.end();
      conclude();
      send(undefined);
      output.close();
    },
  });
  return { readable, writable, completion };
}

/** Forwards every chunk untouched, even if decoding fails, and meters the stream on the way. */
export function tap(options: DecodeOptions = {}): GatewayStream {
  return pairOn(new StreamDecoder(openDefaultEngine, { ...options, events: false }));
}

/** Rewrites a stream of any wire as the target's. */
export function transcode(options: TranscodeOptions): GatewayStream {
  const { decoder, outbox } = new StreamTranscoder(options);
  return pairOn(decoder, outbox);
}
