import { object, string } from "../../codec/fields.js";
import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import {
  dropBlankText,
  dropOtherModelsReasoning,
  dropTrailingReasoning,
  dropUnansweredServerCalls,
  dropUnsignedReasoning,
} from "../../codec/request/block-rules.js";
import { marked } from "../../codec/request/cache-marks.js";
import type { TurnContext } from "../../codec/request/context.js";
import { type InputPart, soleText, systemTagged, withMembers } from "../../codec/request/input-parts.js";
import type { InputMedia } from "../../codec/request/media.js";
import type { CallPart, OutputPart, ReasoningPart } from "../../codec/request/parts.js";
import type { Result } from "../../codec/request/results.js";
import { type TurnWriter, verbatim } from "../../codec/request/turn-writer.js";
import type { CacheMark } from "../../model/turn.js";
import { carry, isBlank } from "../../util/text.js";
import type { Block, InputBlock, AnthropicRequestMessage as Message, RichResultBlock, TextBlock } from "./schema.js";

const CALL_ID = /^[\w-]{1,64}$/;
const SENT_PARAMS = ["toolset_name", "citations", "caller"];

/** A request may name a model by an alias, while its response names the dated version. */
function undated(model: string): string {
  return model.replace(/(-0)?([-@]\d{8}|-latest)?$/, "");
}

function prune(turn: AssistantTurn): void {
  const isFallback = (part: OutputPart): boolean => part.type === "item" && part.kind === "fallback";
  const fallback = turn.parts.findLastIndex(isFallback);
  turn.drop("came before a fallback", (part, index) => {
    return index < fallback && (part.type === "reasoning" || (part.type === "item" && part.kind === "connector_text"));
  });
  // In a complete turn, a server's call without a result is paused or waits for a call of ours.
  dropUnansweredServerCalls(
    turn,
    turn.isComplete ? turn.parts.findLastIndex(isFallback) : turn.parts.length,
    (kind, block) => (kind.endsWith("_tool_use") ? block.id : undefined),
    (_, block) => block.tool_use_id,
  );
  dropOtherModelsReasoning(turn, undated);
  dropUnsignedReasoning(turn);
  dropBlankText(turn);
  if (turn.completion.final?.nativeFinishReason !== "pause_turn") dropTrailingReasoning(turn);
}

function thinkingBlocks({ content }: ReasoningPart): Block[] {
  return content.flatMap((piece): Block | [] => {
    if ("data" in piece) return { type: "redacted_thinking", data: piece.data };
    return piece.type === "text" && piece.signature
      ? { type: "thinking", thinking: carry(piece.text), signature: piece.signature }
      : [];
  });
}

function mediaBlock({ kind, mediaType, name, source: form, value }: InputMedia): InputBlock {
  const source =
    form === "data"
      ? { type: "base64", media_type: mediaType, data: value }
      : form === "url"
        ? { type: "url", url: value }
        : { type: "file", file_id: value };
  return verbatim(
    kind === "image" ? { type: "image", source } : { type: "document", source, ...(name && { title: name }) },
  );
}

export function inputBlock(part: InputPart, context: TurnContext): InputBlock {
  if (part.type === "native") return marked(verbatim<InputBlock>(part.members), part.cache, context);
  const block: InputBlock = part.type === "text" ? { type: "text", text: carry(part.text) } : mediaBlock(part);
  return marked(withMembers(block, part), part.cache, context);
}

function contentOf(parts: InputPart[], context: TurnContext): string | InputBlock[] {
  return soleText(parts, context) ?? parts.map((part) => inputBlock(part, context));
}

function resultBlock(id: string, result: Result, context: TurnContext): RichResultBlock {
  const content = result.parts?.map((part) => inputBlock(part, context)) ?? carry(result.text);
  const block: RichResultBlock = { type: "tool_result", tool_use_id: id, content };
  if (!result.isError) return block;
  block.is_error = true;
  if (isBlank(result.text)) {
    context.report("filled", "result", "An error result needs text");
    block.content = "Error";
  }
  return block;
}

/** Marks the last block that can take a mark, which thinking cannot. */
export function markLast(blocks: { type: string }[], mark: CacheMark | undefined, context: TurnContext): void {
  const block = mark && blocks.findLast(({ type }) => !type.endsWith("thinking"));
  if (block) marked(block, mark, context);
  else context.scope.marks.add(mark, context);
}

function assistant(turn: AssistantTurn): Message[] {
  const { context } = turn;
  // Citations, and a caller other than the model itself, point into the server's blocks.
  const lostBlocks = turn.dropUnkeptItems();
  if (turn.toIssuer) prune(turn);
  else dropBlankText(turn);
  turn.sendsParams(lostBlocks ? ["toolset_name"] : SENT_PARAMS);
  const content: Block[] = [];
  const results: RichResultBlock[] = [];
  const resultMarks: [RichResultBlock, CacheMark][] = [];
  const toolUse = (call: CallPart): Block => {
    const id = turn.requiredId(call, CALL_ID);
    const block: Block = { type: "tool_use", id, name: turn.nameOf(call), input: turn.argumentsOf(call) };
    const { caller, toolset_name: toolset } = object(call.additionalParams);
    if (string(toolset)) block.toolset_name = string(toolset);
    const result = turn.resultFor(call.id, block.name);
    if (result) {
      const answer = resultBlock(id, result, context);
      if (block.toolset_name) answer.toolset_name = block.toolset_name;
      if (result.cache) resultMarks.push([answer, result.cache]);
      results.push(answer);
    }
    return caller === undefined || lostBlocks ? block : verbatim({ ...block, caller });
  };
  for (const part of turn.parts) {
    if (part.type === "reasoning") content.push(...thinkingBlocks(part));
    else if (part.type === "tool-call") content.push(toolUse(part));
    else if (part.type === "item") content.push(verbatim(part.value));
    else {
      const citations = lostBlocks ? undefined : part.additionalParams?.citations;
      const block: Block = { type: "text", text: carry(part.text) };
      content.push(citations === undefined ? block : verbatim({ ...block, citations }));
    }
  }
  if (content.length === 0) return [];
  markLast(content, turn.takeMark(), context);
  for (const [block, mark] of resultMarks) marked(block, mark, context);
  const message: Message = { role: "assistant", content };
  return results.length > 0 ? [message, { role: "user", content: results }] : [message];
}

/** A system message may only come between a user's message and the assistant's. */
function append(messages: Message[], next: Message, context: TurnContext): void {
  for (let index = messages.length - 1; next.role === "user" && index >= 0; index--) {
    const message = messages[index] as Message;
    if (message.role !== "system") break;
    context.report("rewritten", "turn", "A system message cannot precede the user's, so it goes as the user's text");
    const { content } = message;
    const blocks: TextBlock[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
    for (const block of blocks) if (block.type === "text") block.text = systemTagged(block.text);
    messages[index] = { role: "user", content: blocks };
  }
  messages.push(next);
}

export const anthropic: TurnWriter<Message> = {
  user: (parts, context) => [{ role: "user", content: contentOf(parts, context) }],
  system(parts, context, previous) {
    if (!context.host.lateSystem || !previous || previous.role === "assistant") return undefined;
    return [{ role: "system", content: verbatim(contentOf(parts, context)) }];
  },
  assistant,
  append,
  marksResults: true,
};
