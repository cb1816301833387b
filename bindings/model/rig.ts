// The JSON form of the Rust library rig. Its events carry no tag, so reading tries each form in a fixed order.
// `additional_params` on reasoning, `arguments_json`, `starts` and two members of usage go beyond rig. They are written only
// when leaving them out would lose something, and rig ignores members that it does not know.

import { compact, type Field, isObject, type JsonObject, type JsonValue } from "../util/json.js";
import type { Reasoning, ReasoningContent } from "./content.js";
import type { FinishReason, StreamFinal } from "./final.js";
import type { StreamedAssistantContent } from "./items.js";
import { ProviderCallId } from "./provider-call-id.js";
import { MISMATCH, members, mismatch, optional, optionalId, text, variant } from "./rig-fields.js";
import { readUsage, writeUsage } from "./rig-usage.js";
import type { ToolCall } from "./tool-call.js";
import { UnknownPayload } from "./unknown-payload.js";

const NAMED_REASONS: FinishReason[] = ["stop", "length", "tool-calls", "content-filter"];

function record(members: Record<string, Field>): JsonObject {
  return compact(members) as JsonObject;
}

function unlessEmpty(params: JsonObject | undefined): JsonObject | undefined {
  return params && Object.keys(params).length > 0 ? params : undefined;
}

/** On a call, rig's `additional_params` may be any JSON. One that is not an object is kept as `{ rigValue }`. */
function readCallParams(field: Field): JsonObject {
  return isObject(field) ? field : { rigValue: field ?? null };
}

function writeCallParams(params: JsonObject): JsonValue {
  const { rigValue = null } = params;
  return rigValue !== null && !isObject(rigValue) && Object.keys(params).length === 1 ? rigValue : params;
}

/** A Rust string cannot hold a lone surrogate, so serde refuses the whole text for one `"\ud83d"`. */
function wellFormed(value: JsonValue): JsonValue {
  if (typeof value === "string") return value.toWellFormed();
  if (Array.isArray(value)) return value.map(wellFormed);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key.toWellFormed(), wellFormed(member)]));
}

function writeCall({ id, provider, function: called, signature, additionalParams }: ToolCall): JsonObject {
  const mayBeRounded = /\d{16}/.test(called.argumentsJson) && called.argumentsJson !== JSON.stringify(called.arguments);
  return record({
    id,
    provider: provider && ProviderCallId.serialize(provider),
    function: record({
      name: called.name,
      arguments: called.arguments,
      arguments_json: mayBeRounded ? called.argumentsJson : undefined,
    }),
    signature: signature ?? null,
    additional_params: additionalParams ? writeCallParams(additionalParams) : null,
  });
}

function writePiece(piece: ReasoningContent): JsonObject {
  const { type } = piece;
  if (type === "text") return { type, content: record({ text: piece.text, signature: piece.signature }) };
  if (type === "redacted") return { type, content: { data: piece.data } };
  return { type, content: type === "summary" ? piece.text : piece.data };
}

function writeFinal(final: StreamFinal): JsonObject {
  const { finishReason: reason, usage } = final;
  return record({
    kind: "final",
    provider: final.provider,
    usage: writeUsage(usage),
    finish_reason: reason === "other" ? { other: final.nativeFinishReason ?? "" } : (reason?.replace("-", "_") ?? null),
    message_id: final.messageId || null,
    response_id: final.responseId || null,
    provider_request_id: final.providerRequestId || undefined,
    model: final.model || null,
    raw: final.raw,
  });
}

export function serialize(item: StreamedAssistantContent): JsonValue {
  return wellFormed(writeItem(item));
}

