import type { BodyWriter } from "../codec/request/writer.js";
import type { Wire } from "../model/wire.js";
import type { AnthropicBody } from "../wires/anthropic/schema.js";
import { writeAnthropicBody } from "../wires/anthropic/write-request.js";
import type { BedrockBody } from "../wires/bedrock/schema.js";
import { writeBedrockBody } from "../wires/bedrock/write-request.js";
import type { CohereBody } from "../wires/cohere/schema.js";
import { writeCohereBody } from "../wires/cohere/write-request.js";
import type { GeminiBody } from "../wires/gemini/schema.js";
import { writeGeminiBody } from "../wires/gemini/write-request.js";
import type { InteractionsBody } from "../wires/gemini-interactions/schema.js";
import { writeInteractionsBody } from "../wires/gemini-interactions/write-request.js";
import type { OllamaBody } from "../wires/ollama/schema.js";
import { writeOllamaBody } from "../wires/ollama/write-request.js";
import type { ChatBody } from "../wires/openai-chat/schema.js";
import { writeChatBody } from "../wires/openai-chat/write-request.js";
import type { ResponsesBody } from "../wires/openai-responses/schema.js";
import { writeResponsesBody } from "../wires/openai-responses/write-request.js";
import type { RequestMessage } from "./write-messages.js";

export interface WireBody {
  "openai-chat": ChatBody;
  "openai-responses": ResponsesBody;
  anthropic: AnthropicBody;
  gemini: GeminiBody;
  "gemini-interactions": InteractionsBody;
  ollama: OllamaBody;
  cohere: CohereBody;
  bedrock: BedrockBody;
}

export const BODY_WRITERS: { [W in Wire]: BodyWriter<WireBody[W], RequestMessage[W]> } = {
  "openai-chat": writeChatBody,
  "openai-responses": writeResponsesBody,
  anthropic: writeAnthropicBody,
  gemini: writeGeminiBody,
  "gemini-interactions": writeInteractionsBody,
  ollama: writeOllamaBody,
  cohere: writeCohereBody,
  bedrock: writeBedrockBody,
};
