import { readableText } from "../model/content.js";
import type { StreamItem } from "../model/items.js";
import type { StreamError } from "../model/stream-error.js";
import { nameOfUnknown } from "../model/unknown-name.js";
import type { UnknownPayload } from "../model/unknown-payload.js";
import { compact, isObject, type JsonValue } from "../util/json.js";
import { withFragment, withName } from "./live-call.js";
import { positionOf, unusedKey, withPart } from "./parts.js";
import type { CallPart, View, ViewItem, ViewPart } from "./view.js";

type Item<Type> = Extract<StreamItem, { type: Type }>;
type Part<Type> = Extract<ViewPart, { type: Type }>;

function put(view: View, part: ViewPart): View {
  return { ...view, parts: withPart(view.parts, part) };
}

function addText(view: View, { text, additionalParams, starts }: Item<"text">): View {
  if (text === "") return view;
  const refusal = additionalParams?.refusal === true || undefined;
  const last = view.parts.at(-1);
  if (last?.type === "text" && last.state === "streaming" && last.refusal === refusal && !starts) {
    return put(view, { ...last, text: last.text + text });
  }
  return put(view, compact({ key: unusedKey(view.parts, "text"), state: "streaming", type: "text", text, refusal }));
}

function reasoningOf({ parts }: View, id: string): Part<"reasoning"> {
  const key = `reasoning-${id}`;
  const found = parts[positionOf(parts, key)] as Part<"reasoning"> | undefined;
  return found ?? { key, state: "streaming", type: "reasoning", text: "" };
}

function replaceReasoning(view: View, { id, reasoning }: Item<"reasoning">): View {
  const part = reasoningOf(view, id);
  const isRetracted = reasoning.content.length === 0 && reasoning.id === undefined;
  if (isRetracted) return { ...view, parts: view.parts.filter((other) => other !== part) };
  const text = readableText(reasoning);
  // A late signature repeats the whole part.
  return part.state === "done" && part.text === text ? view : put(view, { ...part, state: "done", text });
}

function callOf({ parts }: View, internalCallId: string): CallPart {
  const key = `call-${internalCallId}`;
  const found = parts[positionOf(parts, key)] as CallPart | undefined;
  return found ?? { key, state: "streaming", type: "tool-call", argumentsText: "" };
}

function deliveredCall({ key }: CallPart, { toolCall }: Item<"tool-call">): CallPart {
  const { name, arguments: value, argumentsJson } = toolCall.function;
  const argumentsText = typeof value === "string" ? value : argumentsJson;
  return { key, state: "done", type: "tool-call", name, arguments: value, argumentsText, toolCall };
}

function failedCall(part: CallPart, name = part.name, argumentsText = part.argumentsText): CallPart {
  return compact({ key: part.key, state: "failed", type: "tool-call", name, argumentsText });
}

/** `structuredClone` and `postMessage` leave `{ value }` of a payload, and JSON leaves the bare value. */
function addUnknown(view: View, payload: UnknownPayload | JsonValue): View {
  const isWrapped = isObject(payload) && Object.keys(payload).join() === "value";
  const value = (isWrapped ? payload.value : payload) as JsonValue;
  const name = nameOfUnknown(value);
  if (name === undefined) return view;
  return put(view, { key: unusedKey(view.parts, "unknown"), state: "done", type: "unknown", name, value });
}

function endShort(view: View, status: View["status"]): View {
  const parts = view.parts.map((part): ViewPart => {
    if (part.state !== "streaming") return part;
    return part.type === "tool-call" ? failedCall(part) : { ...part, state: "failed" };
  });
  return { ...view, status, parts };
}

function addError(before: View, error: StreamError): View {
  const view = { ...before, errors: [...before.errors, error] };
  if (error.fatal) return endShort(view, error.code === "truncated" ? "truncated" : "failed");
  if (error.code === "malformed-frame") return view;
  return put(view, failedCall(callOf(view, error.internalCallId), error.name, error.argumentsJson));
}

function complete(view: View, { final }: Item<"final">): View {
  const parts = view.parts.flatMap((part): ViewPart | [] => {
    if (part.state !== "streaming") return part;
    // A call that was neither delivered nor reported only repeated an earlier one.
    return part.type === "tool-call" ? [] : { ...part, state: "done" };
  });
  return { ...view, status: "complete", parts, usage: final.usage };
}

/**
 * The view after one more item. It is pure, and costs one copy of `parts`. Parts that did not change keep their
 * identity, and a view that has ended stays as it is.
 */
export function reduceItem(view: View, item: ViewItem): View {
  if (view.status !== "streaming") return view;
  switch (item.type) {
    case "text":
      return addText(view, item);
    case "reasoning-delta": {
      const part = reasoningOf(view, item.id);
      return put(view, { ...part, text: part.text + item.reasoning });
    }
    case "reasoning":
      return replaceReasoning(view, item);
    case "tool-call-delta": {
      const { content } = item;
      const part = callOf(view, item.internalCallId);
      return put(view, content.type === "name" ? withName(part, content.name) : withFragment(part, content.delta));
    }
    case "tool-call":
      return put(view, deliveredCall(callOf(view, item.internalCallId), item));
    case "unknown":
      return addUnknown(view, item.payload);
    case "error":
      return addError(view, item.error);
    case "final":
      return complete(view, item);
    default:
      // A server may send the page items of its own.
      item satisfies never;
      return view;
  }
}

/** The view of a stream that the user stopped. A cancelled stream sends no last item, so the page must say so itself. */
export function cancelView(view: View): View {
  return view.status === "streaming" ? endShort(view, "cancelled") : view;
}
