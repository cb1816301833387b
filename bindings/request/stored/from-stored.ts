// The requests and turns that callers build and store, as neutral ones. They have been checked.
import { object, string } from "../../codec/fields.js";
import { mediaPart } from "../../codec/request/media.js";
import {
  type CallPart,
  type InputPart,
  type ItemPart,
  type Message,
  type Namespace,
  type NeutralRequest,
  NO_PARTS,
  type Origin,
  type Part,
  type ReasoningPart,
  type ResultPart,
  type Tool,
  textPart,
} from "../../codec/request/neutral.js";
import type { Completion } from "../../model/completion.js";
import type { AssistantContent, Reasoning } from "../../model/content.js";
import type { ModelRequest, Tool as StoredTool } from "../../model/request.js";
import type { CacheMark, CompletionTurn, Native, RequestTurn, Part as StoredPart } from "../../model/turn.js";
import { toBase64 } from "../../util/base64.js";
import { type JsonObject, unlessEmpty } from "../../util/json.js";
import { sortKeys } from "../../util/sort-keys.js";
import { Ranges } from "../../util/text.js";

/** The text that a caller gives the assistant has no issuer. */
const NO_ORIGIN: Origin = {
  wire: undefined,
  provider: undefined,
  model: undefined,
  isFromClient: false,
  isComplete: true,
  isPaused: false,
  isStored: undefined,
};

function markOf(cache: CacheMark | undefined): CacheMark | undefined {
  return cache ? { ttl: cache.ttl } : undefined;
}

/** Databases reorder keys, and providers hash the request's prefix. */
function nativeOf(native: Native | undefined): Native | undefined {
  return native && { ...native, members: sortKeys(native.members) };
}

function inputPart(part: StoredPart): InputPart {
  const cache = markOf(part.cache);
  if (part.type === "text") return { ...textPart(part.text, cache), native: nativeOf(part.native) };
  if (part.type === "native") {
    const fallback = [...(part.text === undefined ? [] : [textPart(part.text)]), ...(part.parts ?? []).map(inputPart)];
    return { type: "native", native: nativeOf(part.native) as Native, fallback, cache };
  }
  const { data } = part as { data?: string | Uint8Array };
  const fields = { ...part, data: ArrayBuffer.isView(data) ? toBase64(data) : data };
  return { ...mediaPart(fields, nativeOf(part.native), new Ranges()), cache };
}

export function paramsOf(params: JsonObject | undefined): JsonObject | undefined {
  return params ? unlessEmpty(sortKeys(params)) : undefined;
}

export function reasoningPart({ id, content, additionalParams }: Reasoning): ReasoningPart {
  const { field, ...params } = object(additionalParams);
  return { type: "reasoning", id, content, params: paramsOf(params), field: string(field) || undefined };
}

function outputPart(part: AssistantContent, key: number): Part {
  if (part.type === "reasoning") return reasoningPart(part);
  if (part.type === "text") return { ...textPart(part.text), params: paramsOf(part.additionalParams) };
  const { custom, namespace, ...params } = object(part.additionalParams);
  return {
    type: "call",
    key,
    id: part.provider?.callId,
    localId: part.id,
    itemId: string(part.provider?.itemId) || undefined,
    name: part.function.name,
    namespace: string(namespace) || undefined,
    form: custom === true ? "custom" : "function",
    value: custom === true ? part.function.arguments : undefined,
    json: part.function.argumentsJson,
    signature: part.signature,
    params: paramsOf(params),
  };
}

function originOf({ wire, provider, model, status, final }: Completion): Origin {
  const isPaused = final?.nativeFinishReason === "pause_turn";
  const isStored = final && object(final.raw).store !== false;
  // A decoder always names the provider, and a reader of requests never does.
  return {
    wire,
    provider,
    model,
    isFromClient: provider === undefined,
    isComplete: status === "complete",
    isPaused,
    isStored,
  };
}

class StoredTurns {
  readonly messages: Message[] = [];
  private keys = 0;

