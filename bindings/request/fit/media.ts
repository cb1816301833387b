import { quoted } from "../../codec/request/change-list.js";
import { extensionOf } from "../../codec/request/media-types.js";
import { type InputPart, type MediaPart, type Part, textPart } from "../../codec/request/neutral.js";
import type { MediaForm } from "../../model/host-profile.js";
import type { Native } from "../../model/turn.js";
import { fromBase64, standardBase64 } from "../../util/base64.js";
import { mapped } from "../../util/lists.js";
import { carry, isBlank, type Ranges } from "../../util/text.js";
import { decodeUtf8 } from "../../util/utf8.js";
import type { CallIds } from "./call-ids.js";
import type { Context } from "./context.js";

const SCHEME = /^[a-z][a-z\d+.-]+:/i;

export function formOf({ kind, form }: MediaPart): MediaForm {
  return form === "data" ? kind : form === "url" ? `${kind}-url` : "file";
}

function describe({ mediaType, form }: MediaPart): string {
  if (form === "fileId") return "stored file";
  return `${quoted(mediaType) || "media of unknown type"}${form === "url" ? " by URL" : ""}`;
}

/** The words of a text document that is given as bytes, if they are base64. */
export function documentText({ value }: MediaPart, ranges: Ranges): string | undefined {
  const bytes = fromBase64(standardBase64(ranges.plain(value)));
  return bytes && decodeUtf8(bytes);
}

/** `origin` says where the part was read, if it was. */
export function fitMedia(
  part: MediaPart,
  origin: Native | undefined,
  isRequired: boolean,
  context: Context,
): InputPart {
  const { profile, fitting } = context;
  const { value, name, cache, container } = part;
  const path = origin?.path;
  // A client on the target's own wire is taken to know what its host can open.
  if (!context.keepsSources && isBlank(value)) throw context.error("the media is empty", path);
  if (part.form === "url" && !SCHEME.test(carry(value)) && origin?.wire !== fitting.wire) {
    throw context.error(
      `the media's url ${JSON.stringify(carry(value).slice(0, 40))} is not an absolute URL. Send its bytes instead`,
      path,
    );
  }
  const form = formOf(part);
  if (profile.media.includes(form)) return part;
  if (form === "text") {
    const text = documentText(part, fitting.ranges);
    if (text === undefined) throw context.error("the media's data is not base64", path);
    context.report("rewritten", "media", `The target takes no ${describe(part)} document, so it goes as text`);
    return textPart(name ? `${name}:\n${text}` : text, cache, container);
  }
  const cure = form.endsWith("-url") && profile.media.includes(part.kind) ? ". Send its bytes instead" : "";
  if (isRequired) throw context.error(`the target takes no ${describe(part)}${cure}`, path);
  context.report("dropped", "media", `A result's media is not sent: the target takes no ${describe(part)}`);
  return textPart(`[${describe(part)}, not sent]`, cache, container);
}

function isDocument(part: Part): part is MediaPart {
  return part.type === "media" && part.kind !== "image" && part.kind !== "audio" && part.kind !== "video";
}

/** A name is unique in its request, and has only ASCII letters, digits, single spaces and -()[]. */
export function withDocumentNames<Some extends Part>(
  parts: readonly Some[],
  names: CallIds,
  context: Context,
): readonly Some[] {
  if (!context.profile.namesDocuments) return parts;
  return mapped(parts, (part) => {
    if (part.type === "media" && !extensionOf(part.mediaType)) {
      throw context.error(
        `the target has no format for ${quoted(part.mediaType) || "media of unknown type"}`,
        part.native?.path,
      );
    }
    if (!isDocument(part)) return part;
    const unaccented = (part.name ?? "").slice(0, 150).normalize("NFKD").replace(/\p{M}/gu, "");
    const stem =
      unaccented
        .replace(/[^A-Za-z\d()[\]-]+/g, " ")
        .slice(0, 150)
        .trim() || "document";
    const id = names.claim(`document ${stem}`, /./);
    return { ...part, name: id === `document ${stem}` ? stem : `${stem} ${id}` };
  });
}

export function withTextBesideDocuments(parts: readonly Part[], context: Context): readonly Part[] {
  if (!context.profile.namesDocuments || !parts.some(isDocument) || parts.some(({ type }) => type === "text"))
    return parts;
  context.report("filled", "text", "The target wants text beside a document");
  return [...parts, textPart("See the document.")];
}
