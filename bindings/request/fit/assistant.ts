import type { ItemPart, Message, Origin, Part } from "../../codec/request/neutral.js";
import { isCall } from "../../codec/request/neutral.js";
import { mapped } from "../../util/lists.js";
import { type CallScope, fitCalls, withCallSignature } from "./calls.js";
import type { Context } from "./context.js";
import { relationOf, withoutIssued } from "./issuer.js";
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

/** The parts of an assistant's turn, as the target takes them back. `isOpen` says that no user has spoken since. */
export function fitAssistant(
  message: Message,
  isOpen: boolean,
  scope: AssistantScope,
  context: Context,
): readonly Part[] {
  const { profile, keepsSources } = context;
  const origin = message.origin as Origin;
  const relation = relationOf(origin, message.parts, context);
  const toIssuer = relation === "issuer";
  let parts = message.parts;
  if (message.lostCalls) for (const why of message.lostCalls) context.report("dropped", "call", why);
  if (toIssuer) {
    if (profile.pairsItems) parts = withPairedItems(parts, origin, scope.isAnswered, context);
    parts = fitParams(fitItems(parts, origin, context), context);
  } else {
    parts = withoutIssued(parts, origin, relation, context);
  }
  if (relation !== "foreign" || profile.wantsReasoning) parts = withCheckedReasoning(parts, origin, context);
  parts = withCallsLast(withTextOrCalls(withoutLooseEnds(parts, origin, context), context), context);
  if (profile.reasoningInFields) parts = fitReasoningFields(parts, context);
  if (parts.some(isCall)) {
    // On Chat, a host that requires signatures has models that issue none, so its own turns go back as they came.
    const isChecked = keepsSources ? isOpen : origin.isFromClient || !profile.reasoningInFields;
    parts = withCallSignature(fitCalls(parts, origin, toIssuer, scope, context), toIssuer, isChecked, context);
  }
  return withMarkKept(message.parts, parts, context);
}
