import type { FunctionCall, FunctionDeclaration, ToolMessage } from "../../codec/request/writer.js";
import type { Effort } from "../../model/host-profile.js";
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
  extra_content?: JsonObject;
}

export type ChatMessage = { role: "user"; content: string } | AssistantMessage | ToolMessage;

export type TextContent = { type: "text"; text: string };
export type UserContent =
  | TextContent
  | { type: "image_url"; image_url: { url: string } }
  | { type: "input_audio"; input_audio: { data: string; format: "wav" | "mp3" } }
  | { type: "file"; file: { filename?: string; file_data?: string; file_id?: string } };

export type ChatRequestMessage =
  | ChatMessage
  | { role: "user"; content: string | UserContent[] }
  | { role: "system"; content: string | TextContent[] }
  | { role: "developer"; content: string | TextContent[] };

export type ChatTool =
  | { type: "function"; function: FunctionDeclaration & { strict?: boolean } }
  | { type: "custom"; custom: { name: string; description?: string } };

export interface ChatBody {
  model: string;
  stream?: boolean;
  stream_options?: { include_usage: boolean };
  tools?: ChatTool[];
  messages: ChatRequestMessage[];
  tool_choice?:
    | "auto"
    | "none"
    | "required"
    | { type: "function"; function: { name: string } }
    | { type: "custom"; custom: { name: string } };
  parallel_tool_calls?: boolean;
  response_format?:
    | { type: "json_object" }
    | {
        type: "json_schema";
        json_schema: { name: string; description?: string; schema: JsonObject; strict?: boolean };
      };
  reasoning_effort?: Effort;
  max_tokens?: number;
  max_completion_tokens?: number;
  temperature?: number;
  top_p?: number;
  top_k?: number;
  seed?: number;
  random_seed?: number;
  stop?: string[];
}
