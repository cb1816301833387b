import type { CallPart, ItemPart, Message, Origin, Part, TextPart } from "../../codec/request/neutral.js";
import { mapped } from "../../util/lists.js";
import { isBlank } from "../../util/text.js";
import { type CallScope, fitCalls, withCallSignature } from "./calls.js";
import type { Context } from "./context.js";
import { type Relation, relationOf, withoutIssued } from "./issuer.js";
import { withPairedItems } from "./item-pairs.js";
import {
  fitItems,
  fitParams,
  withCallsLast,
  withCheckedReasoning,
  withoutLooseEnds,
  withTextOrCalls,
} from "./output-parts.js";
import { fitReasoningFields } from "./reasoning-fields.js";

export interface AssistantScope extends CallScope {
  /** Whether a call that is an item has its result, or may still get it. */
  isAnswered(call: ItemPart): boolean;
}

/** A turn's mark goes on the last part that can take one, which reasoning cannot. */
function withMarkKept(given: readonly Part[], parts: readonly Part[], { keepsSources }: Context): readonly Part[] {
  const cache = given.findLast((part) => part.cache)?.cache;
  if (!cache || (keepsSources && parts.some((part) => part.cache))) return parts;
  const last = parts.findLast(({ type }) => type !== "reasoning") ?? parts.at(-1);
  return mapped(parts, (part) => {
    const mark = part === last ? cache : undefined;
    return part.cache === mark ? part : { ...part, cache: mark };
  });
}

/** Most turns are some words and then calls, from one message, with nothing that a host could refuse but the calls. */
function isPlain(parts: readonly Part[]): boolean {
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index] as Part;
    if (part.type === "call" ? part.signature || part.itemId : part.type !== "text" || index > 0 || isBlank(part.text))
      return false;
    if ((part as CallPart | TextPart).params || part.cache || part.container !== parts[0]?.container) return false;
  }
  return true;
}

function fitOutputParts(
  given: readonly Part[],
  origin: Origin,
  relation: Relation,
  scope: AssistantScope,
  context: Context,
): readonly Part[] {
  const { profile } = context;
  let parts = given;
  if (relation === "issuer") {
    if (profile.pairsItems) parts = withPairedItems(parts, origin, scope.isAnswered, context);
    parts = fitParams(fitItems(parts, origin, context), context);
  } else {
    parts = withoutIssued(parts, origin, relation, context);
  }
  if (relation !== "foreign" || profile.wantsReasoning) parts = withCheckedReasoning(parts, origin, context);
  return withCallsLast(withoutLooseEnds(parts, origin, context), context);
}

/** The parts of an assistant's turn, as the target takes them back. `isOpen` says that no user has spoken since. */
export function fitAssistant(
  message: Message,
  isOpen: boolean,
  scope: AssistantScope,
  context: Context,
): readonly Part[] {
  const { profile, keepsSources } = context;
  const { parts: given, lostCalls } = message;
  const origin = message.origin as Origin;
  const relation = relationOf(origin, given, context);
  const toIssuer = relation === "issuer";
  const plain = isPlain(given);
  if (lostCalls) for (const why of lostCalls) context.report("dropped", "call", why);
  let parts = withTextOrCalls(plain ? given : fitOutputParts(given, origin, relation, scope, context), context);
  if (profile.reasoningInFields && (!plain || profile.requiresReasoning)) parts = fitReasoningFields(parts, context);
  // On Chat, a host that requires signatures has models that issue none, so its own turns go back as they came.
  const isChecked = keepsSources ? isOpen : origin.isFromClient || !profile.reasoningInFields;
  parts = withCallSignature(fitCalls(parts, origin, toIssuer, scope, context), toIssuer, isChecked, context);
  return plain ? parts : withMarkKept(given, parts, context);
}
