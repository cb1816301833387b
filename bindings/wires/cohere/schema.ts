import type { FunctionCall, ToolMessage } from "../../codec/request/function-calls.js";
import type { JsonValue } from "../../util/json.js";

export type Content = { type: "text"; text: string } | { type: "thinking"; thinking: string };

export interface AssistantMessage {
  role: "assistant";
  content?: Content[];
  tool_plan?: string;
  tool_calls?: FunctionCall[];
  citations?: JsonValue[];
}

export type CohereMessage = { role: "user"; content: string } | AssistantMessage | ToolMessage;
