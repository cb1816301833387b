// Fits what a user, a system prompt or a tool says to what the target takes.

import { string } from "../../codec/fields.js";
import { quoted } from "../../codec/request/change-list.js";
import {
  type InputPart,
  type MediaPart,
  type NativePart,
  type Part,
  type TextPart,
  textPart,
} from "../../codec/request/neutral.js";
import type { Native } from "../../model/turn.js";
import type { Wire } from "../../model/wire.js";
import { mapped } from "../../util/lists.js";
import { carry, isBlank } from "../../util/text.js";
import type { Context } from "./context.js";
import { fitMedia } from "./media.js";

/** The blocks by which a message declares or withdraws tools. */
const TOOL_CHANGE = /^(additional_tools|tool_addition|tool_removal)$/;
const COMMON_DETAIL = /^(low|high|auto)$/;

/** The wires of one vendor share its store of files, and some members. */
export function haveOneVendor(first: Wire, second: Wire): boolean {
  return first.split("-", 1)[0] === second.split("-", 1)[0];
}

/** The node without the members that are another wire's, which are reported in the words of `owner`. */
export function withOwnMembers<Node extends { native?: Native | undefined }>(
  node: Node,
  owner: string,
  context: Context,
): Node {
  const { native } = node;
  const { wire } = context.fitting;
  if (!native || native.wire === wire) return node;
  const { detail } = native.members;
  const keepsDetail = COMMON_DETAIL.test(string(detail)) && haveOneVendor(native.wire, wire);
  for (const name of Object.keys(native.members).sort()) {
    if (name !== "detail" || !keepsDetail)
      context.report("dropped", "metadata", `The ${quoted(name)} of ${owner} goes only to ${native.wire}`);
  }
  return { ...node, native: keepsDetail ? { wire, members: { detail } } : undefined };
}

function fitNative(part: NativePart, isRequired: boolean, context: Context): Part | readonly Part[] {
  const { profile, fitting } = context;
  const { wire, members } = part.native;
  const type = string(members.type);
  const isTaken = TOOL_CHANGE.test(type)
    ? profile.toolsInTurns
    : profile.hostedTools || !profile.hostedItems?.test(type);
  if (wire === fitting.wire && isTaken) return part;
  const kind = quoted(type || Object.keys(members).sort().join(", "));
  const { fallback, cache, container } = part;
  const home = wire === fitting.wire ? "a host that has such items" : wire;
  if (fallback.length === 0) context.report("dropped", "item", `The ${kind} item goes only to ${home}`);
  else context.report("rewritten", "item", `The ${kind} item goes as text`);
  const parts = fallback.map((each) => ({ ...each, container, cache: each === fallback.at(-1) ? cache : undefined }));
  return fallback.length === 0 ? textPart("", cache) : parts.map((each) => fitPart(each, isRequired, context) as Part);
}

function fitMediaPart(part: MediaPart, isRequired: boolean, context: Context): InputPart {
  const { native } = part;
  if (part.form === "fileId" && native && !haveOneVendor(native.wire, context.fitting.wire)) {
    throw context.error(
      `the file ${quoted(carry(part.value))} is stored at another provider. Send its bytes instead`,
      native.path,
    );
  }
  return fitMedia(withOwnMembers(part, "a media part", context), native, isRequired, context);
}

function fitPart(part: Part, isRequired: boolean, context: Context): Part | readonly Part[] {
  if (part.type === "text") return withOwnMembers(part, "a text part", context);
  if (part.type === "media") return fitMediaPart(part, isRequired, context);
  return part.type === "native" ? fitNative(part, isRequired, context) : part;
}

export function isBlankText(part: Part): part is TextPart {
  return part.type === "text" && isBlank(part.text);
}

/**
 * Whether a blank text goes. A client on the target's wire keeps what its host takes: white space beside other parts
 * always, and the empty text that stands for an empty message if the host takes those.
 */
export function isUnwanted(part: TextPart, areAllBlank: boolean, { profile, keepsSources }: Context): boolean {
  if (!keepsSources) return true;
  if (!part.container && !part.source) return part.text === "" && !part.params;
  if (profile.blankText) return !profile.emptyTurns && !part.source && !part.params && part.text === "";
  return part.text === "" || areAllBlank;
}

/** Media that the target cannot take throws if it `isRequired`, and otherwise becomes a notice. */
export function fitInput(given: readonly Part[], isRequired: boolean, context: Context): readonly Part[] {
  const parts = mapped(given, (part) => fitPart(part, isRequired, context));
  if (!parts.some(isBlankText)) return parts;
  const areAllBlank = parts.every(isBlankText);
  const kept: Part[] = [];
  for (const part of parts) {
    const previous = kept.at(-1);
    if (!isBlankText(part) || !isUnwanted(part, areAllBlank, context)) kept.push(part);
    else if (part.cache && previous && !previous.cache) kept[kept.length - 1] = { ...previous, cache: part.cache };
    const wasSaid =
      part.type === "text" && (part.text !== "" || (context.keepsSources && (part.container || part.source)));
    if (wasSaid && kept.at(-1) !== part) context.report("dropped", "text", "A text part is blank");
  }
  return kept.length === parts.length ? parts : kept;
}
