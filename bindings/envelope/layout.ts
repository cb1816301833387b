// Puts a turn together again from its layout and what the client has of it. The client's text and calls outrank it.
import { pick } from "../codec/fields.js";
import type { Reasoning } from "../model/content.js";
import { join, plain, type Text } from "../util/text.js";
import type { ClientPart } from "./detach.js";
import type { TurnEntry } from "./format.js";

type ClientCall = Extract<ClientPart, { type: "tool-call" }>;
type CallEntry = Extract<TurnEntry, { type: "tool-call" }>;

export function reasoningPart({ id, content, additionalParams }: Reasoning): ClientPart {
  return { type: "reasoning", id, content, additionalParams };
}

/** The client's call with nothing of the client's wire but its tool's name and form, and with the issuer's data. */
export function issuedCall(call: ClientCall, entry?: CallEntry): ClientCall {
  const form = pick(call.additionalParams ?? {}, "custom", "namespace");
  const hidden = entry?.additionalParams;
  return {
    type: "tool-call",
    id: entry?.id ?? call.id,
    provider: entry ? entry.provider : call.provider && { callId: call.provider.callId },
    function: call.function,
    signature: entry?.signature,
    additionalParams: (form || hidden) && { ...hidden, ...form },
  };
}

/** Cuts the client's text to the given lengths. Text that was edited stays as the client parted it, or in one piece. */
function cutTexts(texts: Text[], lengths: number[]): Text[] {
  if (lengths.length <= 1) return texts.length > 0 ? [join(texts)] : [];
  const whole = plain(join(texts));
  let end = 0;
  const pieces = lengths.map((length) => {
    end += length;
    return whole.slice(end - length, end);
  });
  if (end === whole.length && pieces.every((piece) => piece.isWellFormed())) return pieces;
  return texts.length === lengths.length ? texts : [whole];
}

/** Pairs by id. Some clients send no ids or respell them, so what is left pairs in order if the numbers agree. */
function pairCalls(entries: CallEntry[], calls: ClientCall[]): Map<TurnEntry, ClientCall> {
  const unpaired = new Set(calls);
  const byId = new Map<string | undefined, ClientCall>();
  for (const call of calls) byId.set(call.provider?.callId, call);
  const pairs = new Map<TurnEntry, ClientCall>();
  for (const entry of entries) {
    const call = byId.get(entry.clientId ?? entry.id);
    if (call && unpaired.delete(call)) pairs.set(entry, call);
  }
  const left = entries.filter((entry) => !pairs.has(entry));
  if (left.length === unpaired.size) {
    for (const [at, call] of [...unpaired].entries()) pairs.set(left[at] as CallEntry, call);
  }
  return pairs;
}

/** `carried` has the reasoning that `carried` entries name. `renamed` gains each call's old and new id. */
export function applyLayout(
  entries: TurnEntry[],
  visible: ClientPart[],
  carried: ReadonlyMap<string, Reasoning>,
  renamed: Map<string, string>,
): ClientPart[] {
  const calls = visible.filter((part) => part.type === "tool-call");
  const pairs = pairCalls(
    entries.filter((entry) => entry.type === "tool-call"),
    calls,
  );
  const texts = cutTexts(
    visible.flatMap((part) => (part.type === "text" && part.text !== "" ? [part.text] : [])),
    entries.flatMap((entry) => (entry.type === "text" && entry.length > 0 ? entry.length : [])),
  ).reverse();
  const parts = entries.flatMap((entry): ClientPart | [] => {
    switch (entry.type) {
      case "reasoning":
        return reasoningPart(entry);
      case "carried":
        return reasoningPart(carried.get(entry.checksum) as Reasoning);
      case "text": {
        const text = entry.length > 0 ? texts.pop() : "";
        return text === undefined ? [] : { type: "text", text, additionalParams: entry.additionalParams };
      }
      case "tool-call": {
        const call = pairs.get(entry);
        if (call) renamed.set(call.id, entry.id);
        return call ? issuedCall(call, entry) : [];
      }
      default:
        return entry satisfies never;
    }
  });
  // What the client added: text goes before the first call, and calls go last.
  const firstCall = parts.findIndex((part) => part.type === "tool-call");
  for (const text of texts) parts.splice(firstCall < 0 ? parts.length : firstCall, 0, { type: "text", text });
  const paired = new Set(pairs.values());
  for (const call of calls) if (!paired.has(call)) parts.push(issuedCall(call));
  return parts;
}
