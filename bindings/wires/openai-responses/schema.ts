import type { FunctionDeclaration } from "../../codec/request/writer.js";
import type { Effort } from "../../model/host-profile.js";
import type { JsonObject } from "../../util/json.js";

export type Phase = "commentary" | "final_answer";
export type Content = { type: "output_text"; text: string; annotations: [] } | { type: "refusal"; refusal: string };

export type ResponsesItem =
  | { role: "user"; content: string }
  | { role: "assistant"; content: string; phase?: Phase }
  | { type: "message"; role: "assistant"; id: string; status: "completed"; phase?: Phase; content: Content[] }
  | {
      type: "reasoning";
      id: string;
      summary: { type: "summary_text"; text: string }[];
      content?: { type: "reasoning_text"; text: string }[];
      encrypted_content?: string;
    }
  | { type: "function_call"; id?: string; call_id: string; name: string; arguments: string; namespace?: string }
  | { type: "function_call_output"; call_id: string; output: string };

export type InputContent =
  | { type: "input_text"; text: string }
  | { type: "input_image"; image_url?: string; file_id?: string; detail: "auto" }
  | { type: "input_file"; filename?: string; file_data?: string; file_url?: string; file_id?: string };

export type ResponsesRequestItem =
  | ResponsesItem
  | { role: "user" | "system" | "developer"; content: string | InputContent[] }
  | { type: "function_call_output"; call_id: string; output: string | InputContent[] }
  | { type: "custom_tool_call"; id?: string; call_id: string; name: string; input: string; namespace?: string }
  | { type: "custom_tool_call_output"; call_id: string; output: string | InputContent[] };

export type ClientTool =
  | ({ type: "function"; strict: boolean } & FunctionDeclaration)
  | { type: "custom"; name: string; description?: string };
export type Namespace = { type: "namespace"; name: string; description: string; tools: ClientTool[] };

export interface ResponsesBody {
  model: string;
  stream?: boolean;
  store?: boolean;
  include?: "reasoning.encrypted_content"[];
  instructions?: string;
  tools?: (ClientTool | Namespace)[];
  input: ResponsesRequestItem[];
  tool_choice?: "auto" | "none" | "required" | { type: "function"; name: string } | { type: "custom"; name: string };
  parallel_tool_calls?: boolean;
  text?: {
    format:
      | { type: "json_object" }
      | { type: "json_schema"; name: string; description?: string; schema: JsonObject; strict: boolean };
  };
  reasoning?: { effort?: Effort; summary?: "auto" };
  max_output_tokens?: number;
  temperature?: number;
  top_p?: number;
}
