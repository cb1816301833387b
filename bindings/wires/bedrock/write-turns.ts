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
import type { CacheMark } from "../../model/turn.js";
import { compact, isObject } from "../../util/json.js";
import { carry, isBlank } from "../../util/text.js";
import type { BedrockRequestMessage, RequestBlock, ResultContent } from "./schema.js";
import { append, inputBlock, markIn, mediaBlock, user } from "./write-input.js";

const IDENTIFIER = /^[\w-]{1,64}$/;
const BLANK_RESULT = "(no output)";
const SENT_PARAMS = ["citations"];

/** `us.anthropic.claude-…` and the ARN of its inference profile are both `anthropic.claude`. */
function family(model: string): string {
  return /(?<![a-z])[a-z]+\.[a-z]+(?=[^a-z.]|$)/.exec(model.slice(model.lastIndexOf("/") + 1))?.[0] ?? model;
}

function textBlock({ text, additionalParams }: TextPart): RequestBlock {
  const citations = additionalParams?.citations;
  return citations ? verbatim({ citationsContent: { content: [{ text }], citations } }) : { text: carry(text) };
}

function reasoningBlocks({ content }: ReasoningPart): RequestBlock[] {
  return content.map((piece) => ({
    reasoningContent:
      "data" in piece
        ? { redactedContent: piece.data }
        : {
            reasoningText: compact({
              text: carry(piece.text),
              signature: piece.type === "text" ? piece.signature : undefined,
            }),
          },
  }));
}

function resultBlock(toolUseId: string, result: Result, turn: AssistantTurn): RequestBlock {
  const { context } = turn;
  if (result.parts)
    return { toolResult: { toolUseId, content: result.parts.map((part) => inputBlock(part, context)) } };
  const status = result.isError && context.host.errorStatus ? "error" : undefined;
  const text = status ? carry(result.text) : turn.flaglessText(result);
  const blank = isBlank(text);
  if (blank) context.report("filled", "result", `Bedrock takes no blank result, so it reads ${BLANK_RESULT}`);
  const block: ResultContent =
    isObject(result.value) && text === result.text ? { json: result.value } : { text: blank ? BLANK_RESULT : text };
  return { toolResult: status ? { toolUseId, content: [block], status } : { toolUseId, content: [block] } };
}

function fitName(name: string, context: TurnContext): string {
  if (IDENTIFIER.test(name)) return name;
  const fitting = name.replace(/[^\w-]/g, "_").slice(0, 64);
  context.report("rewritten", "call", `The name ${name} is unfit, and became ${fitting}`);
  return fitting;
}

/** Bedrock takes calls and results only beside declared tools. */
function callAsText(call: CallPart, results: RequestBlock[], turn: AssistantTurn): RequestBlock {
  const { context } = turn;
  const { name } = call.function;
  context.report("rewritten", "call", `No tool is declared, so the call to ${name} and its result go as text`);
  const result = turn.resultFor(call.id, name);
  if (result) {
    results.push({ text: `[Result of ${name}]\n${turn.flaglessText(result)}` });
    for (const part of result.parts ?? []) if (part.type === "media") results.push(mediaBlock(part, context));
  }
  return { text: `[Called ${name} with ${carry(call.function.argumentsJson)}]` };
}

function assistant(turn: AssistantTurn): BedrockRequestMessage[] {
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
  turn.sendsParams(SENT_PARAMS);

  const results: RequestBlock[] = [];
  const resultMarks: [RequestBlock | undefined, CacheMark | undefined][] = [];
  const toolUse = (call: CallPart): RequestBlock => {
    const toolUseId = turn.requiredId(call, context.host.nineCharacterIds ? NINE_ALPHANUMERICS : IDENTIFIER);
    const name = fitName(turn.nameOf(call), context);
    const result = turn.resultFor(call.id, name);
    if (result) results.push(resultBlock(toolUseId, result, turn));
    return { toolUse: { toolUseId, name, input: turn.argumentsOf(call) } };
  };
  const content = turn.parts.flatMap((part): RequestBlock | RequestBlock[] => {
    if (part.type === "text") return textBlock(part);
    if (part.type === "reasoning") return reasoningBlocks(part);
    if (part.type === "item") return verbatim<RequestBlock>({ [part.kind]: part.value });
    const block = context.scope.names?.areDeclared === false ? callAsText(part, results, turn) : toolUse(part);
    resultMarks.push([results.at(-1), turn.givenResult(part.id)?.cache]);
    return block;
  });
  markIn(content, turn.takeMark(), context);
  for (const [block, mark] of resultMarks) markIn(results, mark, context, block);
  const messages: BedrockRequestMessage[] = [
    { role: "assistant", content },
    { role: "user", content: results },
  ];
  return messages.filter((message) => message.content.length > 0);
}

export const bedrock: TurnWriter<BedrockRequestMessage> = {
  user,
  assistant,
  append,
  marksResults: true,
};
