import type { EventFacts, FactsReader } from "../codec/event-facts.js";
import type { Wire } from "../model/wire.js";
import type { JsonObject } from "../util/json.js";
import { anthropicFacts } from "../wires/anthropic/read-capture.js";
import { bedrockFacts } from "../wires/bedrock/read-capture.js";
import { cohereFacts } from "../wires/cohere/read-capture.js";
import { geminiFacts } from "../wires/gemini/read-capture.js";
import { interactionsFacts } from "../wires/gemini-interactions/read-capture.js";
import { ollamaFacts } from "../wires/ollama/read-capture.js";
import { chatFacts } from "../wires/openai-chat/read-capture.js";
import { responsesFacts } from "../wires/openai-responses/read-capture.js";

export interface WireFacts extends EventFacts {
  /** Absent on an error, and on `[DONE]`. */
  wire?: Wire;
}

const READERS: Record<Wire, FactsReader> = {
  "openai-chat": chatFacts,
  "openai-responses": responsesFacts,
  anthropic: anthropicFacts,
  gemini: geminiFacts,
  "gemini-interactions": interactionsFacts,
  ollama: ollamaFacts,
  cohere: cohereFacts,
  bedrock: bedrockFacts,
};

const WIRE_READERS = Object.entries(READERS) as [Wire, FactsReader][];

export const DONE: WireFacts = { role: "other", ends: "close" };

/** Nothing, for an event that is of no known wire and is no error. */
export function factsOf(event: JsonObject): WireFacts | undefined {
  for (const [wire, read] of WIRE_READERS) {
    const facts = read(event);
    if (facts) return { wire, ...facts };
  }
  const isError = Boolean(event.error) || event.type === "error" || event.object === "error";
  return isError ? { role: "error", ends: "finish" } : undefined;
}
