import type { Completion } from "../../model/completion.js";
import type { AssistantContent } from "../../model/content.js";
import { compact, type JsonValue } from "../../util/json.js";
import type { TurnContext } from "./context.js";
import { sortKeys } from "./sort-keys.js";

export type TextPart = Extract<AssistantContent, { type: "text" }>;
export type ReasoningPart = Extract<AssistantContent, { type: "reasoning" }>;
export type CallPart = Extract<AssistantContent, { type: "tool-call" }>;
/** Unmodelled output. Its value is absent if the decoder did not keep it. */
export type UnknownItem = { type: "item"; kind: string; value?: JsonValue };
export type OutputPart = TextPart | ReasoningPart | CallPart | UnknownItem;

/** A private copy of the turn's output, with the unmodelled items in their places. */
export function partsOf({ choice, unknown }: Completion): OutputPart[] {
  const placed = [
    ...unknown.map(({ position, kind, value }) => ({ position, part: { type: "item", kind, value } as OutputPart })),
    ...choice.map((part, position) => ({ position, part })),
  ];
  return placed.sort((a, b) => a.position - b.position).map(({ part }) => sortKeys(part));
}

export function reportDropped(context: TurnContext, part: OutputPart, why: string): void {
  const what = part.type === "tool-call" ? "call" : part.type;
  context.report("dropped", what, `${part.type === "item" ? `The ${part.kind} item` : `A ${what} part`} ${why}`);
}

export function reportDroppedParams(
  context: TurnContext,
  part: TextPart | ReasoningPart | CallPart,
  sent: string[],
): void {
  for (const name of Object.keys(part.additionalParams ?? {})) {
    if (sent.includes(name)) continue;
    context.report(
      "dropped",
      name === "signature" ? name : "metadata",
      `The ${name} of a ${part.type} part is not sent`,
    );
  }
}

/** What any target may be sent: plain text, with neighbours joined, and bare calls. */
export function withoutIssuer(parts: OutputPart[], context: TurnContext): OutputPart[] {
  const kept: OutputPart[] = [];
  for (const part of parts) {
    if (part.type === "reasoning" || part.type === "item") {
      reportDropped(context, part, "goes only to its issuer");
      continue;
    }
    reportDroppedParams(context, part, []);
    const last = kept.at(-1);
    if (part.type === "tool-call") {
      const { id, provider, signature } = part;
      if (signature) context.report("dropped", "signature", `The signature of the call ${id} goes only to its issuer`);
      if (provider?.itemId) context.report("dropped", "id", `The item id ${provider.itemId} goes only to its issuer`);
      const callId = provider && { callId: provider.callId };
      kept.push(compact({ type: "tool-call", id, provider: callId, function: part.function }));
    } else if (last?.type === "text") {
      last.text += part.text;
    } else if (part.text !== "") {
      kept.push({ type: "text", text: part.text });
    }
  }
  return kept;
}
