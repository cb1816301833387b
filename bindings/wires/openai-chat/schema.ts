import type { FunctionCall, ToolMessage } from "../../codec/request/function-calls.js";
import type { JsonObject } from "../../util/json.js";

export interface AssistantMessage {
  role: "assistant";
  content: string | { type: "text"; text: string }[] | null;
  refusal?: string;
  tool_calls?: (FunctionCall & { extra_content?: JsonObject })[];
  reasoning?: string;
  reasoning_content?: string;
  reasoning_details?: JsonObject[];
  reasoning_opaque?: string;
  reasoning_text?: string;
}

export type ChatMessage = { role: "user"; content: string } | AssistantMessage | ToolMessage;
