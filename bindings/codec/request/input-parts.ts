// Fits what a user, a system prompt or a tool says to what the target takes.
import type { CacheMark, Native, Part } from "../../model/turn.js";
import type { Wire } from "../../model/wire.js";
import { fromBase64, standardBase64 } from "../../util/base64.js";
import type { JsonObject, JsonValue } from "../../util/json.js";
import { carry, isBlank, join, type Lazy, plain, type Text } from "../../util/text.js";
import { decodeUtf8 } from "../../util/utf8.js";
import { list, object, string } from "../fields.js";
import type { TurnContext } from "./context.js";
import { formOf, type InputMedia, inputMedia } from "./media.js";
import { sortKeys } from "./sort-keys.js";

export interface InputText {
  type: "text";
  text: Text;
  cache?: CacheMark;
  members?: JsonObject;
}
/** A block of the target's own wire. */
export type NativeBlock = { type: "native"; members: JsonObject; cache?: CacheMark };
export type InputPart = InputText | InputMedia | NativeBlock;

/** The wires of one vendor share its store of files. */
function vendorOf(wire: Wire): string | undefined {
  return wire.split("-")[0];
}

/** The members if they are the target's own. Otherwise they are reported as dropped, in the words of `owner`. */
export function nativeMembers(native: Native | undefined, owner: string, context: TurnContext): JsonObject | undefined {
  if (!native) return undefined;
  if (native.wire === context.scope.wire) return sortKeys(native.members);
  for (const name of Object.keys(native.members).sort()) {
    context.report("dropped", "metadata", `The ${name} of ${owner} goes only to ${native.wire}`);
  }
  return undefined;
}

function describe({ mediaType, source }: InputMedia): string {
  if (source === "fileId") return "stored file";
  return `${mediaType || "media of unknown type"}${source === "url" ? " by URL" : ""}`;
}

function fitMedia(
  part: Extract<Lazy<Part>, { type: "media" }>,
  isRequired: boolean,
  context: TurnContext,
): InputPart | undefined {
  const { native } = part;
  const media = inputMedia(part, nativeMembers(native, "a media part", context), context);
  if (media.source === "fileId" && native && vendorOf(native.wire) !== vendorOf(context.scope.wire)) {
    throw context.error(`the file ${media.value} is stored at another provider. Send its bytes instead`, native.path);
  }
  const form = formOf(media);
  if (context.host.media.includes(form)) return media;
  if (form === "text") {
    context.report("rewritten", "media", `The target takes no ${describe(media)} document, so it goes as text`);
    return { type: "text", text: textOf(media, context, native?.path), cache: media.cache };
  }
  const cure = form.endsWith("-url") && context.host.media.includes(media.kind) ? ". Send its bytes instead" : "";
  if (isRequired) throw context.error(`the target takes no ${describe(media)}${cure}`, native?.path);
  context.report("dropped", "media", `A result's media is not sent: the target takes no ${describe(media)}`);
  return { type: "text", text: `[${describe(media)}, not sent]`, cache: media.cache };
}

function textOf({ value, name }: InputMedia, context: TurnContext, path?: string): string {
  const bytes = fromBase64(standardBase64(plain(value)));
  if (!bytes) throw context.error("the media's data is not base64", path);
  return `${name ? `${name}:\n` : ""}${decodeUtf8(bytes)}`;
}

function fitPart(part: Lazy<Part>, isRequired: boolean, context: TurnContext): InputPart | undefined {
  const { cache, native } = part;
  switch (part.type) {
    case "text":
      return { type: "text", text: part.text, cache, members: nativeMembers(native, "a text part", context) };
    case "media":
      return fitMedia(part, isRequired, context);
    case "native": {
      const { wire, members } = part.native;
      if (wire === context.scope.wire) return { type: "native", members: sortKeys(members), cache };
      const kind = typeof members.type === "string" ? members.type : Object.keys(members).sort().join(", ");
      if (part.text === undefined) context.report("dropped", "item", `The ${kind} item goes only to ${wire}`);
      else context.report("rewritten", "item", `The ${kind} item goes as text`);
      return part.text === undefined ? undefined : { type: "text", text: part.text, cache };
    }
  }
}

/** Blank text goes. Media that the target cannot take throws if it `isRequired`, and otherwise becomes a notice. */
export function fitParts(content: Text | Lazy<Part>[], isRequired: boolean, context: TurnContext): InputPart[] {
  const fitted: InputPart[] = [];
  for (const given of Array.isArray(content) ? content : [{ type: "text" as const, text: content }]) {
    const part = fitPart(given, isRequired, context);
    if (part && (part.type !== "text" || !isBlank(part.text))) {
      fitted.push(part);
      continue;
    }
    if (part && part.text !== "") context.report("dropped", "text", "A text part is blank");
    const previous = fitted.at(-1);
    if (previous) previous.cache ??= given.cache;
  }
  return fitted;
}

/** The text of a message that is one text and nothing more, which most wires take as a plain string. */
export function soleText(parts: InputPart[], context: TurnContext): string | undefined {
  const [part] = parts;
  if (parts.length !== 1 || part?.type !== "text" || part.members) return undefined;
  if (part.cache && context.host.cacheMarks !== "none") return undefined;
  context.scope.marks.add(part.cache, context);
  return carry(part.text);
}

/** The texts as one string, for places that take neither parts nor cache marks. */
export function joinedText(parts: InputPart[], context: TurnContext): string {
  const texts: Text[] = [];
  for (const part of parts) {
    context.scope.marks.add(part.cache, context);
    if (part.type === "text") texts.push(part.text);
  }
  return carry(join(texts, "\n\n"));
}

/** A block with its part's native members. */
export function withMembers<Block extends object>(block: Block, { members }: { members?: JsonObject }): Block {
  return members ? { ...block, ...members } : block;
}

/** Instructions in the user's voice, for a place that takes no system message. */
export function asUserText(parts: InputPart[], context: TurnContext): InputPart[] {
  context.report("rewritten", "turn", "The target takes no system message here, so it goes as the user's text");
  return parts.map((part) => (part.type === "text" ? { ...part, text: systemTagged(part.text) } : part));
}

export function systemTagged(text: Text): string {
  return `<system>\n${carry(text)}\n</system>`;
}

/** The content of a client's system message, as a user's: its text blocks, tagged. Chat and Anthropic spell it alike. */
export function taggedContent(content: JsonValue | undefined): JsonObject[] {
  const blocks = typeof content === "string" ? [{ type: "text", text: content }] : list(content).map(object);
  return blocks.flatMap((block) => (string(block.text) ? { ...block, text: systemTagged(string(block.text)) } : []));
}
