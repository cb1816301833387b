import { fileNameOf, isImage, urlOf } from "../../codec/request/media.js";
import { extensionOf } from "../../codec/request/media-types.js";
import { type MediaPart, type Part, type ResultPart, textPart } from "../../codec/request/neutral.js";
import {
  callOf,
  isPlainText,
  joinedText,
  type MessageWriter,
  marked,
  type Spelling,
  soleText,
  spellAll,
  verbatim,
  withMembers,
} from "../../codec/request/writer.js";
import type { ChatRequestMessage } from "./schema.js";
import { assistantMessage } from "./write-assistant.js";

function mediaContent(media: MediaPart, { documentPart }: Spelling): object {
  const { kind, form, value, name, native } = media;
  if (form === "fileId") return { type: "file", file: { file_id: value } };
  const url = urlOf(media);
  const detail = native?.members.detail;
  if (isImage(media)) return { type: "image_url", image_url: detail ? { url, detail } : { url } };
  if (kind === "video") return { type: "video_url", video_url: { url } };
  if (kind === "audio")
    return { type: "input_audio", input_audio: { data: value, format: extensionOf(media.mediaType) } };
  if (documentPart === "file") return { type: "file", file: { filename: fileNameOf(media), file_data: url } };
  return { type: "document_url", document_url: url, ...(name && { document_name: name }) };
}

function contentPart(part: Part, spelling: Spelling): object {
  if (part.type === "text") return marked(withMembers({ type: "text", text: part.text }, part), part.cache);
  if (part.type === "media") return marked(mediaContent(part, spelling), part.cache);
  return part.type === "native" ? marked({ ...part.native.members }, part.cache) : [];
}

/** Several hosts and chat templates take only a string where there is nothing but text. */
function contentOf(parts: readonly Part[], spelling: Spelling): string | object[] {
  const text = soleText(parts, spelling);
  if (text !== undefined) return text;
  const joins = (spelling.keepsSources || !spelling.takesMarks) && parts.every((part) => isPlainText(part, spelling));
  return joins ? joinedText(parts) : spellAll(parts, contentPart, spelling);
}

function resultMessage(result: ResultPart, spelling: Spelling): object {
  const { parts, text, cache } = result;
  let content: unknown = text;
  if (parts || cache) {
    const listed = spellAll(parts ?? [textPart(text)], contentPart, spelling);
    content = cache ? listed.with(-1, marked({ ...listed.at(-1) }, cache)) : listed;
  }
  const call = callOf(result);
  return call?.form === "legacy"
    ? { role: "function", name: call.name, content }
    : { role: "tool", tool_call_id: result.id, content };
}

export const writeChatMessage: MessageWriter<ChatRequestMessage> = (message, list, spelling) => {
  const { role, parts } = message;
  if (role === "assistant") list.push(assistantMessage(message, spelling));
  else if (role === "tool") spellAll(parts as ResultPart[], resultMessage, spelling, verbatim<object[]>(list));
  else list.push(verbatim({ role, content: contentOf(parts, spelling) }));
};