function writeItem(item: StreamedAssistantContent): JsonValue {
  switch (item.type) {
    case "text":
      return record({ text: item.text, additional_params: unlessEmpty(item.additionalParams), starts: item.starts });
    case "tool-call":
      return { tool_call: writeCall(item.toolCall), internal_call_id: item.internalCallId };
    case "tool-call-delta": {
      const content: JsonObject =
        item.content.type === "name" ? { Name: item.content.name } : { Delta: item.content.delta };
      return { internal_call_id: item.internalCallId, content };
    }
    case "reasoning": {
      const { id = null, content, additionalParams } = item.reasoning;
      return {
        reasoning: record({ id, content: content.map(writePiece), additional_params: additionalParams }),
        id: item.id,
      };
    }
    case "reasoning-delta":
      return record({ id: item.id, provider_id: item.providerId, reasoning: item.reasoning });
    case "final":
      return writeFinal(item.final);
    case "unknown":
      return item.payload.value;
    default:
      item satisfies never;
      throw new TypeError(`An item of type ${JSON.stringify((item as { type: unknown }).type)} has no serialized form`);
  }
}

function readProvider(field: Field): ProviderCallId {
  const { call_id, item_id } = members(field);
  return ProviderCallId.withItemId({ callId: text(call_id) || mismatch() }, optional(item_id, text));
}

function readCall(call: JsonObject): ToolCall {
  const { name, arguments: value = mismatch(), arguments_json } = members(call.function);
  return compact({
    id: text(call.id) || mismatch(),
    provider: optional(call.provider, readProvider),
    function: {
      name: text(name),
      arguments: value,
      argumentsJson: typeof arguments_json === "string" ? arguments_json : JSON.stringify(value),
    },
    signature: optional(call.signature, text),
    additionalParams: optional(call.additional_params, readCallParams),
  });
}

function readPiece(field: Field): ReasoningContent {
  const { type, content } = members(field);
  if (type === "summary") return { type, text: text(content) };
  if (type === "encrypted") return { type, data: text(content) };
  const inner = members(content);
  if (type === "redacted") return { type, data: text(inner.data) };
  return type === "text"
    ? compact({ type, text: text(inner.text), signature: optional(inner.signature, text) })
    : mismatch();
}

function readReasoning({ id, content, additional_params }: JsonObject): Reasoning {
  return compact({
    id: optionalId(id),
    content: Array.isArray(content) ? content.map(readPiece) : mismatch(),
    additionalParams: isObject(additional_params) ? additional_params : undefined,
  });
}

function readFinal(final: JsonObject): StreamFinal {
  const reason = final.finish_reason;
  const named = (name: Field): FinishReason =>
    NAMED_REASONS.find((ours) => ours.replace("-", "_") === name) ?? mismatch();
  return compact({
    provider: text(final.provider),
    usage: readUsage(final.usage),
    finishReason: isObject(reason) ? "other" : optional(reason, named),
    nativeFinishReason: (isObject(reason) && text(variant(reason).other)) || undefined,
    model: optionalId(final.model),
    messageId: optionalId(final.message_id),
    responseId: optionalId(final.response_id),
    providerRequestId: optionalId(final.provider_request_id),
    raw: final.raw ?? undefined,
  });
}

const FORMS: ((event: JsonObject) => StreamedAssistantContent)[] = [
  (event) =>
    compact({
      type: "text",
      text: text(event.text),
      additionalParams: unlessEmpty(optional(event.additional_params, members)),
      starts: event.starts === true || undefined,
    }),
  (event) => ({
    type: "tool-call",
    toolCall: readCall(members(event.tool_call)),
    internalCallId: text(event.internal_call_id),
  }),
  (event) => {
    const { Name, Delta } = variant(event.content);
    const content =
      Name === undefined ? { type: "delta" as const, delta: text(Delta) } : { type: "name" as const, name: text(Name) };
    return { type: "tool-call-delta", internalCallId: text(event.internal_call_id), content };
  },
  (event) => ({ type: "reasoning", id: text(event.id), reasoning: readReasoning(members(event.reasoning)) }),
  (event) =>
    compact({
      type: "reasoning-delta",
      id: text(event.id),
      providerId: optionalId(event.provider_id),
      reasoning: text(event.reasoning),
    }),
  (event) => (event.kind === "final" ? { type: "final", final: readFinal(event) } : mismatch()),
];

export function deserialize(value: unknown): StreamedAssistantContent {
  for (const read of isObject(value) ? FORMS : []) {
    try {
      return read(value as JsonObject);
    } catch (thrown) {
      if (thrown !== MISMATCH) throw thrown;
    }
  }
  return { type: "unknown", payload: new UnknownPayload(value as JsonValue) };
}
