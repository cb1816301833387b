// Responses ties a reasoning item to the items after it: it needs the next one, and they need it if sent with ids.
import { object, string } from "../../codec/fields.js";
import { quoted } from "../../codec/request/change-list.js";
import type { ItemPart, Origin, Part, ReasoningPart } from "../../codec/request/neutral.js";
import { unlessEmpty, without } from "../../util/json.js";
import { mapped } from "../../util/lists.js";
import type { Context } from "./context.js";
import { reportDropped, withoutParams } from "./issuer.js";

const CLIENT_CALL = /^(custom_tool|computer|local_shell|shell|apply_patch|tool_search)_call$/;

/** Without its content, encrypted or raw, reasoning is only a reference to what the server has stored. */
function isResolvable({ id, content }: ReasoningPart, origin: Origin, context: Context): boolean {
  const has = (type: string): boolean => content.some((piece) => piece.type === type);
  // Some clients send reasoning back without its id, which the server allows.
  if (has("encrypted")) return id !== undefined || origin.isFromClient;
  if (!id) return has("text") && (context.keepsSources || context.profile.wantsReasoning);
  return origin.isStored !== undefined && (has("text") || context.profile.storesReasoning || origin.isStored);
}

function withoutItemId(part: Part, context: Context): Part {
  const own = part.type === "item" && part.kind !== "compaction" ? object(part.value).id : undefined;
  const id = string(part.type === "call" ? part.itemId : part.type === "text" ? part.params?.itemId : own);
  if (id) context.report("dropped", "id", `The item id ${quoted(id)} needs the reasoning that came before it`);
  if (part.type === "text") {
    const bare = id ? { ...part, params: unlessEmpty(without(object(part.params), "itemId")) } : part;
    return withoutParams(bare, (name) => name === "annotations", context);
  }
  if (part.type === "item") return id ? { ...part, value: without(object(part.value), "id") } : part;
  return id && part.type === "call" ? { ...part, itemId: undefined } : part;
}

/** `isAnswered` says whether a call that is an item has its result, or may still get it. */
export function withPairedItems(
  parts: readonly Part[],
  origin: Origin,
  isAnswered: (call: ItemPart) => boolean,
  context: Context,
): readonly Part[] {
  if (parts.every((part) => part.type === "call" || (part.type === "text" && !part.params))) return parts;
  // A hosted shell or tool search has its output in the turn.
  const outputs = new Set(
    parts.map((part) => part.type === "item" && part.kind.endsWith("_output") && object(part.value).call_id),
  );
  const isClientCall = (item: ItemPart): boolean =>
    item.key !== undefined && CLIENT_CALL.test(item.kind) && !outputs.has(object(item.value).call_id);
  const unsendable = new Set<Part>();
  let follows = false;
  for (const part of parts.toReversed()) {
    if (part.type === "reasoning") follows &&= isResolvable(part, origin, context);
    // Only a custom tool's output is plain text, for which an error can stand in.
    else if (part.type === "item")
      follows =
        part.value !== undefined && (!isClientCall(part) || part.kind === "custom_tool_call" || isAnswered(part));
    else follows = true;
    if (!follows) unsendable.add(part);
  }

  let isUnpaired = false;
  return mapped(parts, (part) => {
    if (part.type === "reasoning") {
      isUnpaired = unsendable.has(part);
      return isUnpaired
        ? reportDropped(part, "lacks its encrypted content, or the item that followed it", context)
        : part;
    }
    if (part.type === "item" && part.value === undefined) return part;
    if (unsendable.has(part)) return reportDropped(part, "awaits a result that was not given", context);
    // A hosted call cannot be sent without its id. Compaction stands alone, and a client's call pairs by `call_id`.
    if (isUnpaired && part.type === "item" && part.kind !== "compaction" && !isClientCall(part)) {
      return reportDropped(part, "needs the reasoning before it", context);
    }
    if (isUnpaired) return withoutItemId(part, context);
    return part.type === "text" && !part.params?.itemId && !context.keepsSources ? withoutItemId(part, context) : part;
  });
}
