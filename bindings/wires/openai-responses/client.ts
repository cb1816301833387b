import { openaiErrorWriter } from "../../codec/answer/openai-error.js";
import type { ClientFormat } from "../../codec/client-format.js";
import { readResponses } from "./read-request.js";
import { writeResponsesResponse } from "./write-response.js";
import { ResponsesStreamWriter } from "./write-stream.js";

export const responsesClient: ClientFormat = {
  endpoint: (path) => (path.endsWith("/responses") ? {} : undefined),
  readRequest: readResponses,
  StreamWriter: ResponsesStreamWriter,
  response: writeResponsesResponse,
  error: openaiErrorWriter,
  envelope: { carrier: "reasoning", padded: false },
};
