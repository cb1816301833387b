import type { ResponseWriter } from "../codec/answer/answer.js";
import type { ClientError } from "../codec/answer/client-error.js";
import type { Completion } from "../model/completion.js";
import type { AssistantContent } from "../model/content.js";
import type { StreamItem } from "../model/items.js";
import type { Wire } from "../model/wire.js";
import { BlockList } from "./block-list.js";
import { type ClientView, originFor } from "./client-view.js";
import { outcomeOf } from "./outcome.js";

function wholeItem(part: AssistantContent, position: number): StreamItem {
  switch (part.type) {
    case "text":
      return part;
    case "reasoning":
      return { type: "reasoning", id: `${position}`, reasoning: part };
    case "tool-call":
      return { type: "tool-call", internalCallId: `${position}`, toolCall: part };
  }
}

/** The JSON text of the response that a completion gives a client that asked for no stream, or else its error. */
export function wholeAnswer(
  completion: Completion,
  target: Wire,
  write: ResponseWriter,
  client: ClientView,
): string | ClientError {
  const { wire, model = "", usage } = completion;
  const upstream = { wire, model, usage, messageId: "", responseId: "" };
  const list = new BlockList(target, client);
  for (const [position, part] of completion.choice.entries()) {
    if (part.type !== "text" || part.text !== "") list.add(wholeItem(part, position), upstream);
  }
  const outcome = outcomeOf(completion, list);
  if (outcome.failure) return outcome.failure;
  list.addSignatures(completion);
  for (const block of list.blocks) block.takeUnwritten();
  return write(originFor(client, upstream), list.blocks, outcome.ending);
}
