// The JSON form of the Rust library rig. Its events carry no tag, so reading tries each form in a fixed order.
// `additional_params` on text and reasoning, and `arguments_json`, go beyond rig. They are written only when
// leaving them out would lose something, and rig ignores members that it does not know.
import type { Reasoning, ReasoningContent } from "./content.js";
import type { FinishReason, StreamFinal } from "./final.js";
import type { StreamedAssistantContent } from "./items.js";
import { compact, isObject, type JsonObject, type JsonValue } from "./json.js";
import { ProviderCallId } from "./provider-call-id.js";
import type { ToolCall } from "./tool-call.js";
import { UnknownPayload } from "./unknown-payload.js";

type Field = JsonValue | undefined;

const USAGE_NAMES = [
  ["inputTokens", "input_tokens"],
  ["outputTokens", "output_tokens"],
  ["totalTokens", "total_tokens"],
  ["cachedInputTokens", "cached_input_tokens"],
  ["cacheWriteTokens", "cache_creation_input_tokens"],
  ["reasoningTokens", "reasoning_tokens"],
] as const;
const NAMED_REASONS: FinishReason[] = ["stop", "length", "tool-calls", "content-filter"];

function record(members: Record<string, Field>): JsonObject {
  return compact(members) as JsonObject;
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
    additional_params: additionalParams ?? null,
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
    usage: { ...Object.fromEntries(USAGE_NAMES.map(([ours, rigs]) => [rigs, usage[ours]])), tool_use_prompt_tokens: 0 },
    finish_reason: reason === "other" ? { other: final.nativeFinishReason ?? "" } : (reason?.replace("-", "_") ?? null),
    message_id: final.messageId ?? null,
    response_id: final.responseId ?? null,
    provider_request_id: final.providerRequestId,
    model: final.model ?? null,
    raw: final.raw,
  });
}

export function serialize(item: StreamedAssistantContent): JsonValue {
  switch (item.type) {
    case "text":
      return record({ text: item.text, additional_params: item.additionalParams });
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
      throw new TypeError(`An item of type ${JSON.stringify((item as { type: unknown }).type)} has no serialized form`);
  }
}

/** Thrown by the readers below at the first member that does not fit. */
const MISFIT = Symbol();

function misfit(): never {
  throw MISFIT;
}

const text = (field: Field): string => (typeof field === "string" ? field : misfit());
const members = (field: Field): JsonObject => (isObject(field) ? field : misfit());

function optional<T>(field: Field, read: (field: Field) => T): T | undefined {
  return field === undefined || field === null ? undefined : read(field);
}

function readProvider(field: Field): ProviderCallId {
  const { call_id, item_id } = members(field);
  return ProviderCallId.withItemId({ callId: text(call_id) || misfit() }, optional(item_id, text));
}

function readCall(call: JsonObject): ToolCall {
  const { name, arguments: value = misfit(), arguments_json } = members(call.function);
  return compact({
    id: text(call.id),
    provider: optional(call.provider, readProvider),
    function: {
      name: text(name),
      arguments: value,
      argumentsJson: optional(arguments_json, text) ?? JSON.stringify(value),
    },
    signature: optional(call.signature, text),
    additionalParams: optional(call.additional_params, members),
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
    : misfit();
}

function readReasoning({ id, content, additional_params }: JsonObject): Reasoning {
  return compact({
    id: optional(id, text) || undefined,
    content: Array.isArray(content) ? content.map(readPiece) : misfit(),
    additionalParams: optional(additional_params, members),
  });
}

function readFinal(final: JsonObject): StreamFinal {
  const usage = members(final.usage);
  const counters = USAGE_NAMES.map(([ours, rigs]) => [
    ours,
    typeof (usage[rigs] ?? 0) === "number" ? (usage[rigs] ?? 0) : misfit(),
  ]);
  const reason = final.finish_reason;
  const named = (name: Field): FinishReason =>
    NAMED_REASONS.find((ours) => ours.replace("-", "_") === name) ?? misfit();
  return compact({
    provider: text(final.provider),
    usage: Object.fromEntries(counters),
    finishReason: isObject(reason) ? "other" : optional(reason, named),
    nativeFinishReason: (isObject(reason) && text(reason.other)) || undefined,
    model: optional(final.model, text),
    messageId: optional(final.message_id, text),
    responseId: optional(final.response_id, text),
    providerRequestId: optional(final.provider_request_id, text),
    raw: final.raw ?? undefined,
  });
}

const FORMS: ((event: JsonObject) => StreamedAssistantContent)[] = [
  (event) =>
    compact({ type: "text", text: text(event.text), additionalParams: optional(event.additional_params, members) }),
  (event) => ({
    type: "tool-call",
    toolCall: readCall(members(event.tool_call)),
    internalCallId: text(event.internal_call_id),
  }),
  (event) => {
    const { Name, Delta } = members(event.content);
    const content =
      Name === undefined ? { type: "delta" as const, delta: text(Delta) } : { type: "name" as const, name: text(Name) };
    return { type: "tool-call-delta", internalCallId: text(event.internal_call_id), content };
  },
  (event) => ({ type: "reasoning", id: text(event.id), reasoning: readReasoning(members(event.reasoning)) }),
  (event) =>
    compact({
      type: "reasoning-delta",
      id: text(event.id),
      providerId: optional(event.provider_id, text) || undefined,
      reasoning: text(event.reasoning),
    }),
  (event) => (event.kind === "final" ? { type: "final", final: readFinal(event) } : misfit()),
];

export function deserialize(value: unknown): StreamedAssistantContent {
  for (const read of isObject(value) ? FORMS : []) {
    try {
      return read(value as JsonObject);
    } catch (thrown) {
      if (thrown !== MISFIT) throw thrown;
    }
  }
  return { type: "unknown", payload: new UnknownPayload(value as JsonValue) };
}
