// Media that a model made is stored as it came, among a completion's unknown items. This reads it in one form.
import { list, object, string } from "../codec/fields.js";
import type { Completion } from "../model/completion.js";
import type { Media } from "../model/media.js";
import { compact, type Field, type JsonValue } from "../util/json.js";

/** Media from base64 `data`, or else from a URL, which may be a data URL. Nothing if there is neither. */
function media(mediaType: Field, data: Field, url?: Field, name?: Field): Media[] {
  const [prefix = "", typeInUrl] = /^data:([^;,]*)[^,]*;base64,/.exec(string(url).slice(0, 256)) ?? [];
  const bytes = string(data) || (prefix && string(url).slice(prefix.length));
  if (!bytes && !string(url)) return [];
  const head = {
    type: "media",
    mediaType: string(mediaType) || typeInUrl || undefined,
    name: string(name) || undefined,
  } as const;
  return [compact(bytes ? { ...head, data: bytes } : { ...head, url: string(url) })];
}

function mediaIn(kind: string, value: JsonValue): Media[] {
  const item = object(value);
  switch (kind) {
    case "inlineData":
    case "fileData": {
      const { mimeType, data, fileUri, displayName } = object(item[kind]);
      // Gemini drafts images while it thinks, and those are no part of its answer.
      return item.thought === true ? [] : media(mimeType, data, fileUri, displayName);
    }
    case "image_generation_call":
      return media(`image/${string(item.output_format) || "png"}`, item.result);
    case "code_interpreter_call":
      return list(item.outputs).flatMap((output) => media(undefined, undefined, object(output).url));
    case "code_execution_tool_result":
    case "bash_code_execution_tool_result":
      return list(object(item.content).content)
        .map((output) => string(object(output).file_id))
        .flatMap((fileId) => (fileId ? [{ type: "media", fileId }] : []));
    case "image":
    case "image_url":
    case "audio":
    case "video":
    case "document": {
      // Ollama sends bare base64, Interactions `data` or `uri`, Chat `image_url`, and Bedrock `source`.
      const { bytes, s3Location } = object(item.source);
      const mediaType = item.mime_type ?? (string(item.format) && `${kind}/${item.format}`);
      const url = item.uri ?? object(item.image_url).url ?? item.image_url ?? object(s3Location).uri;
      return media(mediaType, string(value) || (item.data ?? bytes), url, item.name);
    }
    default:
      return [];
  }
}

/**
 * The images, audio and files that the model made, in order, without Gemini's drafts. Chat's streamed audio is joined
 * into one. There are none under `keepUnknown: false`.
 */
export function mediaOf({ unknown }: Pick<Completion, "unknown">): Media[] {
  return unknown.flatMap(({ kind, value }) => (value === undefined ? [] : mediaIn(kind, value)));
}
