// A request that was read, as the plain values that callers keep.
import { object, string } from "../../codec/fields.js";
import type { ChangeList } from "../../codec/request/change-list.js";
import {
  type CallPart,
  collapsed,
  type InputPart,
  type Mark,
  type Message,
  type NeutralRequest,
  type Part,
  type ResultPart,
  type Tool,
} from "../../codec/request/neutral.js";
import type { Completion } from "../../model/completion.js";
import type { AssistantContent, ReasoningContent } from "../../model/content.js";
import { usageOf } from "../../model/final.js";
import type { ClientWire, ModelRequest, Tool as StoredTool } from "../../model/request.js";
import type { CacheMark, CompletionTurn, RequestTurn, Part as StoredPart } from "../../model/turn.js";
import { compact, type JsonObject, type JsonValue, unlessEmpty } from "../../util/json.js";
import { ifAny } from "../../util/lists.js";
import { carry, type Ranges } from "../../util/text.js";
import { resultAsText } from "../fit/results.js";

/** The members of a Chat message that hold reasoning in a form of their own. */
const OWN_FIELDS: readonly (string | undefined)[] = ["content", "reasoning_opaque"];

function markOf(cache: Mark | undefined): CacheMark | undefined {
  return cache && compact({ ttl: cache.ttl });
}

function inputPart(part: InputPart): StoredPart {
  const { type, native } = part;
  const cache = markOf(part.cache);
  if (type === "text") return compact({ type, text: carry(part.text), cache, native });
  if (type === "media") {
    return compact({
      type,
      mediaType: part.mediaType || undefined,
      [part.form]: part.value,
      name: part.name,
      cache,
      native,
    }) as StoredPart;
  }
  const [first, ...others] = part.fallback;
  const text = first?.type === "text" ? carry(first.text) : undefined;
  return compact({
    type,
    native: part.native,
    text,
    parts: ifAny((text === undefined ? part.fallback : others).map(inputPart)),
    cache,
  });
}

/** A text that was all of its message's content is a string again. */
function contentOf(parts: readonly Part[]): string | StoredPart[] {
  const [first] = parts;
  if (parts.length === 1 && first?.type === "text" && !first.source && !first.cache) return carry(first.text);
  return (parts as InputPart[]).map(inputPart);
}

function callOf(call: CallPart, id: string): AssistantContent {
  const { itemId, name, namespace, signature } = call;
  return compact({
    type: "tool-call",
    id,
    provider: call.id === undefined ? undefined : compact({ callId: call.id, itemId }),
    function: { name, arguments: call.value as JsonValue, argumentsJson: carry(call.json) },
    signature,
    additionalParams: unlessEmpty({ ...call.params, namespace, custom: call.form === "custom" || undefined }) as
      | JsonObject
      | undefined,
  });
}

class TurnList {
  readonly turns: RequestTurn[] = [];
  /** By its key, each call's turn and the id that it has there. */
  private readonly calls: [CompletionTurn, string][] = [];

  constructor(
    private readonly wire: ClientWire,
    private readonly holdsState: boolean,
    private readonly ranges: Ranges,
    private readonly changes: ChangeList,
  ) {}

  add(message: Message): void {
    const { role, parts } = message;
    if (role === "assistant") this.addAssistant(message);
    else if (role === "tool") for (const part of parts) this.addResult(part as ResultPart);
    else if (message.isCleared) this.changes.add("dropped", "turn", "A system message is past its clear_at");
    // A message's own setting is no block, so a turn has no place for it.
    else if (parts[0]?.type === "native" && !parts[0].source)
      this.changes.add("dropped", "metadata", "A message's own settings are not sent");
    else this.turns.push({ role: role === "user" ? role : "system", content: contentOf(parts) } as RequestTurn);
  }

