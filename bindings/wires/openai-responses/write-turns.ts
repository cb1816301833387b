import { list, object, string } from "../../codec/fields.js";
import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import { marked } from "../../codec/request/cache-marks.js";
import type { TurnContext } from "../../codec/request/context.js";
import { type InputPart, type NativeBlock, soleText, withMembers } from "../../codec/request/input-parts.js";
import { fileNameOf, type InputMedia, isImage, urlOf } from "../../codec/request/media.js";
import type { CallPart, OutputPart, ReasoningPart, TextPart, UnknownItem } from "../../codec/request/parts.js";
import { type TurnWriter, verbatim } from "../../codec/request/turn-writer.js";
import { compact, isObject } from "../../util/json.js";
import { carry } from "../../util/text.js";
import { applyPairingRules, clientCallsOf } from "./pairing.js";
import type { Content, InputContent, Phase, ResponsesRequestItem } from "./schema.js";

const CALL_ID = /^.{1,64}$/s;

function reasoningItem({ id, content, additionalParams }: ReasoningPart): ResponsesRequestItem {
  const texts = content.flatMap((piece) => (piece.type === "text" ? piece.text : []));
  return verbatim(
    compact({
      type: "reasoning",
      id,
      summary: content.flatMap((piece) => (piece.type === "summary" ? { type: "summary_text", text: piece.text } : [])),
      content: texts.length > 0 ? texts.map((text) => ({ type: "reasoning_text", text })) : undefined,
      encrypted_content: content.flatMap((piece) => (piece.type === "encrypted" ? piece.data : []))[0],
      ...additionalParams,
    }),
  );
}

class TurnItems {
  readonly items: ResponsesRequestItem[] = [];
  readonly outputs: ResponsesRequestItem[] = [];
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

  private itemId(part: OutputPart, id: string | undefined, prefix = ""): string | undefined {
    const fits = id?.startsWith(prefix);
    if (!id || (fits && !this.unpaired.has(part))) return id || undefined;
    const why = fits ? "needs the reasoning that came before it" : `does not start with "${prefix}"`;
    this.turn.context.report("dropped", "id", `The item id ${id} ${why}`);
    return undefined;
  }

  private addText(part: TextPart): void {
    const params = object(part.additionalParams);
    const text = carry(part.text);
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
    const { provider } = call;
    const call_id = turn.requiredId(call, CALL_ID);
    const input = turn.customText(call);
    const prefix = input === undefined ? "fc" : "ctc";
    const id = this.itemId(call, string(provider?.itemId), prefix);
    const name = turn.nameOf(call);
    const { custom: _, namespace, ...params } = object(call.additionalParams);
    const { host, scope } = turn.context;
    const keepsNamespace = host.namespaces || !scope.names;
    const item =
      input === undefined
        ? { type: "function_call", id, call_id, name, arguments: turn.argumentsText(call) }
        : { type: "custom_tool_call", id, call_id, name, input };
    this.items.push(verbatim(compact({ ...item, ...params, namespace: keepsNamespace ? namespace : undefined })));
    const result = turn.resultFor(call.id, name);
    if (!result) return;
    const output = result.parts?.map((part) => inputContent(part, turn.context)) ?? turn.flaglessText(result);
    const type = input === undefined ? "function_call_output" : "custom_tool_call_output";
    this.outputs.push(verbatim({ type, call_id, output }));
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

function mediaContent(media: InputMedia): InputContent {
  const value = carry(media.value);
  if (isImage(media)) {
    const source = media.source === "fileId" ? { file_id: value } : { image_url: urlOf(media) };
    return { type: "input_image", ...source, detail: "auto" };
  }
  if (media.source === "data") return { type: "input_file", filename: fileNameOf(media), file_data: urlOf(media) };
  return media.source === "url" ? { type: "input_file", file_url: value } : { type: "input_file", file_id: value };
}

function inputContent(part: InputPart, context: TurnContext): InputContent {
  if (part.type === "native") return verbatim(part.members);
  const content: InputContent =
    part.type === "text" ? { type: "input_text", text: carry(part.text) } : mediaContent(part);
  return marked(withMembers(content, part), part.cache, context);
}

/** A native part is an item of its own, unless its type says that it is a message's content. */
function spoken(
  role: "user" | "system" | "developer",
  parts: InputPart[],
  context: TurnContext,
): ResponsesRequestItem[] {
  const isItem = (part: InputPart): part is NativeBlock =>
    part.type === "native" && !string(part.members.type).startsWith("input_");
  const items = parts.filter(isItem).map(({ members }) => verbatim<ResponsesRequestItem>(members));
  const said = parts.filter((part) => !isItem(part));
  if (said.length === 0) return items;
  // A mark moves on with each request, and the message that it leaves must keep its form.
  const text = context.host.cacheMarks === "none" || !context.scope.names ? soleText(said, context) : undefined;
  return [...items, { role, content: text ?? said.map((part) => inputContent(part, context)) }];
}

function assistant(turn: AssistantTurn): ResponsesRequestItem[] {
  const clientCalls = clientCallsOf(turn);
  const written = new TurnItems(turn, applyPairingRules(turn, clientCalls), clientCalls);
  for (const part of turn.parts) written.add(part);
  return [...written.items, ...written.outputs];
}

export const openaiResponses: TurnWriter<ResponsesRequestItem> = {
  user: (parts, context) => spoken("user", parts, context),
  system: (parts, context) => spoken(context.host.instructionRoles[0] ?? "system", parts, context),
  assistant,
};
