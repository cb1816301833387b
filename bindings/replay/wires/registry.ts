import type { Wire } from "../../types/wire.js";
import type { Writer } from "../writer.js";
import { type AnthropicMessage, anthropic } from "./anthropic.js";
import { type BedrockMessage, bedrock } from "./bedrock.js";
import { type CohereMessage, cohere } from "./cohere.js";
import { type GeminiContent, gemini } from "./gemini.js";
import { geminiInteractions, type InteractionsStep } from "./gemini-interactions.js";
import { type OllamaMessage, ollama } from "./ollama.js";
import { type ChatMessage, openaiChat } from "./openai-chat.js";
import { openaiResponses, type ResponsesItem } from "./openai-responses.js";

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

export const WRITERS: { [W in Wire]: Writer<WireMessage[W]> } = {
  "openai-chat": openaiChat,
  "openai-responses": openaiResponses,
  anthropic,
  gemini,
  "gemini-interactions": geminiInteractions,
  ollama,
  cohere,
  bedrock,
};
