import type { ClientFormat, Endpoint } from "../../codec/client-format.js";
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
  readRequest: readGemini,
  StreamWriter: GeminiStreamWriter,
  response: writeGeminiResponse,
  error: geminiErrorWriter,
  envelope: { carrier: "call", padded: true },
};
