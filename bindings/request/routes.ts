import type { ClientWire } from "../model/request.js";

/** What a path says of its request. Only Gemini names the model and the form of the answer there. */
export interface Route {
  wire: ClientWire;
  model?: string;
  stream?: boolean;
}

const GEMINI = /\/(?:models|(tunedModels))\/(.+)(?::|%3[Aa])(generateContent|streamGenerateContent)$/;

function unescaped(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** The route that a path ends in, whatever its prefix and query, or `undefined` if it starts no generation. */
export function routeOf(pathAndQuery: string): Route | undefined {
  const query = pathAndQuery.indexOf("?");
  let path = query < 0 ? pathAndQuery : pathAndQuery.slice(0, query);
  if (path.endsWith("/")) path = path.slice(0, -1);
  if (path.endsWith("/chat/completions")) return { wire: "openai-chat" };
  if (path.endsWith("/responses")) return { wire: "openai-responses" };
  if (path.endsWith("/messages")) return { wire: "anthropic" };
  const [, tuned, name, method] = (path.endsWith("enerateContent") && GEMINI.exec(path)) || [];
  if (name === undefined) return undefined;
  return {
    wire: "gemini",
    model: `${tuned ? "tunedModels/" : ""}${unescaped(name)}`,
    stream: method !== "generateContent",
  };
}