  add(given: RequestTurn, turn: number): void {
    if (given.role !== "assistant") {
      const content = (given as { content?: string | StoredPart[] }).content ?? (given as { text: string }).text;
      this.messages.push({
        role: given.role,
        parts: Array.isArray(content) ? content.map(inputPart) : [textPart(content)],
        turn,
      });
    } else if (hasCompletion(given)) {
      this.addCompletion(given, turn);
    } else {
      this.messages.push({ role: "assistant", parts: [textPart(given.text)], turn, origin: NO_ORIGIN });
    }
  }

  private addCompletion({ completion, results = [], cache }: CompletionTurn, turn: number): void {
    const calls = new Map<string | undefined, CallPart | ItemPart>();
    const placed = completion.unknown.map(({ position, kind, value }) => {
      // Responses has calls that are unmodelled items, such as those to its built-in tools.
      const id = kind.endsWith("_output") ? "" : string(object(value).call_id);
      const part: ItemPart = { type: "item", kind, value: sortKeys(value), key: id ? this.keys++ : undefined };
      if (id) calls.set(id, part);
      return { position, part: part as Part };
    });
    for (const [position, given] of completion.choice.entries()) {
      const part = outputPart(given, this.keys++);
      if (part.type === "call") calls.set(part.localId, part);
      placed.push({ position, part });
    }
    const parts = placed.sort((a, b) => a.position - b.position).map(({ part }) => part);
    const last = parts.at(-1);
    if (last) last.cache = markOf(cache);
    const lostCalls = completion.errors.flatMap((error) => ("internalCallId" in error ? error.message : []));
    this.messages.push({ role: "assistant", parts, turn, origin: originOf(completion), lostCalls });
    const answers = results.flatMap(({ toolCallId: id, content, isError, parts, cache }): ResultPart | [] => {
      const call = calls.get(id);
      const text = typeof content === "string" ? content : "";
      const inner = parts?.length ? parts.map(inputPart) : undefined;
      return call
        ? {
            type: "result",
            call,
            id,
            name: undefined,
            content,
            text,
            parts: inner,
            isError: Boolean(isError),
            cache: markOf(cache),
          }
        : [];
    });
    if (answers.length > 0) this.messages.push({ role: "tool", parts: answers, turn });
  }
}

export function hasCompletion(turn: RequestTurn): turn is CompletionTurn {
  return turn.role === "assistant" && (turn as CompletionTurn).completion !== undefined;
}

export function messagesOf(turns: readonly RequestTurn[]): Message[] {
  const stored = new StoredTurns();
  for (const [index, turn] of turns.entries()) stored.add(turn, index);
  return stored.messages;
}

function toolOf(tool: StoredTool, namespaces: Map<string, Namespace>): Tool {
  const cache = markOf(tool.cache);
  if (tool.type === "hosted") return { ...tool, cache };
  const { type, name, description, namespace: group, namespaceDescription } = tool;
  if (group && !namespaces.has(group)) namespaces.set(group, { name: group, description: namespaceDescription });
  return {
    type,
    name,
    description,
    schema: (type === "function" ? tool.parameters : tool.format) ?? undefined,
    strict: type === "function" ? tool.strict : undefined,
    native: nativeOf(tool.native),
    namespace: group ? namespaces.get(group) : undefined,
    isDeclaredInTurn: tool.declaredInTurn,
    isWithdrawnInTurn: tool.withdrawnInTurn,
    cache,
  };
}

export function fromStored(request: ModelRequest): NeutralRequest {
  const { model, stream, toolChoice, allowedTools, parallelCalls, reasoning, effort, output, native } = request;
  const namespaces = new Map<string, Namespace>();
  return {
    model,
    stream,
    instructions: NO_PARTS,
    messages: messagesOf(request.turns),
    tools: (request.tools ?? []).map((tool) => toolOf(tool, namespaces)),
    toolChoice,
    allowedTools,
    parallelCalls,
    sampling: request,
    reasoning,
    effort,
    output,
    forms: {},
    native,
    holdsState: native?.holdsTurns === true,
  };
}
