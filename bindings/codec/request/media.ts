import type { MediaForm, MediaKind } from "../../model/host-profile.js";
import type { Media } from "../../model/media.js";
import type { CacheMark, Native } from "../../model/turn.js";
import { toBase64 } from "../../util/base64.js";
import type { JsonObject } from "../../util/json.js";
import { carry, head, isBlank, type Lazy, plain, type Text, tail } from "../../util/text.js";
import type { TurnContext } from "./context.js";
import { extensionOf, kindOf, typeOfData, typeOfName, usualType } from "./media-types.js";

/** Media as a writer gets it: with a known type, and bytes as base64. */
export interface InputMedia {
  type: "media";
  kind: MediaKind;
  /** `image/*` if only that much is known, and `""` if nothing is. */
  mediaType: string;
  name: string | undefined;
  source: "data" | "url" | "fileId";
  value: Text;
  cache: CacheMark | undefined;
  /** Native members for this target. */
  members: JsonObject | undefined;
}

const SCHEME = /^[a-z][a-z\d+.-]+:/i;
const DATA_URL_HEAD = 256;
const DATA_URL = /^data:([\w.+/-]*)((?:;[\w.+=-]+)*),/i;

/** A URL as media. A data URL becomes its bytes, and its own type outranks `mediaType`. */
export function mediaAt(url: Text, mediaType?: string): Lazy<Media> {
  const [prefix, stated, parameters = ""] = DATA_URL.exec(head(url, DATA_URL_HEAD)) ?? [];
  const typed = stated || mediaType ? { mediaType: stated || mediaType } : undefined;
  if (prefix === undefined) return { type: "media", ...typed, url: plain(url) };
  const rest = tail(url, prefix.length);
  return { type: "media", ...typed, data: /;base64$/i.test(parameters) ? rest : btoa(percentDecoded(plain(rest))) };
}

/** The bytes of `data:text/plain,caf%C3%A9`, one to a character. */
function percentDecoded(text: string): string {
  const escaped = encodeURI(text.toWellFormed()).replaceAll("%25", "%");
  return escaped.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

export function inputMedia(
  part: Lazy<Media> & { cache?: CacheMark; native?: Native },
  members: JsonObject | undefined,
  context: TurnContext,
): InputMedia {
  const media = "url" in part && part.url !== undefined ? mediaAt(part.url, part.mediaType) : part;
  const { data, url, fileId } = media as { data?: Text | Uint8Array; url?: Text; fileId?: string };
  const value = (ArrayBuffer.isView(data) ? toBase64(data) : data) ?? url ?? fileId ?? "";
  if (isBlank(value)) throw context.error("the media is empty", part.native?.path);
  const source = data !== undefined ? "data" : url !== undefined ? "url" : "fileId";
  // A client on the target's own wire is taken to know what its host can open.
  if (source === "url" && !SCHEME.test(carry(value)) && part.native?.wire !== context.scope.wire) {
    const cause = `the media's url ${JSON.stringify(head(value, 40))} is not an absolute URL. Send its bytes instead`;
    throw context.error(cause, part.native?.path);
  }
  let mediaType = usualType(media.mediaType ?? "");
  if (mediaType === "" || mediaType.endsWith("/*") || mediaType === "application/octet-stream") {
    const found = source === "data" ? typeOfData(head(value, 16)) : typeOfName(plain(value));
    const guess = found ?? typeOfName(part.name ?? "");
    // A URL that ends in `.html` may still serve an image.
    if (guess && (!mediaType.endsWith("/*") || guess.startsWith(mediaType.slice(0, -1)))) mediaType = guess;
    else if (source === "data" && mediaType === "image/*") mediaType = "image/png";
  }
  return {
    type: "media",
    kind: kindOf(mediaType),
    mediaType,
    name: part.name,
    source,
    value,
    cache: part.cache,
    members,
  };
}

export function formOf({ kind, source }: InputMedia): MediaForm {
  return source === "data" ? kind : source === "url" ? `${kind}-url` : "file";
}

/** Its own URL, or its bytes as a data URL. */
export function urlOf({ source, mediaType, value }: InputMedia): string {
  return source === "data" ? `data:${mediaType || "application/octet-stream"};base64,${carry(value)}` : carry(value);
}

/** OpenAI wants a name beside a file's bytes. */
export function fileNameOf({ name, mediaType }: InputMedia): string {
  return name || `document.${extensionOf(mediaType) ?? "bin"}`;
}

export function isImage({ mediaType }: InputMedia): boolean {
  return mediaType.startsWith("image/");
}

/** Its type, if more is known than `image/*`. */
export function exactType({ mediaType }: InputMedia): string | undefined {
  return mediaType === "" || mediaType.endsWith("*") ? undefined : mediaType;
}
