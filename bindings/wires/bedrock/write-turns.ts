import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import {
  dropBlankText,
  dropOtherModelsReasoning,
  dropTrailingReasoning,
  dropUnansweredServerCalls,
  dropUnsignedReasoning,
} from "../../codec/request/block-rules.js";
import { NINE_ALPHANUMERICS } from "../../codec/request/call-ids.js";
import type { TurnContext } from "../../codec/request/context.js";
import type { CallPart, ReasoningPart, TextPart } from "../../codec/request/parts.js";
import type { Result } from "../../codec/request/results.js";
import { type TurnWriter, verbatim } from "../../codec/request/turn-writer.js";
import { compact, isObject } from "../../util/json.js";
import type { BedrockMessage, Block } from "./schema.js";

const IDENTIFIER = /^[\w-]{1,64}$/;
const BLANK_RESULT = "(no output)";

/** `us.anthropic.claude-…` and the ARN of its inference profile are both `anthropic.claude`. */
function family(model: string): string {
  return /(?<![a-z])[a-z]+\.[a-z]+(?=[^a-z.]|$)/.exec(model.slice(model.lastIndexOf("/") + 1))?.[0] ?? model;
}

function textBlock({ text, additionalParams }: TextPart): Block {
  const citations = additionalParams?.citations;
  return citations ? verbatim({ citationsContent: { content: [{ text }], citations } }) : { text };
}

function reasoningBlocks({ content }: ReasoningPart): Block[] {
  return content.map((piece) => ({
    reasoningContent:
      "data" in piece
        ? { redactedContent: piece.data }
        : {
            reasoningText: compact({
              text: piece.text,
              signature: piece.type === "text" ? piece.signature : undefined,
            }),
          },
  }));
}

function resultBlock(toolUseId: string, result: Result, turn: AssistantTurn): Block {
  const { context } = turn;
  const status = result.isError && context.host.errorStatus ? "error" : undefined;
  const text = status ? result.text : turn.flaglessText(result);
  const isBlank = text.trim() === "";
  if (isBlank) context.report("filled", "result", `Bedrock takes no blank result, so it reads ${BLANK_RESULT}`);
  const block =
    isObject(result.value) && text === result.text ? { json: result.value } : { text: isBlank ? BLANK_RESULT : text };
  return { toolResult: compact({ toolUseId, content: [block], status }) };
}

function fitName({ function: { name } }: CallPart, context: TurnContext): string {
  const fitting = name.replace(/[^\w-]/g, "_").slice(0, 64);
  if (fitting !== name) context.report("rewritten", "call", `The name ${name} is unfit, and became ${fitting}`);
  return fitting;
}

function assistant(turn: AssistantTurn): BedrockMessage[] {
  const { context } = turn;
  turn.dropUnkeptItems();
  dropUnansweredServerCalls(
    turn,
    turn.parts.length,
    (kind, block) => (kind === "toolUse" ? block.toolUseId : undefined),
    (kind, block) => (kind === "toolResult" ? block.toolUseId : undefined),
  );
  dropOtherModelsReasoning(turn, family);
  // In a cut turn, unsigned reasoning may be Claude's with its signature still to come.
  if (context.host.requiresSignedReasoning || !turn.isComplete) {
    dropUnsignedReasoning(turn);
  }
  dropBlankText(turn);
  dropTrailingReasoning(turn);

  const results: Block[] = [];
  const content = turn.parts.flatMap((part): Block | Block[] => {
    if (part.type === "text") return textBlock(part);
    if (part.type === "reasoning") return reasoningBlocks(part);
    if (part.type === "item") return verbatim<Block>({ [part.kind]: part.value });
    const toolUseId = turn.requiredId(part, context.host.nineCharacterIds ? NINE_ALPHANUMERICS : IDENTIFIER);
    const result = turn.resultFor(part.id);
    if (result) results.push(resultBlock(toolUseId, result, turn));
    return { toolUse: { toolUseId, name: fitName(part, context), input: turn.argumentsOf(part) } };
  });
  const messages: BedrockMessage[] = [
    { role: "assistant", content },
    { role: "user", content: results },
  ];
  return messages.filter((message) => message.content.length > 0);
}

function append(messages: BedrockMessage[], next: BedrockMessage, context: TurnContext): void {
  const last = messages.at(-1);
  if (last?.role === next.role) {
    for (const block of next.content) last.content.push(block);
    context.report("rewritten", "turn", "Bedrock wants roles to alternate, so the turn joins the message before it");
  } else {
    messages.push(next);
  }
}

export const bedrock: TurnWriter<BedrockMessage> = {
  user: (text) => ({ role: "user", content: [{ text }] }),
  assistant,
  append,
};
