import { openaiErrorWriter } from "../../codec/answer/openai-error.js";
import type { ClientFormat } from "../../codec/client-format.js";
import { chatAnswers } from "./check-answer.js";
import { readChat } from "./read-request.js";
import { writeChatResponse } from "./write-response.js";
import { ChatStreamWriter } from "./write-stream.js";

export const chatClient: ClientFormat = {
  endpoint: (path) => (path.endsWith("/chat/completions") ? {} : undefined),
  readRequest: readChat,
  StreamWriter: ChatStreamWriter,
  response: writeChatResponse,
  own: chatAnswers,
  error: openaiErrorWriter,
  envelope: { carrier: "call", padded: false },
};
