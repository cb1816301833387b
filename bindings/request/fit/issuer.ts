// Signatures, item ids and unmodelled output go only to whoever issued them.
import { object } from "../../codec/fields.js";
import { quoted } from "../../codec/request/change-list.js";
import {
  type CallPart,
  isCall,
  type Origin,
  type Part,
  type ReasoningPart,
  readableText,
  textPart,
} from "../../codec/request/neutral.js";
import { bindingOf, readModelName } from "../../hosts/model-name.js";
import { profileOf, vendorOf } from "../../hosts/resolve.js";
import { isSigned } from "../../model/content.js";
import { without } from "../../util/json.js";
import { mapped } from "../../util/lists.js";
import { carry, isBlank } from "../../util/text.js";
import type { Context } from "./context.js";

/** Gemini takes this in place of the signature of a call that it did not make. */
export const SKIP_SIGNATURE = "skip_thought_signature_validator";
/** The members of a part's `params` that only its issuer can check. */
const ISSUED_PARAMS = ["signature", "extra_content", "itemId", "annotations", "citations", "caller"];

/**
 * What a target is to a turn: its `issuer`, the same Claude on `another-wire`, which takes its thinking but none of
 * its wire's items, or `foreign`.
 */
export type Relation = "issuer" | "another-wire" | "foreign";

export function relationTo(
  { wire, provider, model }: Partial<Pick<Origin, "wire" | "provider" | "model">>,
  context: Context,
): Relation {
  const { profile, fitting } = context;
  if (!wire || !profile.takesSignatures) return "foreign";
  const isOwnWire = wire === fitting.wire;
  if (isOwnWire && (provider === undefined || fitting.provider === undefined || provider === fitting.provider))
    return "issuer";
  // Where every host has reasoning in members of its own, a turn that has only the wire's label may be anyone's.
  if (provider === wire && profile.reasoningInFields) return "foreign";
  if (!isOwnWire && !(profile.claudeThinking && fitting.mayReason && profileOf(wire, provider, model).claudeThinking))
    return "foreign";
  const own = profileOf(wire, provider, model ?? (isOwnWire ? context.model : undefined));
  if (own.issuer !== profile.issuer && provider !== profile.issuer) return "foreign";
  return isOwnWire ? "issuer" : own.claudeThinking && profile.requiresSignedReasoning ? "another-wire" : "foreign";
}

function signatureOf(part: Part): unknown {
  if (part.type === "item") return object(part.value).thoughtSignature;
  if (part.type === "call") return part.signature;
  return part.type === "text" ? part.params?.signature : undefined;
}

function hasSignature(part: Part): boolean {
  if (part.type === "reasoning") return isSigned(part) || part.id !== undefined;
  const signature = signatureOf(part);
  return signature !== undefined && signature !== SKIP_SIGNATURE;
}

/** A gateway puts every other issuer's signature in an envelope, so a bare one is the wire's vendor's. */
export function relationOf(origin: Origin, parts: readonly Part[], context: Context): Relation {
  const { profile, fitting } = context;
  // A turn that has nothing to withhold keeps all that its client sent.
  if (origin.provider === undefined && origin.wire === fitting.wire && !parts.some(hasSignature)) return "issuer";
  const relation = relationTo(origin, context);
  if (relation === "another-wire") {
    // Thinking is signed in its place among the turn's blocks, and for one model.
    const signer = origin.model ?? fitting.clientModel ?? "";
    const isOtherModel =
      readModelName(signer).family !== undefined &&
      bindingOf(signer, "model") !== bindingOf(context.model ?? signer, "model");
    return isOtherModel || parts.some(({ type }) => type === "item") ? "foreign" : relation;
  }
  const isVendors = relation === "issuer" && origin.provider === undefined && fitting.hasEnvelopes;
  return isVendors && profile.checksSignatures && profile.issuer !== vendorOf(fitting.wire) ? "foreign" : relation;
}

export function reportDropped(part: Part, why: string, context: Context): undefined {
  const what = part.type === "text" || part.type === "reasoning" || part.type === "call" ? part.type : "item";
  return context.report(
    "dropped",
    what,
    `${part.type === "item" ? `The ${quoted(part.kind)} item` : `A ${what} part`} ${why}`,
  );
}

