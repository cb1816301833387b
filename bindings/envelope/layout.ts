// Puts a turn together again from its layout and what the client has of it. The client's text and calls outrank it.
import { object } from "../codec/fields.js";
import { type CallPart, isCall, type Part, textPart } from "../codec/request/neutral.js";
import type { Reasoning } from "../model/content.js";
import { paramsOf, reasoningPart } from "../request/stored/from-stored.js";
import { without } from "../util/json.js";
import { join, type Ranges, type Text } from "../util/text.js";
import type { TurnEntry, TurnLayout } from "./format.js";

type CallEntry = Extract<TurnEntry, { type: "tool-call" }>;

/** The client's call with nothing of the client's wire but its tool's name and form, and with the issuer's data. */
export function issuedCall(call: CallPart, entry?: CallEntry): CallPart {
  return {
    ...call,
    id: entry ? entry.provider?.callId : call.id,
    localId: entry?.id,
    itemId: entry?.provider?.itemId,
    signature: entry?.signature,
    params: entry?.additionalParams && paramsOf(without(object(entry.additionalParams), "custom", "namespace")),
    cache: undefined,
    source: undefined,
    container: undefined,
  };
}

/** Cuts the client's text to the given lengths. Text that was edited stays as the client parted it, or in one piece. */
function cutTexts(texts: Text[], lengths: number[], ranges: Ranges): Text[] {
  if (lengths.length <= 1) return texts.length > 0 ? [join(texts)] : [];
  const whole = ranges.plain(join(texts));
  let end = 0;
  const pieces = lengths.map((length) => {
    end += length;
    return whole.slice(end - length, end);
  });
  if (end === whole.length && pieces.every((piece) => piece.isWellFormed())) return pieces;
  return texts.length === lengths.length ? texts : [whole];
}

/** Pairs by id. Some clients send no ids or respell them, so what is left pairs in order if the numbers agree. */
function pairCalls(entries: CallEntry[], calls: CallPart[]): Map<TurnEntry, CallPart> {
  const unpaired = new Set(calls);
  const byId = new Map<string | undefined, CallPart>();
  for (const call of calls) byId.set(call.id, call);
  const pairs = new Map<TurnEntry, CallPart>();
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

/** An envelope has only the kind and place of an unmodelled item. The rules need those to know what is missing. */
function withItems(parts: Part[], items: TurnLayout["unknown"] = []): Part[] {
  const placed = items.map(({ position, kind }) => ({
    position,
    part: { type: "item", kind, value: undefined } as Part,
  }));
  if (placed.length === 0) return parts;
  for (const [position, part] of parts.entries()) placed.push({ position, part });
  return placed.sort((a, b) => a.position - b.position).map(({ part }) => part);
}

/** There are several layouts only if the client joined answers. `carried` has the reasoning that their entries name. */
export function applyLayouts(
  layouts: TurnLayout[],
  visible: readonly Part[],
  carried: ReadonlyMap<string, Reasoning>,
  ranges: Ranges,
): Part[] {
  const entries = layouts.flatMap((layout) => layout.parts);
  const calls = visible.filter(isCall);
  const pairs = pairCalls(
    entries.filter((entry) => entry.type === "tool-call"),
    calls,
  );
  const texts = cutTexts(
    visible.flatMap((part) => (part.type === "text" && part.text !== "" ? [part.text] : [])),
    entries.flatMap((entry) => (entry.type === "text" && entry.length > 0 ? entry.length : [])),
    ranges,
  ).reverse();
  const parts = entries.flatMap((entry): Part | [] => {
    switch (entry.type) {
      case "reasoning":
        return reasoningPart(entry);
      case "carried":
        return reasoningPart(carried.get(entry.checksum) as Reasoning);
      case "text": {
        const text = entry.length > 0 ? texts.pop() : "";
        return text === undefined ? [] : { ...textPart(text), params: paramsOf(entry.additionalParams) };
      }
      case "tool-call": {
        const call = pairs.get(entry);
        return call ? issuedCall(call, entry) : [];
      }
      default:
        return entry satisfies never;
    }
  });
  // What the client added: text goes before the first call, and calls go last.
  const firstCall = parts.findIndex(isCall);
  const after = firstCall < 0 ? [] : parts.splice(firstCall);
  const paired = new Set(pairs.values());
  const added = calls.filter((call) => !paired.has(call)).map((call) => issuedCall(call));
  return withItems(
    parts.concat(
      texts.reverse().map((text) => textPart(text)),
      after,
      added,
    ),
    layouts.at(-1)?.unknown,
  );
}
