import type { WireDefinition } from "../codec/adapter.js";
import type { Wire } from "../model/wire.js";
import type { JsonObject } from "../util/json.js";
import { anthropic } from "../wires/anthropic/read-stream.js";
import { bedrock } from "../wires/bedrock/read-stream.js";
import { cohere } from "../wires/cohere/read-stream.js";
import { gemini } from "../wires/gemini/read-stream.js";
import { geminiInteractions } from "../wires/gemini-interactions/read-stream.js";
import { ollama } from "../wires/ollama/read-stream.js";
import { openaiChat } from "../wires/openai-chat/read-stream.js";
import { openaiResponses } from "../wires/openai-responses/read-stream.js";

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
