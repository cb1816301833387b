import type { ClientFormat } from "../../codec/client-format.js";
import { responsesAnswers } from "./check-answer.js";
import { readResponses } from "./read-request.js";
import { responsesErrorWriter } from "./write-error.js";
import { writeResponsesResponse } from "./write-response.js";
import { ResponsesStreamWriter } from "./write-stream.js";

export const responsesClient: ClientFormat = {
  endpoint: (path) => (path.endsWith("/responses") ? {} : undefined),
  readRequest: readResponses,
  StreamWriter: ResponsesStreamWriter,
  response: writeResponsesResponse,
  own: responsesAnswers,
  error: responsesErrorWriter,
  envelope: { carrier: "reasoning", padded: false },
};
