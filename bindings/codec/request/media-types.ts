import type { MediaKind } from "../../model/host-profile.js";

/** By file extension, which is also Bedrock's name for the format. The first extension of a type is its usual one. */
const TYPES: Record<string, string> = {
  png: "image/png",
  jpeg: "image/jpeg",
  jpg: "image/jpeg",
  gif: "image/gif",
  webp: "image/webp",
  pdf: "application/pdf",
  txt: "text/plain",
  csv: "text/csv",
  md: "text/markdown",
  html: "text/html",
  json: "application/json",
  xml: "application/xml",
  yaml: "application/yaml",
  doc: "application/msword",
  docx: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  xls: "application/vnd.ms-excel",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  mp3: "audio/mpeg",
  wav: "audio/wav",
  ogg: "audio/ogg",
  flac: "audio/flac",
  aac: "audio/aac",
  m4a: "audio/mp4",
  opus: "audio/opus",
  mp4: "video/mp4",
  mov: "video/quicktime",
  webm: "video/webm",
  mkv: "video/x-matroska",
  mpeg: "video/mpeg",
  flv: "video/x-flv",
  wmv: "video/x-ms-wmv",
};
const SYNONYMS: Record<string, string> = {
  "image/jpg": "image/jpeg",
  "audio/mp3": "audio/mpeg",
  "audio/x-wav": "audio/wav",
  "audio/wave": "audio/wav",
};
/** How files start, in base64. */
const SIGNATURES: [start: RegExp, type: string][] = [
  [/^iVBORw0K/, "image/png"],
  [/^\/9j\//, "image/jpeg"],
  [/^R0lGOD/, "image/gif"],
  [/^UklGR.{6}XRUJQ/, "image/webp"],
  [/^JVBERi/, "application/pdf"],
  [/^UklGR.{6}XQVZF/, "audio/wav"],
  [/^SUQz/, "audio/mpeg"],
];

export function typeOfExtension(extension: string): string | undefined {
  return Object.hasOwn(TYPES, extension) ? TYPES[extension] : undefined;
}

/** The type that a file's name or URL suggests. */
export function typeOfName(name: string): string | undefined {
  const path = name.split(/[?#]/, 1)[0] ?? "";
  return typeOfExtension(path.slice(path.lastIndexOf(".") + 1).toLowerCase());
}

export function typeOfData(base64Start: string): string | undefined {
  return SIGNATURES.find(([start]) => start.test(base64Start))?.[1];
}

export function extensionOf(type: string): string | undefined {
  return Object.keys(TYPES).find((extension) => TYPES[extension] === type);
}

/** Without parameters, in lower case and under its registered name. */
export function usualType(type: string): string {
  const bare = (type.split(";", 1)[0] ?? "").trim().toLowerCase();
  return (Object.hasOwn(SYNONYMS, bare) && SYNONYMS[bare]) || bare;
}

export function kindOf(type: string): MediaKind {
  if (/^image\/(png|jpeg|gif|webp|\*)$/.test(type)) return "image";
  if (type === "application/pdf") return "pdf";
  if (type.startsWith("text/") || /^application\/(.*\+|x-)?(json|xml|yaml|javascript|sql)$/.test(type)) return "text";
  if (type.startsWith("audio/")) return "audio";
  if (type.startsWith("video/")) return "video";
  return /^(doc|xls)/.test(extensionOf(type) ?? "") ? "office" : "other";
}
