import type { Reasoning } from "../model/content.js";
import { usageOf } from "../model/final.js";
import type { Report } from "../model/request.js";
import type { ClientTurn } from "../request/translation.js";
import { type ClientPart, type Detached, detach } from "./detach.js";
import { checksumOf, decodeEnvelope, type EnvelopeContents, type TurnLayout } from "./format.js";
import { applyLayout, issuedCall, reasoningPart } from "./layout.js";
import type { Issuer } from "./seal.js";

interface Opened {
  model: string | undefined;
  /** By the checksum of its envelope. */
  carried: Map<string, Reasoning>;
  /** There are several only if the client joined answers that followed one another. */
  layouts: TurnLayout[];
}

/** Opens all of a turn's envelopes or none, since a provider refuses half of what it signed. A string says why none. */
function openAll(detached: Detached[], target: Issuer): Opened | string {
  const opened: Opened = { model: undefined, carried: new Map(), layouts: [] };
  for (const { envelope } of detached) {
    if (envelope === undefined) continue;
    const contents: EnvelopeContents | string = decodeEnvelope(envelope);
    if (typeof contents === "string") return contents;
    if (contents.wire !== target.wire || contents.provider !== target.provider) return "goes only to its issuer";
    // The name of a deployment tells nothing of its model, but asking for it again reaches the one that answered.
    opened.model = contents.alias && contents.alias === target.model ? contents.alias : contents.model;
    if (contents.reasoning) opened.carried.set(checksumOf(envelope), contents.reasoning);
    if (contents.turn) opened.layouts.push(contents.turn);
  }
  // Each may be named once, or a small request could ask for a huge one.
  const unnamed = new Set(opened.carried.keys());
  const entries = opened.layouts.flatMap((layout) => layout.parts);
  const isWhole = entries.every((entry) => entry.type !== "carried" || unnamed.delete(entry.checksum));
  return isWhole ? opened : "names another that the client did not send back";
}

/** A turn without a layout is as the client has it, with each envelope's reasoning in its place. */
function inClientOrder(detached: Detached[], carried: Opened["carried"]): ClientPart[] {
  return detached.flatMap(({ part, envelope }): ClientPart | [] => {
    const reasoning = envelope && carried.get(checksumOf(envelope));
    if (part?.type === "text") return { type: "text", text: part.text };
    if (part?.type === "tool-call") return issuedCall(part);
    return reasoning ? reasoningPart(reasoning) : [];
  });
}

/**
 * Gives a client's turn back as its issuer's, if it has envelopes and `target` is that issuer. For any other target the
 * envelopes are taken out. `callIds` gains the id under which the client knows each call.
 */
export function openTurn(turn: ClientTurn, target: Issuer, callIds: Set<string>, report: Report): ClientTurn {
  const { completion } = turn;
  const detached = completion.choice.map(detach);
  let hasEnvelope = false;
  for (const { part, envelope } of detached) {
    if (part?.type === "tool-call" && part.provider) callIds.add(part.provider.callId);
    hasEnvelope ||= envelope !== undefined;
  }
  if (!hasEnvelope) return turn;

  const visible = detached.flatMap(({ part }) => part ?? []);
  const opened =
    completion.unknown.length > 0 ? "is in a turn with another provider's items" : openAll(detached, target);
  if (typeof opened === "string") {
    report("dropped", "signature", `An envelope ${opened}`);
    return { ...turn, completion: { ...completion, choice: visible } };
  }
  const { model, carried, layouts } = opened;
  const renamed = new Map<string, string>();
  const entries = layouts.flatMap((layout) => layout.parts);
  const choice =
    layouts.length > 0 ? applyLayout(entries, visible, carried, renamed) : inClientOrder(detached, carried);
  const { unknown = [], nativeFinishReason, store } = layouts.at(-1) ?? {};
  const { wire, provider } = target;
  const final = { provider, usage: usageOf({}), nativeFinishReason, raw: { store: store !== false } };
  return {
    ...turn,
    completion: { ...completion, wire, provider, model, choice, unknown, final },
    results: turn.results?.map((result) => ({
      ...result,
      toolCallId: renamed.get(result.toolCallId) ?? result.toolCallId,
    })),
  };
}
