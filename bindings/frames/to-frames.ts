import { type Completion, IncompleteStreamError } from "../model/completion.js";
import type { StreamItem } from "../model/items.js";
import type { FatalError } from "../model/stream-error.js";
import { DataFrame, ModelFrame } from "./frame.js";

type Items = AsyncIterable<StreamItem> & { completion?(): Completion };

function agentSays(text: string, final: boolean): DataFrame {
  return { type: "transcript", transcript: { role: "agent", text, final, stable: text.length } };
}

/** For items that come without their stream, and so without its message. */
function emptyCompletion(error: FatalError): Completion {
  const status = error.code === "truncated" ? "truncated" : "failed";
  return { version: 1, status, choice: [], unknown: [], errors: [error] };
}

/** The frames of a generation that follow `generation-started`. */
export async function* framesAfterStart(items: Items): AsyncGenerator<DataFrame> {
  let text = "";
  for await (const item of items) {
    if (item.type === "text" && item.text !== "") {
      text += item.text;
      yield agentSays(text, false);
    } else if (item.type === "tool-call") {
      yield DataFrame.fromModel(ModelFrame.fromToolCall(item.toolCall));
    } else if (item.type === "error" && item.error.fatal) {
      throw new IncompleteStreamError(items.completion?.() ?? emptyCompletion(item.error));
    } else if (item.type === "final") {
      if (text !== "") yield agentSays(text, true);
      yield DataFrame.fromModel({ type: "generation-finished" });
      return;
    }
  }
}

/**
 * The frames of one generation. A cut or failed one throws `IncompleteStreamError` in place of its final transcript
 * and `generation-finished`, and a cancelled one just ends.
 */
export async function* toFrames(items: AsyncIterable<StreamItem>): AsyncIterable<DataFrame> {
  let reading = false;
  try {
    yield DataFrame.fromModel({ type: "generation-started" });
    reading = true;
    yield* framesAfterStart(items);
  } finally {
    // A reader that leaves at the first frame must release the source too.
    if (!reading) await items[Symbol.asyncIterator]().return?.();
  }
}
