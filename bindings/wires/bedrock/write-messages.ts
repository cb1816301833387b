import { extensionOf } from "../../codec/request/media-types.js";
import type { Mark, MediaPart, Part, ReasoningPart, ResultPart } from "../../codec/request/neutral.js";
import { type MessageWriter, verbatim } from "../../codec/request/writer.js";
import { compact, isObject } from "../../util/json.js";
import type { BedrockRequestMessage } from "./schema.js";

function mediaBlock({ kind, mediaType, name, form, value }: MediaPart): object {
  const format = extensionOf(mediaType);
  const source = form === "data" ? { bytes: value } : { s3Location: { uri: value } };
  return kind === "image" || kind === "audio" || kind === "video"
    ? { [kind]: { format, source } }
    : { document: { format, name, source } };
}

function reasoningBlocks({ content }: ReasoningPart): object[] {
  return content.map((piece) => {
    if ("data" in piece) return { reasoningContent: { redactedContent: piece.data } };
    const signature = piece.type === "text" ? piece.signature : undefined;
    return { reasoningContent: { reasoningText: compact({ text: piece.text, signature }) } };
  });
}

function resultBlock({ id: toolUseId, parts, content: value, text, isError }: ResultPart): object {
  const content = parts?.flatMap(blocksOf) ?? [isObject(value) ? { json: value } : { text }];
  return { toolResult: isError ? { toolUseId, content, status: "error" } : { toolUseId, content } };
}

function blocksOf(part: Part): object | object[] {
  switch (part.type) {
    case "text": {
      const { text, params } = part;
      return params?.citations ? { citationsContent: { content: [{ text }], citations: params.citations } } : { text };
    }
    case "media":
      return mediaBlock(part);
    case "native":
      return part.native.members;
    case "reasoning":
      return reasoningBlocks(part);
    case "call":
      return { toolUse: { toolUseId: part.id, name: part.name, input: part.value } };
    case "item":
      return { [part.kind]: part.value };
    case "result":
      return resultBlock(part);
  }
}

/** A cache mark is an entry of its own, after the one that it marks. */
export function withMarks<Node extends { cache?: Mark | undefined }, Entry>(
  nodes: readonly Node[],
  spell: (node: Node) => object | object[],
): Entry[] {
  const entries = nodes.flatMap((node) =>
    node.cache ? [spell(node), { cachePoint: compact({ type: "default", ttl: node.cache.ttl }) }].flat() : spell(node),
  );
  return verbatim(entries);
}

export function contentOf<Entry>(parts: readonly Part[]): Entry[] {
  return withMarks(parts, blocksOf);
}

export const writeBedrockMessage: MessageWriter<BedrockRequestMessage> = ({ role, parts }, list) => {
  list.push({ role: role === "assistant" ? role : "user", content: contentOf(parts) });
};
