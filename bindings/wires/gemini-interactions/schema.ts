import type { FunctionDeclaration } from "../../codec/request/writer.js";
import type { JsonObject } from "../../util/json.js";

export type Content = { type: "text"; text: string };

export type InteractionsStep =
  | { type: "user_input"; content: Content[] }
  | { type: "model_output"; content: Content[] }
  | { type: "thought"; signature?: string; summary?: Content[] }
  | { type: "function_call"; id: string; name: string; arguments: JsonObject; signature?: string }
  | { type: "function_result"; call_id: string; name: string; result: string | JsonObject; is_error?: boolean };

type Source = { mime_type?: string; data?: string; uri?: string };
export type ResultContent = Content | ({ type: "image" } & Source);
export type InputContent =
  ResultContent | ({ type: "audio" } & Source) | ({ type: "video" } & Source) | ({ type: "document" } & Source);

export type InteractionsRequestStep =
  | InteractionsStep
  | { type: "user_input"; content: InputContent[] }
  | { type: "function_result"; call_id: string; name: string; result: ResultContent[] };

export interface InteractionsBody {
  model: string;
  stream?: boolean;
  store: boolean;
  system_instruction?: string;
  tools?: ({ type: "function" } & FunctionDeclaration)[];
  input: InteractionsRequestStep[];
  response_format?: { type: "text"; mime_type: "application/json"; schema?: JsonObject };
  generation_config?: {
    max_output_tokens?: number;
    temperature?: number;
    top_p?: number;
    seed?: number;
    stop_sequences?: string[];
    thinking_level?: "minimal" | "low" | "medium" | "high";
    thinking_summaries?: "auto" | "none";
    tool_choice?: "auto" | "none" | "any" | { allowed_tools: { mode: "any"; tools: string[] } };
  };
}
