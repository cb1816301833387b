import type { JsonObject } from "../types/json.js";
import type { Wire } from "../types/wire.js";
import type { WireDefinition } from "./adapter.js";
import { anthropic } from "./anthropic.js";
import { bedrock } from "./bedrock.js";
import { cohere } from "./cohere.js";
import { gemini } from "./gemini/index.js";
import { geminiInteractions } from "./gemini-interactions.js";
import { ollama } from "./ollama.js";
import { openaiChat } from "./openai-chat/index.js";
import { openaiResponses } from "./openai-responses/index.js";

export const WIRES: Record<Wire, WireDefinition> = {
  "openai-chat": openaiChat,
  "openai-responses": openaiResponses,
  anthropic,
  gemini,
  "gemini-interactions": geminiInteractions,
  ollama,
  cohere,
  bedrock,
};

export const WIRE_NAMES = Object.keys(WIRES) as Wire[];

export function detectWire(frame: JsonObject): Wire | undefined {
  return WIRE_NAMES.find((wire) => WIRES[wire].recognizes(frame));
}
