import { string } from "../../codec/fields.js";
import { isCall, type Part, readableText } from "../../codec/request/neutral.js";
import { callOf, joinedText, type MessageWriter, verbatim } from "../../codec/request/writer.js";
import { compact } from "../../util/json.js";
import { ifAny } from "../../util/lists.js";
import type { OllamaRequestMessage } from "./schema.js";

/** The only unmodelled output on this wire is an image. */
function imageOf(part: Part): unknown[] {
  return part.type === "media" ? [part.value] : part.type === "item" ? [string(part.value)] : [];
}

export const writeOllamaMessage: MessageWriter<OllamaRequestMessage> = ({ role, parts }, list) => {
  for (const part of parts) {
    if (part.type === "result")
      list.push(verbatim(compact({ role, content: part.text, tool_name: callOf(part)?.name, tool_call_id: part.id })));
  }
  if (role === "tool") return;
  const message = {
    role: role === "developer" ? "system" : role,
    content: joinedText(parts, role === "assistant" ? "" : undefined),
    thinking: parts.map((part) => (part.type === "reasoning" ? readableText(part) : "")).join("") || undefined,
    images: ifAny(parts.flatMap(imageOf)),
    tool_calls: ifAny(
      parts.filter(isCall).map(({ id, name, value }) => compact({ id, function: { name, arguments: value } })),
    ),
  };
  list.push(verbatim(compact(message)));
};
