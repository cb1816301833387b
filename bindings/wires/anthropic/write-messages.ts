import { object } from "../../codec/fields.js";
import type { MediaPart, Part, ReasoningPart, ResultPart } from "../../codec/request/neutral.js";
import {
  callOf,
  type MessageWriter,
  marked,
  oneOrAll,
  type Spelling,
  soleText,
  spellAll,
  verbatim,
  withMembers,
} from "../../codec/request/writer.js";
import { isSigned } from "../../model/content.js";
import type { AnthropicRequestMessage } from "./schema.js";

function mediaBlock({ kind, mediaType, name, form, value }: MediaPart): object {
  const source =
    form === "data"
      ? { type: "base64", media_type: mediaType, data: value }
      : form === "url"
        ? { type: "url", url: value }
        : { type: "file", file_id: value };
  if (kind === "image") return { type: "image", source };
  return name ? { type: "document", source, title: name } : { type: "document", source };
}

/** Beside signed pieces, an unsigned one would be refused. */
function thinkingBlocks(part: ReasoningPart): object[] {
  return part.content.flatMap((piece): object | [] => {
    if ("data" in piece) return { type: "redacted_thinking", data: piece.data };
    const signature = (piece.type === "text" && piece.signature) || "";
    return signature || !isSigned(part) ? { type: "thinking", thinking: piece.text, signature } : [];
  });
}

function resultBlock(result: ResultPart, spelling: Spelling): object {
  const content = result.parts ? spellAll(result.parts, blockOf, spelling) : result.text;
  const block: Record<string, unknown> = { type: "tool_result", tool_use_id: result.id, content };
  const toolset = callOf(result)?.params?.toolset_name;
  if (result.isError) block.is_error = true;
  if (toolset) block.toolset_name = toolset;
  return block;
}

function unmarkedBlock(part: Exclude<Part, ReasoningPart>, spelling: Spelling): object {
  switch (part.type) {
    case "text":
      return withMembers(
        part.params ? { type: "text", text: part.text, ...part.params } : { type: "text", text: part.text },
        part,
      );
    case "media":
      return withMembers(mediaBlock(part), part);
    case "native":
      return { ...part.native.members };
    case "call": {
      const block = { type: "tool_use", id: part.id, name: part.name, input: part.value };
      return part.params ? { ...block, ...part.params } : block;
    }
    case "item":
      return { ...object(part.value) };
    case "result":
      return resultBlock(part, spelling);
  }
}

export function blockOf(part: Part, spelling: Spelling): object | object[] {
  return part.type === "reasoning" ? oneOrAll(thinkingBlocks(part)) : marked(unmarkedBlock(part, spelling), part.cache);
}

export const writeAnthropicMessage: MessageWriter<AnthropicRequestMessage> = ({ role, parts }, list, spelling) => {
  const content = (role === "assistant" ? undefined : soleText(parts, spelling)) ?? spellAll(parts, blockOf, spelling);
  list.push(verbatim({ role: role === "tool" ? "user" : role === "developer" ? "system" : role, content }));
};
