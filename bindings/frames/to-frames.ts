import { type Completion, IncompleteStreamError } from "../model/completion.js";
import type { StreamItem } from "../model/items.js";
import type { FatalError, StreamError } from "../model/stream-error.js";
import { DataFrame } from "./frame.js";
import { agentFrame, Interleaver } from "./interleaver.js";

type Items = AsyncIterable<StreamItem> & { completion?(): Completion };

/** For items that come without their stream, and so without its message. */
function emptyCompletion(error: FatalError): Completion {
  const status = error.code === "truncated" ? "truncated" : "failed";
  return { version: 1, status, choice: [], unknown: [], errors: [error] };
}

/** The frames of a generation that follow `generation-started`. */
export async function* framesAfterStart(
  items: Items,
  interleaver: Interleaver,
  onUndeliveredCall?: (error: StreamError) => void,
): AsyncGenerator<DataFrame> {
  for await (const item of items) {
    for (const frame of interleaver.push(item)) yield frame;
    if (item.type === "error") {
      if (item.error.fatal) throw new IncompleteStreamError(items.completion?.() ?? emptyCompletion(item.error));
      if ("internalCallId" in item.error) onUndeliveredCall?.(item.error);
    } else if (item.type === "final") {
      if (interleaver.text !== "") yield agentFrame(interleaver.text, true);
      yield DataFrame.fromModel({ type: "generation-finished" });
      return;
    }
  }
  if (items.completion?.().status !== "cancelled") yield* interleaver.release(true);
}

/**
 * The frames of one generation: `generation-started`, agent transcripts and whole calls in the order in which the model
 * wrote them, the final transcript, and `generation-finished`. Text that arrives while a call is open follows that
 * call. Reasoning is never a transcript, and a call that was not delivered gets no frame.
 * A cut or failed generation throws `IncompleteStreamError` in place of the last two, with the stream's completion, or
 * for any other iterable one that holds only the error. A cancelled one just ends. Leaving early cancels the source.
 */
export async function* toFrames(items: AsyncIterable<StreamItem>): AsyncIterable<DataFrame> {
  let reading = false;
  try {
    yield DataFrame.fromModel({ type: "generation-started" });
    reading = true;
    yield* framesAfterStart(items, new Interleaver());
  } finally {
    // A reader that leaves at the first frame must release the source too.
    if (!reading) await items[Symbol.asyncIterator]().return?.();
  }
}
