// Which of the model's own parts can go back to it.
import { object } from "../../codec/fields.js";
import { isCall, type Origin, type Part, readableText } from "../../codec/request/neutral.js";
import { bindingOf } from "../../hosts/model-name.js";
import { isSigned } from "../../model/content.js";
import type { Field } from "../../util/json.js";
import { mapped } from "../../util/lists.js";
import { carry } from "../../util/text.js";
import type { Context } from "./context.js";
import { isBlankText, isUnwanted } from "./input.js";
import { reportDropped, withoutParams } from "./issuer.js";

type Parts = readonly Part[];

/** These point into the blocks of a tool that the server ran. */
const SERVER_PARAMS = ["citations", "caller"];

/** Takes out the parts that `test` picks. `why` finishes a sentence. */
export function drop(parts: Parts, why: string, context: Context, test: (part: Part, index: number) => boolean): Parts {
  return mapped(parts, (part, index) => (test(part, index) ? reportDropped(part, why, context) : part));
}

function isItem(part: Part, kind: string): boolean {
  return part.type === "item" && part.kind === kind;
}

/** Drops what came before the server fell back to another model, and the calls that it ran but never answered. */
function withWholeServerCalls(given: Parts, origin: Origin, context: Context): Parts {
  const { serverCalls } = context.profile;
  if (!serverCalls) return given;
  const fallback = given.findLastIndex((part) => isItem(part, "fallback"));
  const referred = new Set<Field>();
  for (const part of given) {
    if (part.type === "item" && !serverCalls.kind.test(part.kind))
      referred.add(object(part.value)[serverCalls.reference]);
    else if ("params" in part) referred.add(object(part.params?.caller).tool_id);
  }
  // In a complete turn, a server's call without a result may be paused, or wait for a call of the client's.
  const end = origin.isComplete && serverCalls.mayPause ? fallback : given.length;
  return mapped(given, (part, index) => {
    if (index < fallback && (part.type === "reasoning" || isItem(part, "connector_text"))) {
      return reportDropped(part, "came before a fallback", context);
    }
    const id =
      index < end && part.type === "item" && serverCalls.kind.test(part.kind) && object(part.value)[serverCalls.id];
    return id && !referred.has(id) ? reportDropped(part, "was cut off from its result", context) : part;
  });
}

export function fitItems(given: Parts, origin: Origin, context: Context): Parts {
  if (!given.some(({ type }) => type === "item")) return given;
  const { items, hostedTools, hostedItems } = context.profile;
  const parts = mapped(given, (part) => {
    if (part.type !== "item") return part;
    if (!items) return reportDropped(part, "has no place in the target's messages", context);
    if (part.value === undefined)
      return reportDropped(part, "was not kept: it was decoded with keepUnknown: false", context);
    const isRefused = origin.provider === undefined && !hostedTools && hostedItems?.test(part.kind);
    return isRefused ? reportDropped(part, "goes only to a host that has such tools", context) : part;
  });
  const pointsIntoLost = (name: string): boolean => parts !== given && SERVER_PARAMS.includes(name);
  return mapped(withWholeServerCalls(parts, origin, context), (part) => withoutParams(part, pointsIntoLost, context));
}

export function fitParams(parts: Parts, context: Context): Parts {
  const { params } = context.profile;
  return params === "all"
    ? parts
    : mapped(parts, (part) => withoutParams(part, (name) => !params.includes(name), context));
}

export function withCheckedReasoning(given: Parts, origin: Origin, context: Context): Parts {
  const { profile, model = "" } = context;
  const binding = profile.reasoningBinding;
  let parts = given;
  if (binding !== "nothing" && origin.model && bindingOf(origin.model, binding) !== bindingOf(model, binding)) {
    parts = drop(parts, `is bound to ${origin.model.slice(0, 100)}`, context, ({ type }) => type === "reasoning");
  }
  // In a cut turn, unsigned reasoning may have had its signature still to come.
  if (!profile.requiresSignedReasoning && (origin.isComplete || !profile.signsReasoning)) return parts;
  return drop(parts, "has no signature", context, (part) => part.type === "reasoning" && !isSigned(part));
}

function saysSomething(part: Part): boolean {
  return part.type === "text" ? part.text !== "" : part.type !== "reasoning";
}

/** Drops blank text, and reasoning that no output follows. With calls in a turn, all of its reasoning is required. */
export function withoutLooseEnds(given: Parts, origin: Origin, context: Context): Parts {
  const { profile, keepsSources } = context;
  const areAllBlank = given.every(isBlankText);
  const parts = mapped(given, (part) => {
    if (!isBlankText(part)) return part;
    if (!keepsSources && part.text === "" && !part.params) return undefined;
    return (keepsSources ? isUnwanted(part, areAllBlank, context) : !profile.blankText)
      ? reportDropped(part, "is blank", context)
      : part;
  });
  if (parts.some(isCall) || origin.isPaused) return parts;
  const mustSpeak = !profile.emptyTurns && (!keepsSources || profile.turnForm === "message");
  if (profile.trailingReasoning && (!mustSpeak || parts.some(saysSomething))) return parts;
  const last = parts.findLastIndex(saysSomething);
  return drop(parts, "leads to nothing", context, (_, index) => index > last);
}

function isPlan(part: Part): boolean {
  return part.type === "reasoning" && part.params?.toolPlan === true;
}

/** For a wire on which a turn has either text or calls, and a plan only beside calls. */
export function withTextOrCalls(parts: Parts, context: Context): Parts {
  if (context.profile.textBesideCalls) return parts;
  if (!parts.some(isCall)) return drop(parts, "leads to nothing", context, isPlan);
  const texts = parts.flatMap((part) =>
    part.type === "text" ? carry(withoutParams(part, () => true, context).text) : [],
  );
  const others = parts.filter(({ type }) => type !== "text");
  const text = texts.join("");
  if (!text) return others;
  const thinks = others.some((part) => part.type === "reasoning" && !isPlan(part) && readableText(part));
  context.report(
    "rewritten",
    "text",
    `The target takes no text beside calls, so it went into ${thinks ? "thinking" : "tool_plan"}`,
  );
  return [
    ...others,
    { type: "reasoning", content: [{ type: "text", text }], params: thinks ? undefined : { toolPlan: true } },
  ];
}

/** A client may have sent more of a turn after its calls, in messages that would part them from their results. */
export function withCallsLast(parts: Parts, context: Context): Parts {
  const { profile, keepsSources } = context;
  const first = profile.callsEndTurn || (keepsSources && profile.turnForm === "message") ? parts.findIndex(isCall) : -1;
  if (first < 0) return parts;
  const home = parts[first]?.container;
  const isStray = (part: Part, index: number): boolean =>
    index > first && (profile.callsEndTurn ? part.type === "text" : part.container !== home);
  if (!parts.some(isStray)) return parts;
  context.report(
    "rewritten",
    "turn",
    "The host takes nothing between calls and their results, so what stood there moves up",
  );
  if (!profile.callsEndTurn)
    return parts.map((part, index) => (isStray(part, index) ? { ...part, container: home } : part));
  return [
    ...parts.slice(0, first),
    ...parts.filter(isStray),
    ...parts.filter((part, index) => index >= first && !isStray(part, index)),
  ];
}
