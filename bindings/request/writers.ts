import type { RequestWriter } from "../codec/request/request-writer.js";
import type { Wire } from "../model/wire.js";
import type { AnthropicBody } from "../wires/anthropic/schema.js";
import { anthropicRequests } from "../wires/anthropic/write-request.js";
import type { BedrockBody } from "../wires/bedrock/schema.js";
import { bedrockRequests } from "../wires/bedrock/write-request.js";
import type { CohereBody } from "../wires/cohere/schema.js";
import { cohereRequests } from "../wires/cohere/write-request.js";
import type { GeminiBody } from "../wires/gemini/schema.js";
import { geminiRequests } from "../wires/gemini/write-request.js";
import type { InteractionsBody } from "../wires/gemini-interactions/schema.js";
import { interactionsRequests } from "../wires/gemini-interactions/write-request.js";
import type { OllamaBody } from "../wires/ollama/schema.js";
import { ollamaRequests } from "../wires/ollama/write-request.js";
import type { ChatBody } from "../wires/openai-chat/schema.js";
import { chatRequests } from "../wires/openai-chat/write-request.js";
import type { ResponsesBody } from "../wires/openai-responses/schema.js";
import { responsesRequests } from "../wires/openai-responses/write-request.js";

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

export const WRITERS: { [W in Wire]: RequestWriter<WireBody[W]> } = {
  "openai-chat": chatRequests,
  "openai-responses": responsesRequests,
  anthropic: anthropicRequests,
  gemini: geminiRequests,
  "gemini-interactions": interactionsRequests,
  ollama: ollamaRequests,
  cohere: cohereRequests,
  bedrock: bedrockRequests,
};
