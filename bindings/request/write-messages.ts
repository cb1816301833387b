import type { Container, Message, Part } from "../codec/request/neutral.js";
import { patch } from "../codec/request/source.js";
import type { MessageWriter, Spelling } from "../codec/request/writer.js";
import type { Wire } from "../model/wire.js";
import type { JsonValue } from "../util/json.js";
import { haveSameElements } from "../util/lists.js";
import type { AnthropicMessage, AnthropicRequestMessage } from "../wires/anthropic/schema.js";
import { writeAnthropicMessage } from "../wires/anthropic/write-messages.js";
import type { BedrockMessage, BedrockRequestMessage } from "../wires/bedrock/schema.js";
import { writeBedrockMessage } from "../wires/bedrock/write-messages.js";
import type { CohereMessage, CohereRequestMessage } from "../wires/cohere/schema.js";
import { writeCohereMessage } from "../wires/cohere/write-messages.js";
import type { GeminiContent } from "../wires/gemini/schema.js";
import { writeGeminiMessage } from "../wires/gemini/write-messages.js";
import type { InteractionsRequestStep, InteractionsStep } from "../wires/gemini-interactions/schema.js";
import { writeInteractionsMessage } from "../wires/gemini-interactions/write-messages.js";
import type { OllamaMessage, OllamaRequestMessage } from "../wires/ollama/schema.js";
import { writeOllamaMessage } from "../wires/ollama/write-messages.js";
import type { ChatMessage, ChatRequestMessage } from "../wires/openai-chat/schema.js";
import { writeChatMessage } from "../wires/openai-chat/write-messages.js";
import type { ResponsesItem, ResponsesRequestItem } from "../wires/openai-responses/schema.js";
import { writeResponsesMessage } from "../wires/openai-responses/write-messages.js";

export interface WireMessage {
  "openai-chat": ChatMessage;
  "openai-responses": ResponsesItem;
  anthropic: AnthropicMessage;
  gemini: GeminiContent;
  "gemini-interactions": InteractionsStep;
  ollama: OllamaMessage;
  cohere: CohereMessage;
  bedrock: BedrockMessage;
}

/** The messages that the richer turns give, which can also hold media and instructions. */
export interface RequestMessage {
  "openai-chat": ChatRequestMessage;
  "openai-responses": ResponsesRequestItem;
  anthropic: AnthropicRequestMessage;
  gemini: GeminiContent;
  "gemini-interactions": InteractionsRequestStep;
  ollama: OllamaRequestMessage;
  cohere: CohereRequestMessage;
  bedrock: BedrockRequestMessage;
}

const MESSAGE_WRITERS: { [W in Wire]: MessageWriter<RequestMessage[W]> } = {
  "openai-chat": writeChatMessage,
  "openai-responses": writeResponsesMessage,
  anthropic: writeAnthropicMessage,
  gemini: writeGeminiMessage,
  "gemini-interactions": writeInteractionsMessage,
  ollama: writeOllamaMessage,
  cohere: writeCohereMessage,
  bedrock: writeBedrockMessage,
};

/** Neighbouring parts that go as one element of the list. A part that has no container joins those around it. */
interface Run {
  message: Message;
  container: Container | undefined;
  parts: Part[];
}

function runsOf(messages: readonly Message[]): Run[] {
  const runs: Run[] = [];
  let run: Run | undefined;
  for (const message of messages) {
    const opening = message.parts.find((part) => part.container)?.container;
    // One element may hold two messages, as results and the user's words beside them.
    if (!opening || opening !== run?.container) run = undefined;
    for (const part of message.parts) {
      if (!run || (part.container && part.container !== run.container)) {
        run = { message, container: part.container ?? opening, parts: [] };
        runs.push(run);
      }
      run.parts.push(part);
    }
  }
  return runs;
}

function writeRun<Written>(
  { message, container, parts }: Run,
  write: MessageWriter<Written>,
  list: Written[],
  spelling: Spelling,
): void {
  const read = container?.message;
  if (
    container &&
    haveSameElements(parts, container.parts) &&
    message.role === read?.role &&
    message.isPrefix === read.isPrefix
  ) {
    list.push(container.value as Written);
    return;
  }
  const before: Written[] = [];
  const start = list.length;
  write({ ...message, parts }, list, spelling);
  if (read) write({ ...read, parts: container.parts }, before, spelling);
  if (container && before.length === 1 && list.length === start + 1) {
    list[start] = patch(container.value, before[0] as JsonValue, list[start] as JsonValue) as Written;
  }
}

/** On the wire that they were read from, the elements that no rule touched go as they came. */
export function writeMessages<W extends Wire>(
  messages: readonly Message[],
  wire: W,
  spelling: Spelling,
): RequestMessage[W][] {
  const write = MESSAGE_WRITERS[wire];
  const list: RequestMessage[W][] = [];
  if (spelling.keepsSources) for (const run of runsOf(messages)) writeRun(run, write, list, spelling);
  else for (const message of messages) write(message, list, spelling);
  return list;
}
