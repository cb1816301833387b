import type { ClientError } from "../codec/answer/client-error.js";
import { object, string } from "../codec/fields.js";
import type { Completion } from "../model/completion.js";
import type { AssistantContent } from "../model/content.js";
import type { StreamItem } from "../model/items.js";
import { parseJson } from "../util/json.js";
import { parsesExactly } from "../util/json-numbers.js";
import { decodeUtf8, encodeUtf8, isUtf8 } from "../util/utf8.js";
import { CLIENTS } from "../wires/clients.js";
import { BlockList } from "./block-list.js";
import { type ClientView, originFor } from "./client-view.js";
import { outcomeOf } from "./outcome.js";
import type { AnswerForm, AnswerPlan } from "./plan.js";

function wholeItem(part: AssistantContent, position: number): StreamItem {
  switch (part.type) {
    case "text":
      return part;
    case "reasoning":
      return { type: "reasoning", id: `${position}`, reasoning: part };
    case "tool-call":
      return { type: "tool-call", internalCallId: `${position}`, toolCall: part };
  }
}

/** The JSON text of the response that a completion gives a client that asked for no stream, or else its error. */
export function wholeAnswer(completion: Completion, form: AnswerForm, client: ClientView): Uint8Array | ClientError {
  const { wire, model = "", usage } = completion;
  const upstream = { wire, model, usage, messageId: "", responseId: completion.final?.responseId ?? "" };
  const list = new BlockList(form.wire, client);
  for (const [position, part] of completion.choice.entries()) {
    if (part.type !== "text" || part.text !== "") list.add(wholeItem(part, position), upstream);
  }
  const outcome = outcomeOf(completion, list);
  if (outcome.failure) return outcome.failure;
  list.addSignatures(completion);
  for (const block of list.blocks) block.takeUnwritten();
  return encodeUtf8(CLIENTS[form.wire].response(originFor(client, upstream), list.blocks, outcome.ending, form));
}

/** The upstream's own body, if it is a response of the client's wire that says what the completion says. */
export function ownAnswer(
  bytes: Uint8Array,
  { status, errors, choice, final, model }: Completion,
  plan: AnswerPlan,
  client: ClientView,
): Uint8Array | undefined {
  const { own } = CLIENTS[plan.wire];
  // The decoder has then parsed the body within the limits.
  const wasParsed = status === "complete" ? errors.length === 0 : status === "truncated" && own.isPending !== undefined;
  if (!wasParsed || (plan.outputLimit !== undefined && final?.finishReason === "length")) return undefined;
  const text = decodeUtf8(bytes);
  const body = isUtf8(bytes, text) ? object(parseJson(text)) : {};
  if (!final) return own.isPending?.(body) ? bytes : undefined;
  const checker = new own.Checker(plan);
  const calls = choice.filter((part) => part.type === "tool-call").length;
  const textLength = choice.reduce((sum, part) => sum + (part.type === "text" ? part.text.length : 0), 0);
  if (!checker.checkWhole(body) || calls !== checker.calls || textLength !== checker.textLength) return undefined;
  if (!client.signatures) return bytes;
  const renamed = plan.model && own.renamed?.(body, plan.model);
  const named = renamed && parsesExactly(text) ? JSON.stringify(renamed) : text;
  const sealed = client.signatures.inText(named, model, own.signatures(body).filter(string));
  return sealed === text ? bytes : encodeUtf8(sealed);
}
