import { compact, isObject, type JsonObject } from "../../types/json.js";
import type { AssistantTurn } from "../assistant-turn.js";
import { NINE_ALPHANUMERICS } from "../call-ids.js";
import type { TurnContext } from "../context.js";
import type { Call, Text, Thought } from "../parts.js";
import type { Answer } from "../results.js";
import { verbatim, type Writer } from "../writer.js";
import {
  dropBlankText,
  dropOtherModelsReasoning,
  dropTrailingReasoning,
  dropUnansweredServerCalls,
  dropUnsignedReasoning,
} from "./blocks.js";

type Block<Binary = string> =
  | { text: string }
  | { toolUse: { toolUseId: string; name: string; input: JsonObject } }
  | { toolResult: { toolUseId: string; content: ({ text: string } | { json: JsonObject })[]; status?: "error" } }
  | { reasoningContent: { reasoningText: { text: string; signature?: string } } | { redactedContent: Binary } };

/** `Binary` is base64 text on the wire, and bytes for the AWS SDK. */
export interface BedrockMessage<Binary = string> {
  role: "user" | "assistant";
  content: Block<Binary>[];
}

const IDENTIFIER = /^[\w-]{1,64}$/;
const CLAUDE = /claude/;
const TAKES_STATUS = /claude|nova/;
const BLANK_RESULT = "(no output)";

/** `us.anthropic.claude-…` and the ARN of its inference profile are both `anthropic.claude`. */
function family(model: string): string {
  return /(?<![a-z])[a-z]+\.[a-z]+(?=[^a-z.]|$)/.exec(model.slice(model.lastIndexOf("/") + 1))?.[0] ?? model;
}

function textBlock({ text, additionalParams }: Text): Block {
  const citations = additionalParams?.citations;
  return citations ? verbatim({ citationsContent: { content: [{ text }], citations } }) : { text };
}

function reasoningBlocks({ content }: Thought): Block[] {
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

function resultBlock(toolUseId: string, answer: Answer, turn: AssistantTurn): Block {
  const { context } = turn;
  const status = answer.isError && TAKES_STATUS.test(context.model) ? "error" : undefined;
  const text = status ? answer.text : turn.flaglessText(answer);
  const isBlank = text.trim() === "";
  if (isBlank) context.note("filled", "result", `Bedrock takes no blank result, so it reads ${BLANK_RESULT}`);
  const block =
    isObject(answer.value) && text === answer.text ? { json: answer.value } : { text: isBlank ? BLANK_RESULT : text };
  return { toolResult: compact({ toolUseId, content: [block], status }) };
}

function fitName({ function: { name } }: Call, context: TurnContext): string {
  const fitting = name.replace(/[^\w-]/g, "_").slice(0, 64);
  if (fitting !== name) context.note("rewritten", "call", `The name ${name} is unfit, and became ${fitting}`);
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
  if (CLAUDE.test(context.model) || !turn.isComplete) {
    dropUnsignedReasoning(turn);
  }
  dropBlankText(turn);
  dropTrailingReasoning(turn);

  const results: Block[] = [];
  const content = turn.parts.flatMap((part): Block | Block[] => {
    if (part.type === "text") return textBlock(part);
    if (part.type === "reasoning") return reasoningBlocks(part);
    if (part.type === "item") return verbatim<Block>({ [part.kind]: part.value });
    const toolUseId = turn.requiredId(part, context.isMistral ? NINE_ALPHANUMERICS : IDENTIFIER);
    const answer = turn.answer(part.id);
    if (answer) results.push(resultBlock(toolUseId, answer, turn));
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
    context.note("rewritten", "turn", "Bedrock wants roles to alternate, so the turn joins the message before it");
  } else {
    messages.push(next);
  }
}

export const bedrock: Writer<BedrockMessage> = {
  user: (text) => ({ role: "user", content: [{ text }] }),
  assistant,
  append,
};