  private addAssistant({ parts, origin }: Message): void {
    const { wire } = this;
    const final = compact({
      provider: wire,
      usage: usageOf({}),
      raw: origin?.isStored === undefined ? undefined : { store: origin.isStored },
    });
    const completion: Completion = { version: 1, status: "complete", wire, choice: [], unknown: [], final, errors: [] };
    const turn: CompletionTurn = { role: "assistant", completion };
    const { choice } = completion;
    const ids = new Set<string>();
    for (const part of parts) {
      if (part.cache) turn.cache = markOf(part.cache);
      if (part.type === "text" && (part.text !== "" || part.params || part.source)) {
        choice.push(compact({ type: "text", text: carry(part.text), additionalParams: part.params }));
      } else if (part.type === "reasoning" && !part.isCopy) {
        const additionalParams = OWN_FIELDS.includes(part.field) ? { field: part.field as string } : part.params;
        choice.push(
          compact({ type: "reasoning", id: part.id, content: part.content as ReasoningContent[], additionalParams }),
        );
      } else if (part.type === "item") {
        completion.unknown.push({ position: choice.length, kind: part.kind, value: part.value });
        if (part.key !== undefined) this.calls[part.key] = [turn, string(object(part.value).call_id)];
      } else if (part.type === "call") {
        let id = part.id !== undefined && !ids.has(part.id) ? part.id : `call_${part.key + 1}`;
        while (ids.has(id)) id += "_";
        ids.add(id);
        this.calls[part.key] = [turn, id];
        choice.push(callOf(part, id));
      }
    }
    if (choice.length + completion.unknown.length > 0) this.turns.push(turn);
  }

  private addResult(given: ResultPart): void {
    const [turn, toolCallId = ""] = this.calls[given.call?.key ?? -1] ?? [];
    if (turn) {
      const { content, isError, parts, cache } = collapsed(given);
      turn.results ??= [];
      turn.results.push(
        compact({
          content,
          isError: isError || undefined,
          parts: parts?.map(inputPart),
          cache: markOf(cache),
          toolCallId,
        }),
      );
    } else if (this.holdsState) {
      // Where the host holds earlier turns, a result may answer a call that is not here.
      this.turns.push({
        role: "user",
        content: [{ type: "native", native: { wire: this.wire, members: object(given.source?.value) } }],
      });
    } else {
      this.changes.add(
        "rewritten",
        "result",
        "A result answers no call, so it goes as the user's text",
        this.turns.length,
      );
      this.turns.push({ role: "user", content: resultAsText(given, this.ranges).map(inputPart) });
    }
  }
}

function toolOf(tool: Tool): StoredTool {
  const cache = markOf(tool.cache);
  if (tool.type === "hosted") return compact({ type: tool.type, wire: tool.wire, value: tool.value, cache });
  const { type, name, strict, native, namespace } = tool;
  return compact({
    type,
    name,
    description: carry(tool.description),
    [type === "function" ? "parameters" : "format"]: tool.schema,
    strict,
    cache,
    native,
    namespace: namespace?.name,
    namespaceDescription: namespace?.description,
    declaredInTurn: tool.isDeclaredInTurn,
    withdrawnInTurn: tool.isWithdrawnInTurn,
  });
}

/** `changes` has what reading could not keep, and gains what storing cannot. */
export function toStored(request: NeutralRequest, wire: ClientWire, ranges: Ranges, changes: ChangeList): ModelRequest {
  const {
    model,
    stream,
    instructions,
    toolChoice: choice,
    allowedTools,
    parallelCalls,
    reasoning,
    effort,
    output,
    native,
    holdsState,
  } = request;
  const list = new TurnList(wire, holdsState, ranges, changes);
  if (instructions.length > 0) list.turns.push({ role: "system", content: contentOf(instructions) });
  for (const message of request.messages) list.add(message);
  if (request.forms.legacyFunctions) changes.add("rewritten", "tool", "functions go as tools");
  const stored: ModelRequest = compact({
    model,
    stream,
    turns: list.turns,
    tools: ifAny(request.tools.map(toolOf)),
    toolChoice: typeof choice === "object" ? compact({ name: choice.name, namespace: choice.namespace }) : choice,
    allowedTools,
    parallelCalls,
    ...request.sampling,
    reasoning:
      reasoning &&
      compact({ effort: reasoning.effort, budgetTokens: reasoning.budgetTokens, summary: reasoning.summary }),
    effort,
    output,
    native: native && holdsState ? { ...native, holdsTurns: true } : native,
    changes: ifAny(changes.toArray()),
  });
  return ranges.rounded(stored);
}
