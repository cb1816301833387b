import type { Completion } from "../types/completion.js";
import type { AssistantContent } from "../types/content.js";
import { compact, type JsonValue } from "../types/json.js";
import { sortKeys } from "./canonical.js";
import type { TurnContext } from "./context.js";

export type Text = Extract<AssistantContent, { type: "text" }>;
export type Thought = Extract<AssistantContent, { type: "reasoning" }>;
export type Call = Extract<AssistantContent, { type: "tool-call" }>;
/** Unmodelled output. Its value is absent if the decoder did not keep it. */
export type Item = { type: "item"; kind: string; value?: JsonValue };
export type Part = Text | Thought | Call | Item;

/** A private copy of the turn's output, with the unmodelled items in their places. */
export function partsOf({ choice, unknown }: Completion): Part[] {
  const placed = [
    ...unknown.map(({ position, kind, value }) => ({ position, part: { type: "item", kind, value } as Part })),
    ...choice.map((part, position) => ({ position, part })),
  ];
  return placed.sort((a, b) => a.position - b.position).map(({ part }) => sortKeys(part));
}

export function noteDropped(context: TurnContext, part: Part, why: string): void {
  const what = part.type === "tool-call" ? "call" : part.type;
  context.note("dropped", what, `${part.type === "item" ? `The ${part.kind} item` : `A ${what} part`} ${why}`);
}

export function noteDroppedParams(context: TurnContext, part: Text | Thought | Call, sent: string[]): void {
  for (const name of Object.keys(part.additionalParams ?? {})) {
    if (sent.includes(name)) continue;
    context.note("dropped", name === "signature" ? name : "metadata", `The ${name} of a ${part.type} part is not sent`);
  }
}

/** What any target may be sent: plain text, with neighbours joined, and bare calls. */
export function withoutIssuer(parts: Part[], context: TurnContext): Part[] {
  const kept: Part[] = [];
  for (const part of parts) {
    if (part.type === "reasoning" || part.type === "item") {
      noteDropped(context, part, "goes only to its issuer");
      continue;
    }
    noteDroppedParams(context, part, []);
    const last = kept.at(-1);
    if (part.type === "tool-call") {
      const { id, provider, signature } = part;
      if (signature) context.note("dropped", "signature", `The signature of the call ${id} goes only to its issuer`);
      if (provider?.itemId) context.note("dropped", "id", `The item id ${provider.itemId} goes only to its issuer`);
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
