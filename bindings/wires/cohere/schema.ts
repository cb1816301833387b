import type { FunctionCall, FunctionDeclaration, ToolMessage } from "../../codec/request/writer.js";
import type { JsonObject, JsonValue } from "../../util/json.js";

export type Content = { type: "text"; text: string } | { type: "thinking"; thinking: string };

export interface AssistantMessage {
  role: "assistant";
  content?: Content[];
  tool_plan?: string;
  tool_calls?: FunctionCall[];
  citations?: JsonValue[];
}

export type CohereMessage = { role: "user"; content: string } | AssistantMessage | ToolMessage;

export type UserContent = { type: "text"; text: string } | { type: "image_url"; image_url: { url: string } };
export type CohereRequestMessage =
  CohereMessage | { role: "user"; content: UserContent[] } | { role: "system"; content: string };

export interface CohereBody {
  model: string;
  stream?: boolean;
  tools?: { type: "function"; function: FunctionDeclaration }[];
  messages: CohereRequestMessage[];
  tool_choice?: "REQUIRED" | "NONE";
  response_format?: { type: "json_object"; json_schema?: JsonObject };
  thinking?: { type: "enabled" | "disabled"; token_budget?: number };
  max_tokens?: number;
  temperature?: number;
  p?: number;
  k?: number;
  seed?: number;
  stop_sequences?: string[];
}
