import { ANY_ID } from "../../codec/request/call-ids.js";
import type { TurnContext } from "../../codec/request/context.js";
import type { InputPart } from "../../codec/request/input-parts.js";
import type { InputMedia } from "../../codec/request/media.js";
import { extensionOf } from "../../codec/request/media-types.js";
import { verbatim } from "../../codec/request/turn-writer.js";
import type { CacheMark } from "../../model/turn.js";
import { carry } from "../../util/text.js";
import type { BedrockRequestMessage, CachePoint, MediaBlock, RequestBlock } from "./schema.js";

/** Bedrock's mark is a block of its own. It follows `block`, in whichever list `listOf` gives once all is written. */
export function markAfter<Entry>(
  block: Entry | undefined,
  listOf: () => (Entry | CachePoint)[] | undefined,
  mark: CacheMark | undefined,
  context: TurnContext,
): void {
  if (!mark) return;
  const place = (ttl: "5m" | "1h" | undefined): void => {
    const list = listOf() ?? [];
    list.splice(list.lastIndexOf(block as Entry) + 1, 0, {
      cachePoint: ttl ? { type: "default", ttl } : { type: "default" },
    });
  };
  context.scope.marks.add(mark, context, block && place);
}

/** The list that a message's blocks end up in, since `append` may move them to the message before. */
const joined = new WeakMap<RequestBlock[], RequestBlock[]>();

export function markIn(
  content: RequestBlock[],
  mark: CacheMark | undefined,
  context: TurnContext,
  block = content.at(-1),
): void {
  if (mark) markAfter(block, () => joined.get(content) ?? content, mark, context);
}

export function mediaBlock(
  { kind, mediaType, name, source: form, value }: InputMedia,
  context: TurnContext,
): MediaBlock {
  const extension = extensionOf(mediaType);
  if (!extension) throw context.error(`Bedrock has no format for ${mediaType || "media of unknown type"}`);
  const source = form === "data" ? { bytes: value } : { s3Location: { uri: value } };
  if (kind === "image" || kind === "audio" || kind === "video")
    return verbatim({ [kind]: { format: extension, source } });
  // Names are unique in a request, and have only letters, digits, single spaces and -()[].
  const stem =
    (name ?? "")
      .replace(/[^\p{L}\p{N}()[\]-]+/gu, " ")
      .slice(0, 150)
      .toWellFormed()
      .replaceAll("\ufffd", "")
      .trim() || "document";
  const id = context.scope.ids.claim(`document ${stem}`, ANY_ID);
  return verbatim({
    document: { format: extension, name: id === `document ${stem}` ? stem : `${stem} ${id}`, source },
  });
}

export function inputBlock(part: InputPart, context: TurnContext): { text: string } | MediaBlock {
  if (part.type === "text") return { text: carry(part.text) };
  return part.type === "media" ? mediaBlock(part, context) : verbatim(part.members);
}

export function user(parts: InputPart[], context: TurnContext): BedrockRequestMessage[] {
  const content: RequestBlock[] = [];
  for (const part of parts) {
    content.push(inputBlock(part, context));
    markIn(content, part.cache, context);
  }
  return [{ role: "user", content: withTextBesideDocuments(content, context) }];
}

function withTextBesideDocuments(content: RequestBlock[], context: TurnContext): RequestBlock[] {
  if (content.some((block) => "document" in block) && !content.some((block) => "text" in block)) {
    context.report("filled", "text", "Bedrock wants text beside a document");
    content.push({ text: "See the document." });
  }
  return content;
}

export function append(messages: BedrockRequestMessage[], next: BedrockRequestMessage, context: TurnContext): void {
  const last = messages.at(-1);
  if (last?.role === next.role) {
    for (const block of next.content) last.content.push(block);
    joined.set(next.content, last.content);
    context.report("rewritten", "turn", "Bedrock wants roles to alternate, so the turn joins the message before it");
  } else {
    messages.push(next);
  }
}
