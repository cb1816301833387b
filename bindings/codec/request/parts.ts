import type { Completion } from "../../model/completion.js";
import type { AssistantContent } from "../../model/content.js";
import type { JsonValue } from "../../util/json.js";
import { carry, join, type Lazy } from "../../util/text.js";
import { object } from "../fields.js";
import type { TurnContext } from "./context.js";
import { sortKeys } from "./sort-keys.js";

export type TextPart = Lazy<Extract<AssistantContent, { type: "text" }>>;
export type ReasoningPart = Omit<Extract<AssistantContent, { type: "reasoning" }>, "content"> & {
  content: Lazy<Extract<AssistantContent, { type: "reasoning" }>["content"]>;
};
export type CallPart = Lazy<Extract<AssistantContent, { type: "tool-call" }>>;
/** Unmodelled output. Its value is absent if the decoder did not keep it. */
export type UnknownItem = { type: "item"; kind: string; value?: JsonValue };
export type OutputPart = TextPart | ReasoningPart | CallPart | UnknownItem;

/** The members of a call's `additionalParams` that say which tool it calls. They go to every target in some form. */
const TOOL_PARAMS = ["custom", "namespace"];

/** The turn's output, with the unmodelled items in their places. The parts are the caller's own: do not change them. */
export function partsOf({ choice, unknown }: Lazy<Completion>): OutputPart[] {
  if (unknown.length === 0) return choice;
  const placed = [
    ...unknown.map(({ position, kind, value }) => ({ position, part: { type: "item", kind, value } as OutputPart })),
    ...choice.map((part, position) => ({ position, part })),
  ];
  return placed.sort((a, b) => a.position - b.position).map(({ part }) => part);
}

/** The part with a fixed order of keys in what writers send unread. */
export function inKeyOrder(part: OutputPart): OutputPart {
  if (part.type === "item") return { ...part, value: sortKeys(part.value) };
  return part.additionalParams ? { ...part, additionalParams: sortKeys(part.additionalParams) } : part;
}

export function reasoningText({ content }: ReasoningPart): string {
  return carry(join(content.map((piece) => ("text" in piece ? piece.text : ""))));
}

export function isCustom(call: CallPart): boolean {
  return call.additionalParams?.custom === true;
}

export function reportDropped(context: TurnContext, part: OutputPart, why: string): void {
  const what = part.type === "tool-call" ? "call" : part.type;
  context.report("dropped", what, `${part.type === "item" ? `The ${part.kind} item` : `A ${what} part`} ${why}`);
}

export function reportDroppedParams(
  context: TurnContext,
  part: TextPart | ReasoningPart | CallPart,
  sent: readonly string[],
): void {
  if (!part.additionalParams) return;
  for (const name of Object.keys(part.additionalParams).sort()) {
    if (sent.includes(name) || (part.type === "tool-call" && TOOL_PARAMS.includes(name))) continue;
    context.report(
      "dropped",
      name === "signature" ? name : "metadata",
      `The ${name} of a ${part.type} part is not sent`,
    );
  }
}

function bareCall(call: CallPart, context: TurnContext): CallPart {
  const { id, provider, signature, additionalParams } = call;
  if (!signature && !provider?.itemId && !additionalParams) return call;
  if (signature) context.report("dropped", "signature", `The signature of the call ${id} goes only to its issuer`);
  if (provider?.itemId) context.report("dropped", "id", `The item id ${provider.itemId} goes only to its issuer`);
  const kept = Object.entries(additionalParams ?? {}).filter(([name]) => TOOL_PARAMS.includes(name));
  return {
    type: "tool-call",
    id,
    provider: provider && { callId: provider.callId },
    function: call.function,
    additionalParams: Object.fromEntries(kept),
  };
}

/** A client may have thrown away the turns that a readable compaction sums up, so the summary goes on as text. */
function summaryOf(part: OutputPart, isFromClient: boolean, context: TurnContext): OutputPart {
  const summary = isFromClient && part.type === "item" && part.kind === "compaction" && object(part.value).content;
  if (typeof summary !== "string") return part;
  context.report("rewritten", "item", "The compaction item goes as text");
  return { type: "text", text: `${summary}\n\n` };
}

/** Most turns are a text and some calls, with nothing to take out. */
function isBare(parts: OutputPart[]): boolean {
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index] as OutputPart;
    if (
      part.type === "tool-call"
        ? part.signature || part.provider?.itemId
        : part.type !== "text" || index > 0 || !part.text
    )
      return false;
    if ((part as TextPart | CallPart).additionalParams) return false;
  }
  return true;
}

/** What any target may be sent: plain text, with neighbours joined, and bare calls. */
export function withoutIssuer(parts: OutputPart[], isFromClient: boolean, context: TurnContext): OutputPart[] {
  if (isBare(parts)) return parts;
  const kept: OutputPart[] = [];
  for (const given of parts) {
    const part = summaryOf(given, isFromClient, context);
    if (part.type === "reasoning" || part.type === "item") {
      reportDropped(context, part, "goes only to its issuer");
      continue;
    }
    reportDroppedParams(context, part, []);
    const last = kept[kept.length - 1];
    if (part.type === "tool-call") kept.push(bareCall(part, context));
    else if (last?.type === "text") last.text = `${carry(last.text)}${carry(part.text)}`;
    else if (part.text !== "") kept.push({ type: "text", text: part.text });
  }
  return kept;
}
