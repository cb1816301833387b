import type { ResponseReader, StreamFormat } from "../codec/stream-reader.js";
import type { Wire } from "../model/wire.js";
import { readAnthropicResponse } from "../wires/anthropic/read-response.js";
import { anthropic } from "../wires/anthropic/read-stream.js";
import { readBedrockResponse } from "../wires/bedrock/read-response.js";
import { bedrock } from "../wires/bedrock/read-stream.js";
import { readCohereResponse } from "../wires/cohere/read-response.js";
import { cohere } from "../wires/cohere/read-stream.js";
import { gemini } from "../wires/gemini/read-stream.js";
import { readInteractionsResponse } from "../wires/gemini-interactions/read-response.js";
import { geminiInteractions } from "../wires/gemini-interactions/read-stream.js";
import { ollama } from "../wires/ollama/read-stream.js";
import { readChatResponse } from "../wires/openai-chat/read-response.js";
import { openaiChat } from "../wires/openai-chat/read-stream.js";
import { readResponsesResponse } from "../wires/openai-responses/read-response.js";
import { openaiResponses } from "../wires/openai-responses/read-stream.js";

interface Readers {
  stream: StreamFormat;
  /** `null` where a whole response has the form of a stream's frame. */
  response: ResponseReader | null;
}

export const READERS: Record<Wire, Readers> = {
  "openai-chat": { stream: openaiChat, response: readChatResponse },
  "openai-responses": { stream: openaiResponses, response: readResponsesResponse },
  anthropic: { stream: anthropic, response: readAnthropicResponse },
  gemini: { stream: gemini, response: null },
  "gemini-interactions": { stream: geminiInteractions, response: readInteractionsResponse },
  ollama: { stream: ollama, response: null },
  cohere: { stream: cohere, response: readCohereResponse },
  bedrock: { stream: bedrock, response: readBedrockResponse },
};

export const WIRE_NAMES = /* @__PURE__ */ Object.keys(READERS) as Wire[];
