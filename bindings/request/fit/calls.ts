import { quoted } from "../../codec/request/change-list.js";
import { type CallPart, isCall, type Origin, type Part, textPart } from "../../codec/request/neutral.js";
import { asRead } from "../../codec/request/source.js";
import { ANY_TEXT } from "../../hosts/profile.js";
import { profileOf } from "../../hosts/resolve.js";
import { LONG_NUMBER, quoteInexactNumbers } from "../../util/json-numbers.js";
import { mapped } from "../../util/lists.js";
import { carry } from "../../util/text.js";
import { type CallIds, NINE_ALPHANUMERICS } from "./call-ids.js";
import type { Context } from "./context.js";
import { SKIP_SIGNATURE } from "./issuer.js";
import { type ToolNames, WRAPPED_TEXT } from "./tool-names.js";

/** What the calls of one request share. */
export interface CallScope {
  readonly ids: CallIds;
  /** Absent under `replay`, which knows no tools. */
  readonly names: ToolNames | undefined;
  /** Whether the call's result loads tools. Claude takes such a call for a tool search, whose id may recur. */
  loadsTools(call: CallPart): boolean;
}

/** A host's own ids fit it, whatever they are. */
function idRule(origin: Origin, toIssuer: boolean, { profile, fitting }: Context): RegExp | "issued" {
  const { callId, foreignCallId } = profile;
  if (callId === "issued") return callId;
  const isOwn = toIssuer && !origin.isFromClient && foreignCallId !== null;
  if (!profile.nineCharacterIds) return isOwn ? ANY_TEXT : (!toIssuer && foreignCallId) || callId;
  return isOwn && profileOf(fitting.wire, origin.provider, origin.model).nineCharacterIds
    ? ANY_TEXT
    : NINE_ALPHANUMERICS;
}

function fitId(
  call: CallPart,
  rule: RegExp | "issued",
  toIssuer: boolean,
  ids: CallIds,
  context: Context,
): string | undefined {
  const { id: issued } = call;
  if (rule === "issued") {
    return toIssuer || !issued
      ? issued
      : context.report("dropped", "id", `The id ${quoted(issued)} goes only to its issuer`);
  }
  const id = ids.claim(issued ?? call.localId ?? `call_${call.key + 1}`, rule);
  if (issued === undefined) context.report("filled", "id", `The call to ${quoted(call.name)} has the id ${quoted(id)}`);
  else if (id !== issued)
    context.report("rewritten", "id", `The id ${quoted(issued)} is unfit or taken, and became ${id}`);
  return id;
}

function fitName(call: CallPart, origin: Origin, { names }: CallScope, context: Context): CallPart {
  const { profile, fitting } = context;
  const keepsNamespace = profile.namespaces || (!names && origin.wire === fitting.wire);
  const namespace = keepsNamespace ? call.namespace : undefined;
  let name = names ? names.nameOf(call.name, call.namespace) : call.name;
  if (!names && namespace !== call.namespace)
    context.report("dropped", "metadata", "The namespace of a tool-call part is not sent");
  // A wire that checks calls against the declared tools checks their names too.
  if (!names && profile.callsNeedTools) name = name.slice(0, profile.maxToolName).replace(/[^\w-]/g, "_");
  if (name === call.name && namespace === call.namespace) return call;
  if (name !== call.name ? !names?.isDeclared(name) : context.keepsSources) {
    context.report("rewritten", "call", `A call to ${quoted(call.name)} goes under the name ${quoted(name)}`);
  }
  return { ...call, name, namespace };
}

function labelOf({ localId, id, name }: CallPart): string {
  return quoted(localId ?? id ?? name);
}

/** A stored call is parsed from its text, which still has the model's order of keys, and all its digits. */
function withParsedArguments(call: CallPart, context: Context): CallPart {
  const json = carry(call.json);
  const exact = LONG_NUMBER.test(json) ? quoteInexactNumbers(json, "") : json;
  if (exact !== json)
    context.report(
      "rewritten",
      "call",
      `A number in the call ${labelOf(call)} goes as a string, which keeps its digits`,
    );
  return { ...call, value: JSON.parse(exact) };
}

function fitForm(call: CallPart, toIssuer: boolean, { names }: CallScope, context: Context): CallPart {
  const { profile } = context;
  if (call.form === "legacy") return context.keepsSources && names?.areLegacy ? call : { ...call, form: "function" };
  if (call.form === "function")
    return call.value === undefined && profile.objectArguments ? withParsedArguments(call, context) : call;
  if (profile.customTools || (toIssuer && !names)) return call;
  context.report(
    "rewritten",
    "call",
    `The free text of the call ${labelOf(call)} goes as the argument ${WRAPPED_TEXT}`,
  );
  return {
    ...call,
    form: "function",
    value: { [WRAPPED_TEXT]: carry(call.value ?? "") },
    json: `{"${WRAPPED_TEXT}":${carry(call.json)}}`,
  };
}

/** The id of a Responses item tells its type. */
function withFittingItemId(call: CallPart, context: Context): CallPart {
  const prefix = call.form === "custom" ? "ctc" : "fc";
  const { itemId } = call;
  const isClientsOwn = context.keepsSources && call.source !== undefined && asRead(call).form === call.form;
  if (!itemId || itemId.startsWith(prefix) || isClientsOwn) return call;
  context.report("dropped", "id", `The item id ${quoted(itemId)} does not start with "${prefix}"`);
  return { ...call, itemId: undefined };
}

export function fitCalls(
  parts: readonly Part[],
  origin: Origin,
  toIssuer: boolean,
  scope: CallScope,
  context: Context,
): readonly Part[] {
  const rule = idRule(origin, toIssuer, context);
  if (!context.profile.uniqueCallIds) scope.ids.endTurn();
  return mapped(parts, (part) => {
    if (part.type !== "call") return part;
    const call = withFittingItemId(fitForm(fitName(part, origin, scope, context), toIssuer, scope, context), context);
    const mayRecur = context.keepsSources && rule !== "issued" && scope.loadsTools(call) && rule.test(call.id ?? "");
    const id = call.form === "legacy" || mayRecur ? call.id : fitId(call, rule, toIssuer, scope.ids, context);
    return id === call.id ? call : { ...call, id };
  });
}

/** Gemini checks the signature of a turn's first call. `isChecked` is false where it is known not to look. */
export function withCallSignature(
  parts: readonly Part[],
  toIssuer: boolean,
  isChecked: boolean,
  context: Context,
): readonly Part[] {
  const { requiresCallSignature, signsForeignCalls } = context.profile;
  const isNeeded = toIssuer ? requiresCallSignature && isChecked : requiresCallSignature || signsForeignCalls;
  const first = isNeeded ? parts.find(isCall) : undefined;
  if (!first || first.signature || first.params?.extra_content) return parts;
  context.report("filled", "signature", "The first call has Gemini's placeholder");
  return parts.with(parts.indexOf(first), { ...first, signature: SKIP_SIGNATURE });
}

/** For a wire that takes calls and results only beside declared tools. */
export function callAsText(part: Part, context: Context): Part {
  if (part.type !== "call") return part;
  context.report(
    "rewritten",
    "call",
    `No tool is declared, so the call to ${quoted(part.name)} and its result go as text`,
  );
  return textPart(`[Called ${part.name} with ${carry(part.json)}]`, part.cache);
}
