import type { TurnWriter } from "../codec/request/turn-writer.js";
import type { Wire } from "../model/wire.js";
import type { AnthropicMessage } from "../wires/anthropic/schema.js";
import { anthropic } from "../wires/anthropic/write-turns.js";
import type { BedrockMessage } from "../wires/bedrock/schema.js";
import { bedrock } from "../wires/bedrock/write-turns.js";
import type { CohereMessage } from "../wires/cohere/schema.js";
import { cohere } from "../wires/cohere/write-turns.js";
import type { GeminiContent } from "../wires/gemini/schema.js";
import { gemini } from "../wires/gemini/write-turns.js";
import type { InteractionsStep } from "../wires/gemini-interactions/schema.js";
import { geminiInteractions } from "../wires/gemini-interactions/write-turns.js";
import type { OllamaMessage } from "../wires/ollama/schema.js";
import { ollama } from "../wires/ollama/write-turns.js";
import type { ChatMessage } from "../wires/openai-chat/schema.js";
import { openaiChat } from "../wires/openai-chat/write-turns.js";
import type { ResponsesItem } from "../wires/openai-responses/schema.js";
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

export const WRITERS: { [W in Wire]: TurnWriter<WireMessage[W]> } = {
  "openai-chat": openaiChat,
  "openai-responses": openaiResponses,
  anthropic,
  gemini,
  "gemini-interactions": geminiInteractions,
  ollama,
  cohere,
  bedrock,
};
