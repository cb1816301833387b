import type { FunctionDeclaration } from "../../codec/request/writer.js";
import type { JsonObject } from "../../util/json.js";

export type OllamaMessage =
  | { role: "user"; content: string }
  | {
      role: "assistant";
      content: string;
      thinking?: string;
      images?: string[];
      tool_calls?: { id?: string; function: { name: string; arguments: JsonObject } }[];
    }
  | { role: "tool"; content: string; tool_name: string; tool_call_id?: string };

export type OllamaRequestMessage = OllamaMessage | { role: "user" | "system"; content: string; images?: string[] };

export interface OllamaBody {
  model: string;
  stream: boolean;
  truncate: boolean;
  shift: boolean;
  tools?: { type: "function"; function: FunctionDeclaration }[];
  messages: OllamaRequestMessage[];
  format?: "json" | JsonObject;
  think?: boolean | "low" | "medium" | "high";
  options?: {
    num_predict?: number;
    temperature?: number;
    top_p?: number;
    top_k?: number;
    seed?: number;
    stop?: string[];
  };
}
