// Responses ties a reasoning item to the items after it: it needs the next one, and they need it if sent with ids.

import { object } from "../../codec/fields.js";
import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import type { OutputPart, ReasoningPart, UnknownItem } from "../../codec/request/parts.js";

const CLIENT_CALL = /^(custom_tool|computer|local_shell|shell|apply_patch|tool_search)_call$/;

/** The items that are calls for the client to run. A hosted shell or tool search has its output in the turn. */
export function clientCallsOf(turn: AssistantTurn): Set<OutputPart> {
  const items = turn.ofType("item");
  const answered = new Set(items.map(({ kind, value }) => kind.endsWith("_output") && object(value).call_id));
  return new Set(
    items.filter(({ kind, value }) => {
      const { call_id } = object(value);
      return CLIENT_CALL.test(kind) && typeof call_id === "string" && !answered.has(call_id);
    }),
  );
}

function canSendItem(item: UnknownItem, turn: AssistantTurn, clientCalls: Set<OutputPart>): boolean {
  if (item.value === undefined) return false;
  // Only a custom tool's output is plain text, for which an error can stand in.
  if (item.kind === "custom_tool_call" || turn.awaitsResults || !clientCalls.has(item)) return true;
  return turn.givenResult(object(item.value).call_id) !== undefined;
}

/** Without its content, encrypted or raw, reasoning is only a reference to what the server has stored. */
function isResolvable({ id, content }: ReasoningPart, turn: AssistantTurn): boolean {
  // Some clients send reasoning back without its id, which the server allows.
  if (content.some((piece) => piece.type === "encrypted")) return id !== undefined || turn.isFromClient;
  if (!id) return false;
  const { final } = turn.completion;
  if (!final) return false;
  return (
    content.some((piece) => piece.type === "text") ||
    turn.context.host.storesReasoning ||
    object(final.raw).store !== false
  );
}

/** Drops what cannot be sent, and returns the parts that must go without their item ids. */
export function applyPairingRules(turn: AssistantTurn, clientCalls: Set<OutputPart>): Set<OutputPart> {
  const unsendable = new Set<OutputPart>();
  let follows = false;
  for (const part of turn.parts.toReversed()) {
    if (part.type === "reasoning") follows &&= isResolvable(part, turn);
    else follows = part.type !== "item" || canSendItem(part, turn, clientCalls);
    if (!follows) unsendable.add(part);
  }

  const unpaired = new Set<OutputPart>();
  let orphaned = false;
  for (const part of turn.parts) {
    if (part.type === "reasoning") orphaned = unsendable.has(part);
    else if (orphaned) unpaired.add(part);
  }
  const isLost = (part: OutputPart): boolean => unsendable.has(part);
  turn.dropUnkeptItems();
  turn.drop("awaits a result that was not given", (part) => part.type === "item" && isLost(part));
  turn.drop("lacks its encrypted content, or the item that followed it", isLost);
  // A hosted call cannot be sent without its id. Compaction stands alone, and a client's call pairs by `call_id`.
  const standsAlone = (item: UnknownItem): boolean => item.kind === "compaction" || clientCalls.has(item);
  turn.drop(
    "needs the reasoning before it",
    (part) => part.type === "item" && unpaired.has(part) && !standsAlone(part),
  );
  return unpaired;
}
