// On Chat, hosts take reasoning back in different members of a message.
import { isCall, type Part, type ReasoningPart, readableText } from "../../codec/request/neutral.js";
import { isSigned } from "../../model/content.js";
import { mapped } from "../../util/lists.js";
import type { Context } from "./context.js";

const PLAIN_FIELDS: readonly (string | undefined)[] = [undefined, "reasoning", "reasoning_content", "reasoning_text"];

/** A part with a signature or an id came in `reasoning_details`, which shows that its host takes that member. */
function isDetailed(part: ReasoningPart, { profile, keepsSources }: Context): boolean {
  if (keepsSources && part.field === "reasoning_details") return true;
  return isSigned(part) || (Boolean(part.id || part.params) && profile.reasoningField !== "reasoning_content");
}

function moved(part: ReasoningPart, field: string): ReasoningPart {
  return part.field === field ? part : { ...part, field, source: undefined };
}

/** `hasWanted` says that the part's message has reasoning in the member that the host wants. */
function fitField(
  part: ReasoningPart,
  hasWanted: boolean,
  hasOpaque: boolean,
  context: Context,
): ReasoningPart | undefined {
  const { profile, keepsSources } = context;
  const wanted = profile.reasoningField;
  if (part.isCopy && !keepsSources) return undefined;
  if (part.field === "content" && keepsSources && profile.exactForms)
    return context.report("dropped", "reasoning", "The host takes no thinking part");
  if (part.field === "reasoning_opaque" || (part.field === "content" && (!keepsSources || wanted === "any")))
    return part;
  if (part.field !== "content" && isDetailed(part, context)) return moved(part, "reasoning_details");
  if (keepsSources && part.field && (wanted === "any" || wanted === part.field || hasOpaque)) return part;
  if (hasOpaque) return moved(part, "reasoning_text");
  if (keepsSources && wanted === "any") return moved(part, "reasoning_content");
  if (wanted === "none" || wanted === "any") {
    const isListed = keepsSources || readableText(part) !== "";
    return isListed
      ? context.report("dropped", "reasoning", "The host is not known to take reasoning back")
      : undefined;
  }
  if (!keepsSources) return readableText(part) === "" ? undefined : moved(part, wanted);
  if (part.isCopy || hasWanted)
    return PLAIN_FIELDS.includes(part.field)
      ? part
      : context.report("dropped", "reasoning", `The host takes reasoning as ${wanted}`);
  context.report("rewritten", "reasoning", `The host takes reasoning as ${wanted}`);
  return moved(part, wanted);
}

/** A client on the target's wire gets the member only where it is checked, which is beside calls. */
function withRequiredField(parts: readonly Part[], context: Context): readonly Part[] {
  const { profile, keepsSources } = context;
  const { reasoningField: field, blankReasoning } = profile;
  const call = parts.find(isCall);
  if (
    !profile.requiresReasoning ||
    field === "any" ||
    field === "none" ||
    parts.length === 0 ||
    (keepsSources && !call)
  )
    return parts;
  const container = call?.container;
  const own = parts.filter(
    (part): part is ReasoningPart => part.type === "reasoning" && (!keepsSources || part.container === container),
  );
  if (own.some((part) => part.field === field || part.field === "reasoning_opaque")) return parts;
  const text = own.map((part) => (part.isCopy ? "" : readableText(part))).join("") || blankReasoning;
  context.report(
    "filled",
    "reasoning",
    `The host wants ${field} on every turn${text === blankReasoning ? ", so it is empty" : ""}`,
  );
  const at = keepsSources ? parts.findIndex((part) => part.container === container) : 0;
  return parts.toSpliced(at, 0, { type: "reasoning", content: [{ type: "text", text }], field, container });
}

export function fitReasoningFields(given: readonly Part[], context: Context): readonly Part[] {
  if (!given.some(({ type }) => type === "reasoning")) return withRequiredField(given, context);
  const opaque = given.filter((part) => part.type === "reasoning" && part.field === "reasoning_opaque").length;
  if (opaque > 1 && !context.keepsSources)
    context.report("dropped", "reasoning", "A message takes one reasoning_opaque, so the last goes");
  const { reasoningField } = context.profile;
  const holders = new Set(
    given.flatMap((part) => (part.type === "reasoning" && part.field === reasoningField ? [part.container] : [])),
  );
  const fit = (part: Part): Part | undefined =>
    part.type === "reasoning" ? fitField(part, holders.has(part.container), opaque > 0, context) : part;
  return withRequiredField(mapped(given, fit), context);
}
