// How a conversation ends: with something for the model to answer, or with words that it can go on from.
import type { Message, NeutralRequest, Thinking } from "../../codec/request/neutral.js";
import type { Context } from "./context.js";
import { fillUser } from "./messages.js";
import type { Sequence } from "./sequence.js";

/** A turn that the server paused goes back as the last message, as it is. */
function isPaused({ parts }: Message): boolean {
  return parts.some((part) => part.type === "item" && /_tool_use$|^compaction$/.test(part.kind));
}

function asPrefill(message: Message, context: Context): Message {
  const { profile, fitting, keepsSources } = context;
  if (profile.prefill === "prefix" && !message.isPrefix) {
    if (keepsSources) context.report("filled", "setting", "The last assistant message has prefix: true");
    return { ...message, isPrefix: true };
  }
  const last = message.parts.at(-1);
  if (!profile.trimsPrefill || last?.type !== "text") return message;
  const text = fitting.ranges.plain(last.text);
  if (text === text.trimEnd()) return message;
  context.report("rewritten", "text", "The last assistant message has lost the white space at its end");
  return { ...message, parts: message.parts.with(-1, { ...last, text: text.trimEnd() }) };
}

export function fitEnding(
  sequence: Sequence,
  request: NeutralRequest,
  thinking: Thinking | undefined,
  context: Context,
): Message[] {
  const { profile, keepsSources } = context;
  const { messages } = sequence;
  const last = messages.at(-1);
  if (last?.role === "assistant") {
    const isThinking = profile.budgetExcludes && thinking !== undefined && thinking.effort !== "none";
    if (isPaused(last) || (profile.prefill !== false && !isThinking))
      messages[messages.length - 1] = asPrefill(last, context);
    else fillUser(sequence, "Continue.", "last", context);
  } else if (!sequence.hasBegun && !request.holdsState && !(keepsSources && (last || request.messages.length === 0))) {
    fillUser(sequence, "Continue.", "last", context);
  }
  return messages;
}
