// A tool's result travels as JSON, which cannot hold bytes, and in which a model cannot see an image.

import { object } from "../../codec/fields.js";
import { isObject, type JsonObject } from "../../util/json.js";

/** What a result loses by becoming JSON. */
export type Loss = "bytes" | "media";

const MEDIA_TYPE = /^(input_|output_)?(image|audio|video|document|file|media|resource|computer_screenshot)([_-]\w+)?$/;
const PAYLOADS = ["source", "data", "base64", "image", "file", "file_data", "file_id", "fileId", "input_audio"];
const LINKS = ["url", "uri", "image_url", "imageUrl", "file_url", "document_url", "documentUrl", "video_url"];
const GEMINI_MEMBERS = ["inlineData", "inline_data", "fileData", "file_data"];
const BEDROCK_MEMBERS = ["image", "document", "audio", "video"];
const DATA_URL = /^data:[^,]{0,200};base64,/;

/** A content block of any vendor, the AI SDK or MCP that holds media or points to it. */
function isMediaBlock(block: JsonObject): boolean {
  const has = (name: string): boolean => block[name] !== undefined;
  if (typeof block.type === "string" && MEDIA_TYPE.test(block.type)) {
    // A directory listing has entries such as {"type":"file","url":"…"}, which are only data.
    if (PAYLOADS.some(has) || (block.type !== "file" && LINKS.some(has))) return true;
  }
  return (
    GEMINI_MEMBERS.some((name) => isObject(block[name])) ||
    BEDROCK_MEMBERS.some((name) => isObject(object(block[name]).source)) ||
    ((has("mimeType") || has("mime_type") || has("mediaType")) && (has("data") || has("blob")))
  );
}

/** The size of a value that is binary. A `Buffer` that was stored as JSON reads {"type":"Buffer","data":[137,80]}. */
function byteCount(value: object): number | undefined {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  // The tag, unlike `instanceof`, also knows values from a worker or another realm.
  const tag = (value as { [Symbol.toStringTag]?: string })[Symbol.toStringTag];
  if (tag === "ArrayBuffer" || tag === "SharedArrayBuffer") return (value as ArrayBuffer).byteLength;
  if (tag === "Blob" || tag === "File") return (value as Blob).size;
  return isObject(value) && value.type === "Buffer" && Array.isArray(value.data) ? value.data.length : undefined;
}

/** `content` as JSON text. Bytes become a short notice, and each kind of loss is added to `losses`. */
export function resultJson(content: unknown, losses: Set<Loss>): string {
  function replace(this: Record<string, unknown>, key: string, value: unknown): unknown {
    if (typeof value === "string" && DATA_URL.test(value)) losses.add("media");
    // `value` has been through `toJSON`, which turns a Buffer into a list of numbers.
    const original = this[key];
    if (typeof original !== "object" || original === null) return value;
    const size = byteCount(original);
    if (size !== undefined || Symbol.asyncIterator in original || original instanceof Response) {
      losses.add("bytes");
      return size === undefined ? "[a stream, not sent]" : `[${size} bytes, not sent]`;
    }
    // JSON would write each of these as {}.
    if (value instanceof Map || value instanceof Set) return [...value];
    if (value instanceof Error && Object.keys(value).length === 0) return value.message;
    if (isObject(value) && isMediaBlock(value)) losses.add("media");
    return value;
  }
  return JSON.stringify(content, replace) ?? '""';
}
