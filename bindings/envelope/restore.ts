// Undoes what a gateway wrote into earlier answers: a turn with envelopes becomes its issuer's again.
import { isMadeUpId } from "../codec/answer/made-up-id.js";
import { object } from "../codec/fields.js";
import {
  type Message,
  type NeutralRequest,
  type Origin,
  type Part,
  readableText,
  textPart,
} from "../codec/request/neutral.js";
import type { ParseBudget } from "../codec/request/parse-budget.js";
import { isSigned, type Reasoning } from "../model/content.js";
import type { Context } from "../request/fit/context.js";
import { relationTo } from "../request/fit/issuer.js";
import { reasoningPart } from "../request/stored/from-stored.js";
import { unlessEmpty, without } from "../util/json.js";
import { mapped } from "../util/lists.js";
import { withEnvelopes } from "./detach.js";
import { checksumOf, decodeEnvelope, type EnvelopeContents } from "./format.js";
import { applyLayouts, issuedCall } from "./layout.js";

type Opened = Map<string, EnvelopeContents>;

function foreign(message: Message, parts: readonly Part[]): Message {
  return { ...message, parts, origin: { ...(message.origin as Origin), wire: undefined, provider: "" } };
}

/** Opens all of a turn's envelopes or none, since a provider refuses half of what it signed. A string says why none. */
function openAll(
  envelopes: Set<string>,
  parts: readonly Part[],
  budget: ParseBudget,
  context: Context,
): Opened | string {
  const opened: Opened = new Map();
  for (const envelope of envelopes) {
    const contents = decodeEnvelope(envelope, budget);
    if (typeof contents === "string") return contents;
    if (relationTo(contents, context) === "foreign") return "goes only to its issuer";
    opened.set(envelope, contents);
  }
  const whole = [...opened.values()].filter(({ signature }) => signature === undefined);
  if (whole.length === 0) return opened;
  if (whole.length < opened.size || parts.some(({ type }) => type === "item"))
    return "is in a turn with another provider's items";
  // Each may be named once, or a small request could ask for a huge one.
  const unnamed = new Set([...opened].flatMap(([envelope, { reasoning }]) => (reasoning ? checksumOf(envelope) : [])));
  const isWhole = whole.every(
    ({ turn }) => turn?.parts.every((entry) => entry.type !== "carried" || unnamed.delete(entry.checksum)) ?? true,
  );
  return isWhole ? opened : "names another that the client did not send back";
}

/** The part as the client can see it, or nothing if it only carried an envelope. */
function visible(part: Part, context: Context): Part | undefined {
  const bare = withEnvelopes(part, () => undefined);
  if (bare === part || bare.type === "call") return bare;
  if (bare.type === "item" && bare.kind === "compaction") {
    throw context.error(
      "its compaction can be read only by the provider that made it. Send the whole conversation instead",
    );
  }
  if (bare.type === "reasoning") return context.profile.wantsReasoning && readableText(bare) ? bare : undefined;
  return bare.type === "text" && bare.text === "" ? undefined : bare;
}

function rebuilt(parts: readonly Part[], opened: Opened, context: Context): Part[] {
  const carried = new Map<string, Reasoning>();
  for (const [envelope, { reasoning }] of opened) if (reasoning) carried.set(checksumOf(envelope), reasoning);
  const layouts = [...opened.values()].flatMap(({ turn }) => turn ?? []);
  if (layouts.length > 0)
    return applyLayouts(
      layouts,
      mapped(parts, (part) => visible(part, context)),
      carried,
      context.fitting.ranges,
    );
  // A turn without a layout is as the client has it, with each envelope's reasoning in its place.
  const restored: Part[] = [];
  for (const part of parts) {
    const bare = withEnvelopes(part, (envelope) => {
      const reasoning = carried.get(checksumOf(envelope));
      if (reasoning && carried.delete(checksumOf(envelope))) restored.push(reasoningPart(reasoning));
      return undefined;
    });
    if (bare.type === "call") restored.push(issuedCall(bare));
    else if (bare.type === "text" && bare.text !== "") restored.push(textPart(bare.text));
  }
  return restored;
}

/** A host would look for an item by an id that a gateway made up for its client. */
function withoutMadeUpId(part: Part, context: Context): Part | undefined {
  const id =
    part.type === "call"
      ? part.itemId
      : part.type === "reasoning"
        ? part.id
        : part.type === "text" && part.params?.itemId;
  if (!isMadeUpId(id)) return part;
  if (part.type === "reasoning" && !isSigned(part) && !context.profile.wantsReasoning) {
    return context.report("dropped", "reasoning", "A reasoning part has no signature");
  }
  context.report("dropped", "id", `The item id ${id} was made up by a gateway`);
  if (part.type === "text") return { ...part, params: unlessEmpty(without(object(part.params), "itemId")) };
  return part.type === "call" ? { ...part, itemId: undefined } : ({ ...part, id: undefined } as Part);
}

function restoreTurn(message: Message, budget: ParseBudget, whole: Context): Message {
  const { parts } = message;
  let envelopes: Set<string> | undefined;
  const find = (envelope: string): string => {
    envelopes = (envelopes ?? new Set()).add(envelope);
    return envelope;
  };
  for (const part of parts) withEnvelopes(part, find);
  if (!envelopes && !(whole.keepsSources && whole.profile.pairsItems)) return message;
  const context = whole.at(message.turn);
  if (!envelopes) {
    const own = mapped(parts, (part) => withoutMadeUpId(part, context));
    return own === parts ? message : { ...message, parts: own };
  }
  const opened = openAll(envelopes, parts, budget, context);
  if (typeof opened === "string") {
    context.report("dropped", "signature", `An envelope ${opened}`);
    return foreign(
      message,
      mapped(parts, (part) => visible(part, context)),
    );
  }
  const all = [...opened.values()];
  const { wire, provider, model: answered, alias, signature } = all.at(-1) as EnvelopeContents;
  // The name of a deployment tells nothing of its model, but asking for it again reaches the one that answered.
  const origin = {
    ...(message.origin as Origin),
    wire,
    provider,
    model: alias && alias === context.model ? alias : answered,
  };
  if (signature !== undefined) {
    const unsealed = (part: Part): Part => withEnvelopes(part, (envelope) => opened.get(envelope)?.signature);
    return { ...message, origin, parts: mapped(parts, (part) => withoutMadeUpId(unsealed(part), context)) };
  }
  const layout = all.findLast(({ turn }) => turn)?.turn;
  const restored = rebuilt(parts, opened, context);
  const last = restored.at(-1);
  if (last) last.cache = parts.findLast(({ cache }) => cache)?.cache;
  const isPaused = layout?.nativeFinishReason === "pause_turn";
  return {
    ...message,
    parts: restored,
    origin: { ...origin, isFromClient: false, isPaused, isStored: layout?.store !== false },
  };
}

/** For any target but a turn's issuer, its envelopes are taken out. Their JSON counts against `budget`. */
export function restore(request: NeutralRequest, budget: ParseBudget, context: Context): NeutralRequest {
  const messages = mapped(request.messages, (message) =>
    message.role === "assistant" ? restoreTurn(message, budget, context) : message,
  );
  return messages === request.messages ? request : { ...request, messages };
}
