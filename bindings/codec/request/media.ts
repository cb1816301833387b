import type { Native } from "../../model/turn.js";
import { toBase64 } from "../../util/base64.js";
import { carry, type Ranges, type Text } from "../../util/text.js";
import { encodeUtf8 } from "../../util/utf8.js";
import { extensionOf, kindOf, typeOfData, typeOfName, usualType } from "./media-types.js";
import type { MediaPart } from "./neutral.js";

export interface MediaFields {
  mediaType?: string | undefined;
  name?: string | undefined;
  /** One of these three is given. `url` may be a data URL. */
  data?: Text | undefined;
  url?: Text | undefined;
  fileId?: string | undefined;
}

const DATA_URL_HEAD = 256;
const DATA_URL = /^data:([\w.+/-]*)((?:;[\w.+=-]+)*),/i;
const PERCENT = 0x25;

function hexDigit(code: number | undefined): number {
  return Number.parseInt(String.fromCharCode(code ?? 0), 16);
}

/** The bytes of `data:text/plain,caf%C3%A9`. */
function percentDecoded(text: string): Uint8Array {
  const bytes = encodeUtf8(text);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const escaped = bytes[at] === PERCENT ? hexDigit(bytes[at + 1]) * 16 + hexDigit(bytes[at + 2]) : Number.NaN;
    bytes[length++] = escaped >= 0 ? escaped : (bytes[at] as number);
    if (escaped >= 0) at += 2;
  }
  return bytes.subarray(0, length);
}

/** A data URL becomes its bytes, and its own type outranks the given one. A missing type is told from the content. */
export function mediaPart(fields: MediaFields, native: Native | undefined, ranges: Ranges): MediaPart {
  const { name, url } = fields;
  let { data } = fields;
  const [prefix, stated, parameters = ""] = (url !== undefined && DATA_URL.exec(ranges.head(url, DATA_URL_HEAD))) || [];
  if (url !== undefined) {
    data = prefix === undefined ? undefined : ranges.tail(url, prefix.length);
    if (data && !/;base64$/i.test(parameters)) data = toBase64(percentDecoded(ranges.plain(data)));
  }
  const form = data !== undefined ? "data" : url !== undefined ? "url" : "fileId";
  const value = data ?? ranges.plain(url ?? fields.fileId ?? "");
  let mediaType = usualType(stated || (fields.mediaType ?? ""));
  if (mediaType === "" || mediaType.endsWith("/*") || mediaType === "application/octet-stream") {
    const found = form === "data" ? typeOfData(ranges.head(value, 16)) : typeOfName(carry(value));
    const guess = found ?? typeOfName(name ?? "");
    // A URL that ends in `.html` may still serve an image.
    if (guess && (!mediaType.endsWith("/*") || guess.startsWith(mediaType.slice(0, -1)))) mediaType = guess;
    else if (form === "data" && mediaType === "image/*") mediaType = "image/png";
  }
  return { type: "media", kind: kindOf(mediaType), mediaType, name, form, value, native };
}

/** Its own URL, or its bytes as a data URL. */
export function urlOf({ form, mediaType, value }: MediaPart): string {
  return form === "data" ? `data:${mediaType || "application/octet-stream"};base64,${carry(value)}` : carry(value);
}

/** OpenAI wants a name beside a file's bytes. */
export function fileNameOf({ name, mediaType }: MediaPart): string {
  return name || `document.${extensionOf(mediaType) ?? "bin"}`;
}

export function isImage({ mediaType }: MediaPart): boolean {
  return mediaType.startsWith("image/");
}

/** Its type, if more is known than `image/*`. */
export function exactType({ mediaType }: MediaPart): string | undefined {
  return mediaType === "" || mediaType.endsWith("*") ? undefined : mediaType;
}
