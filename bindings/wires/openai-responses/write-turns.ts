import { list, object, string } from "../../codec/fields.js";
import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import type { CallPart, OutputPart, ReasoningPart, TextPart, UnknownItem } from "../../codec/request/parts.js";
import { type TurnWriter, verbatim } from "../../codec/request/turn-writer.js";
import { compact, isObject } from "../../util/json.js";
import { applyPairingRules, clientCallsOf } from "./pairing.js";
import type { Content, Phase, ResponsesItem } from "./schema.js";

const CALL_ID = /^.{1,64}$/s;

function reasoningItem({ id = "", content, additionalParams }: ReasoningPart): ResponsesItem {
  const texts = content.flatMap((piece) => (piece.type === "text" ? piece.text : []));
  return compact({
    type: "reasoning",
    id,
    summary: content.flatMap((piece) => (piece.type === "summary" ? { type: "summary_text", text: piece.text } : [])),
    content: texts.length > 0 ? texts.map((text) => ({ type: "reasoning_text", text })) : undefined,
    encrypted_content: content.flatMap((piece) => (piece.type === "encrypted" ? piece.data : []))[0],
    ...additionalParams,
  });
}

class TurnItems {
  readonly items: ResponsesItem[] = [];
  readonly outputs: ResponsesItem[] = [];
  /** A message can have several parts, and another item can open between them. */
  private readonly messages = new Map<string, Content[]>();

  constructor(
    private readonly turn: AssistantTurn,
    private readonly unpaired: Set<OutputPart>,
    private readonly clientCalls: Set<OutputPart>,
  ) {}

  add(part: OutputPart): void {
    if (part.type === "reasoning") this.items.push(reasoningItem(part));
    else if (part.type === "text") this.addText(part);
    else if (part.type === "tool-call") this.addCall(part);
    else this.addItem(part);
  }

  private itemId(part: OutputPart, id: string | undefined, fits = true): string | undefined {
    if (!id || (fits && !this.unpaired.has(part))) return id || undefined;
    const why = fits ? "needs the reasoning that came before it" : 'does not start with "fc"';
    this.turn.context.report("dropped", "id", `The item id ${id} ${why}`);
    return undefined;
  }

  private addText(part: TextPart): void {
    const { text, additionalParams: params = {} } = part;
    const id = this.itemId(part, string(params.itemId));
    const phase = verbatim<Phase | undefined>(params.phase);
    if (!id) {
      if (params.annotations) this.turn.context.report("dropped", "metadata", "Annotations need their message's id");
      if (text) this.items.push(compact({ role: "assistant", content: text, phase }));
      return;
    }
    let content = this.messages.get(id);
    if (!content) {
      content = [];
      this.messages.set(id, content);
      this.items.push(compact({ type: "message", role: "assistant", id, status: "completed", phase, content }));
    }
    const annotations = verbatim<[]>([...list(params.annotations)]);
    content.push(params.refusal ? { type: "refusal", refusal: text } : { type: "output_text", text, annotations });
  }

  private addCall(call: CallPart): void {
    const { turn } = this;
    const { provider, function: called, additionalParams } = call;
    const call_id = turn.requiredId(call, CALL_ID);
    const id = this.itemId(call, provider?.itemId, provider?.itemId?.startsWith("fc"));
    const { name, argumentsJson } = called;
    this.items.push(
      compact({ type: "function_call", id, call_id, name, arguments: argumentsJson, ...additionalParams }),
    );
    const result = turn.resultFor(call.id);
    if (result) this.outputs.push({ type: "function_call_output", call_id, output: turn.flaglessText(result) });
  }

  private addItem(item: UnknownItem): void {
    const { turn } = this;
    const { created_by: _, ...value } = object(item.value);
    if (item.kind !== "compaction" && !this.itemId(item, string(value.id))) delete value.id;
    this.items.push(verbatim(value));
    const call_id = string(value.call_id);
    const result = this.clientCalls.has(item) && turn.resultFor(call_id);
    if (!result) return;
    const type = item.kind === "tool_search_call" ? "tool_search_output" : `${item.kind}_output`;
    // The outputs of built-in tools have members of their own, which only the caller can supply.
    const hasMembers = item.kind !== "custom_tool_call" && isObject(result.value);
    const members = hasMembers ? object(result.value) : { output: turn.flaglessText(result) };
    this.outputs.push(verbatim({ ...members, type, call_id }));
  }
}

function assistant(turn: AssistantTurn): ResponsesItem[] {
  const clientCalls = clientCallsOf(turn);
  const written = new TurnItems(turn, applyPairingRules(turn, clientCalls), clientCalls);
  for (const part of turn.parts) written.add(part);
  return [...written.items, ...written.outputs];
}

export const openaiResponses: TurnWriter<ResponsesItem> = { user: (content) => ({ role: "user", content }), assistant };
