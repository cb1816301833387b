import type { TurnWriter } from "../codec/request/turn-writer.js";
import type { Wire } from "../model/wire.js";
import type { AnthropicMessage, AnthropicRequestMessage } from "../wires/anthropic/schema.js";
import { anthropic } from "../wires/anthropic/write-turns.js";
import type { BedrockMessage, BedrockRequestMessage } from "../wires/bedrock/schema.js";
import { bedrock } from "../wires/bedrock/write-turns.js";
import type { CohereMessage, CohereRequestMessage } from "../wires/cohere/schema.js";
import { cohere } from "../wires/cohere/write-turns.js";
import type { GeminiContent } from "../wires/gemini/schema.js";
import { gemini } from "../wires/gemini/write-turns.js";
import type { InteractionsRequestStep, InteractionsStep } from "../wires/gemini-interactions/schema.js";
import { geminiInteractions } from "../wires/gemini-interactions/write-turns.js";
import type { OllamaMessage, OllamaRequestMessage } from "../wires/ollama/schema.js";
import { ollama } from "../wires/ollama/write-turns.js";
import type { ChatMessage, ChatRequestMessage } from "../wires/openai-chat/schema.js";
import { openaiChat } from "../wires/openai-chat/write-turns.js";
import type { ResponsesItem, ResponsesRequestItem } from "../wires/openai-responses/schema.js";
import { openaiResponses } from "../wires/openai-responses/write-turns.js";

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

export const WRITERS: { [W in Wire]: TurnWriter<RequestMessage[W]> } = {
  "openai-chat": openaiChat,
  "openai-responses": openaiResponses,
  anthropic,
  gemini,
  "gemini-interactions": geminiInteractions,
  ollama,
  cohere,
  bedrock,
};
