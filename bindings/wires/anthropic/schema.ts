import type { JsonObject } from "../../util/json.js";

export type Block =
  | { type: "text"; text: string }
  | { type: "thinking"; thinking: string; signature: string }
  | { type: "redacted_thinking"; data: string }
  | { type: "tool_use"; id: string; name: string; input: JsonObject; toolset_name?: string };
export type ResultBlock = {
  type: "tool_result";
  tool_use_id: string;
  content: string;
  is_error?: boolean;
  toolset_name?: string;
};

export type AnthropicMessage =
  { role: "user"; content: string | ResultBlock[] } | { role: "assistant"; content: Block[] };
