import { list } from "../../codec/fields.js";
import { urlOf } from "../../codec/request/media.js";
import { isCall, type Part, readableText } from "../../codec/request/neutral.js";
import { functionCall, joinedText, type MessageWriter, soleText, verbatim } from "../../codec/request/writer.js";
import { compact } from "../../util/json.js";
import { ifAny } from "../../util/lists.js";
import { carry } from "../../util/text.js";
import type { CohereRequestMessage } from "./schema.js";

function contentOf(part: Part): object | [] {
  if (part.type === "text") return part.text ? { type: "text", text: part.text } : [];
  if (part.type === "reasoning") return part.params?.toolPlan ? [] : { type: "thinking", thinking: readableText(part) };
  if (part.type === "media") return { type: "image_url", image_url: { url: urlOf(part) } };
  return part.type === "native" ? part.native.members : [];
}

function assistantMessage(parts: readonly Part[]): object {
  const plan = parts.map((part) => (part.type === "reasoning" && part.params?.toolPlan ? readableText(part) : ""));
  return compact({
    role: "assistant",
    content: ifAny(parts.flatMap(contentOf)),
    tool_plan: plan.join("") || undefined,
    tool_calls: ifAny(parts.filter(isCall).map(functionCall)),
    citations: ifAny(parts.flatMap((part) => (part.type === "text" ? list(part.params?.citations) : []))),
  });
}

export const writeCohereMessage: MessageWriter<CohereRequestMessage> = ({ role, parts }, messages, spelling) => {
  if (role === "assistant") messages.push(verbatim(assistantMessage(parts)));
  else if (role === "user")
    messages.push(verbatim({ role, content: soleText(parts, spelling) ?? parts.flatMap(contentOf) }));
  else if (role !== "tool") messages.push({ role: "system", content: joinedText(parts) });
  for (const part of parts) {
    if (part.type === "result")
      messages.push({ role: "tool", tool_call_id: part.id as string, content: carry(part.text) });
  }
};
