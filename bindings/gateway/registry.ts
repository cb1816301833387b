import type { ResponseWriter } from "../codec/answer/answer.js";
import type { ErrorWriter } from "../codec/answer/client-error.js";
import { openaiErrorWriter } from "../codec/answer/openai-error.js";
import type { RequestCleaner } from "../codec/answer/request-cleaner.js";
import type { ClientWire } from "../model/request.js";
import { cleanAnthropicRequest } from "../wires/anthropic/clean-request.js";
import { anthropicErrorWriter } from "../wires/anthropic/write-error.js";
import { writeAnthropicResponse } from "../wires/anthropic/write-response.js";
import { cleanGeminiRequest } from "../wires/gemini/clean-request.js";
import { geminiErrorWriter } from "../wires/gemini/write-error.js";
import { writeGeminiResponse } from "../wires/gemini/write-response.js";
import { cleanChatRequest } from "../wires/openai-chat/clean-request.js";
import { writeChatResponse } from "../wires/openai-chat/write-response.js";
import { cleanResponsesRequest } from "../wires/openai-responses/clean-request.js";
import { writeResponsesResponse } from "../wires/openai-responses/write-response.js";
import type { EnvelopeForm } from "./envelope/seal.js";

/** What a gateway needs of a wire to answer its clients, besides its stream writer. */
export interface ClientWriters {
  readonly response: ResponseWriter;
  readonly error: ErrorWriter;
  readonly envelope: EnvelopeForm;
  readonly cleanRequest: RequestCleaner;
}

export const CLIENT_WRITERS: Record<ClientWire, ClientWriters> = {
  "openai-chat": {
    response: writeChatResponse,
    cleanRequest: cleanChatRequest,
    error: openaiErrorWriter,
    envelope: { carrier: "call", padded: false },
  },
  "openai-responses": {
    response: writeResponsesResponse,
    cleanRequest: cleanResponsesRequest,
    error: openaiErrorWriter,
    envelope: { carrier: "reasoning", padded: false },
  },
  anthropic: {
    response: writeAnthropicResponse,
    cleanRequest: cleanAnthropicRequest,
    error: anthropicErrorWriter,
    envelope: { carrier: "reasoning", padded: false },
  },
  gemini: {
    response: writeGeminiResponse,
    cleanRequest: cleanGeminiRequest,
    error: geminiErrorWriter,
    envelope: { carrier: "call", padded: true },
  },
};
