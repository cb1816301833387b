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
