import type { ClientFormat, Endpoint } from "../../codec/client-format.js";
import { geminiAnswers } from "./check-answer.js";
import { readGemini } from "./read-request.js";
import { geminiErrorWriter } from "./write-error.js";
import { writeGeminiResponse } from "./write-response.js";
import { GeminiStreamWriter } from "./write-stream.js";

const PATH = /\/(?:models|(tunedModels))\/(.+)(?::|%3[Aa])(generateContent|streamGenerateContent)$/;

function unescaped(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

function endpoint(path: string): Endpoint | undefined {
  const [, tuned, name, method] = (path.endsWith("enerateContent") && PATH.exec(path)) || [];
  if (name === undefined) return undefined;
  return { model: `${tuned ? "tunedModels/" : ""}${unescaped(name)}`, stream: method !== "generateContent" };
}

export const geminiClient: ClientFormat = {
  endpoint,
  // A path with no query at all may have had it cut off by the caller.
  streamsArray: (path) => /\?./.test(path) && !/[?&](\$|%24)?alt=sse(&|$)/i.test(path),
  readRequest: readGemini,
  StreamWriter: GeminiStreamWriter,
  response: writeGeminiResponse,
  own: geminiAnswers,
  error: geminiErrorWriter,
  envelope: { carrier: "call", padded: true },
};
