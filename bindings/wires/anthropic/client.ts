import type { ClientFormat } from "../../codec/client-format.js";
import { anthropicAnswers } from "./check-answer.js";
import { readAnthropic } from "./read-request.js";
import { anthropicErrorWriter } from "./write-error.js";
import { writeAnthropicResponse } from "./write-response.js";
import { AnthropicStreamWriter } from "./write-stream.js";

export const anthropicClient: ClientFormat = {
  endpoint: (path) => (path.endsWith("/messages") ? {} : undefined),
  readRequest: readAnthropic,
  StreamWriter: AnthropicStreamWriter,
  response: writeAnthropicResponse,
  own: anthropicAnswers,
  error: anthropicErrorWriter,
  envelope: { carrier: "reasoning", padded: false },
};