/** The part without those of its `params` that `goes` picks. */
export function withoutParams<Some extends Part>(part: Some, goes: (name: string) => boolean, context: Context): Some {
  const params = "params" in part ? part.params : undefined;
  const names = params && Object.keys(params).filter(goes).sort();
  if (!names?.length) return part;
  const type = part.type === "call" ? "tool-call" : part.type;
  for (const name of names) {
    context.report(
      "dropped",
      name === "signature" ? name : "metadata",
      `The ${quoted(name)} of a ${type} part is not sent`,
    );
  }
  const kept = Object.entries(object(params)).filter(([name]) => !goes(name));
  return { ...part, params: kept.length > 0 ? Object.fromEntries(kept) : undefined };
}

function bareCall(call: CallPart, context: Context): CallPart {
  const { signature, itemId } = call;
  if (!signature && !itemId) return call;
  const id = quoted(call.localId ?? call.id ?? call.name);
  if (signature) context.report("dropped", "signature", `The signature of the call ${id} goes only to its issuer`);
  if (itemId) context.report("dropped", "id", `The item id ${quoted(itemId)} goes only to its issuer`);
  return { ...call, signature: undefined, itemId: undefined };
}

/** A host that needs reasoning to go on with a tool loop gets what the client could read of it. */
function bareReasoning(part: ReasoningPart, isWanted: boolean, context: Context): ReasoningPart | undefined {
  const text = isWanted ? readableText(part) : "";
  if (isBlank(text))
    return part.isCopy && !context.keepsSources ? undefined : reportDropped(part, "goes only to its issuer", context);
  if (!isSigned(part) && !part.id && !part.params) return part;
  context.report("dropped", "signature", "The signature of a reasoning part goes only to its issuer");
  return { type: "reasoning", content: [{ type: "text", text }], container: part.container };
}

function withTextsJoined(parts: readonly Part[]): Part[] {
  const joined: Part[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (part.type !== "text") joined.push(part);
    else if (last?.type === "text") joined[joined.length - 1] = textPart(`${carry(last.text)}${carry(part.text)}`);
    else if (part.text !== "") joined.push(part);
  }
  return joined;
}

function bareItem(part: Extract<Part, { type: "item" }>, origin: Origin, context: Context): Part | undefined {
  const value = object(part.value);
  // A client may have thrown away the turns that a compaction sums up, so it cannot simply be left out.
  if (origin.isFromClient && part.kind === "compaction") {
    if (typeof value.content !== "string")
      return context.fitting.isAtHome ? part : reportDropped(part, "goes only to its issuer", context);
    context.report("rewritten", "item", "The compaction item goes as text");
    return textPart(`${value.content}\n\n`, undefined, part.container);
  }
  const { profile, keepsSources } = context;
  // Where no item refers to another, such as among Gemini's images and code, only the signature is the issuer's.
  if (keepsSources && !profile.pairsItems && !profile.serverCalls) {
    if (!hasSignature(part)) return part;
    context.report("dropped", "signature", `The signature of the ${quoted(part.kind)} item goes only to its issuer`);
    return { ...part, value: { ...value, thoughtSignature: SKIP_SIGNATURE } };
  }
  if (!keepsSources || part.key === undefined) return reportDropped(part, "goes only to its issuer", context);
  // A call that the client ran pairs with its result by `call_id` alone.
  if (value.id !== undefined)
    context.report("dropped", "id", `The id of the ${quoted(part.kind)} item goes only to its issuer`);
  return value.id === undefined ? part : { ...part, value: without(value, "id") };
}

/** What a target that is not the turn's issuer may be sent: its text and its bare calls. */
export function withoutIssued(
  parts: readonly Part[],
  origin: Origin,
  relation: Relation,
  context: Context,
): readonly Part[] {
  const { profile, keepsSources } = context;
  const wantsReasoning = profile.wantsReasoning && origin.isFromClient && parts.some(isCall);
  const goes = (name: string): boolean => !keepsSources || ISSUED_PARAMS.includes(name);
  const bare = mapped(parts, (part) => {
    if (part.type === "item") return bareItem(part, origin, context);
    if (part.type === "reasoning")
      return relation === "another-wire" ? part : bareReasoning(part, wantsReasoning, context);
    const kept = withoutParams(part, goes, context);
    if (kept.type === "call") return bareCall(kept, context);
    return kept !== part && kept.type === "text" && kept.text === "" ? undefined : kept;
  });
  return keepsSources ? bare : withTextsJoined(bare);
}
