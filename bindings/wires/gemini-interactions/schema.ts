import type { JsonObject } from "../../util/json.js";

export type Content = { type: "text"; text: string };

export type InteractionsStep =
  | { type: "user_input"; content: Content[] }
  | { type: "model_output"; content: Content[] }
  | { type: "thought"; signature?: string; summary?: Content[] }
  | { type: "function_call"; id: string; name: string; arguments: JsonObject; signature?: string }
  | { type: "function_result"; call_id: string; name: string; result: string | JsonObject; is_error?: boolean };
