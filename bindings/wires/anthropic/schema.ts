import type { ClaudeEffort, ClaudeThinking } from "../../codec/request/claude.js";
import type { CacheControl } from "../../codec/request/writer.js";
import type { JsonObject, JsonValue } from "../../util/json.js";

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

export type TextBlock = { type: "text"; text: string; cache_control?: CacheControl };
type Source<MediaType> = { type: "base64"; media_type: MediaType; data: string } | { type: "url"; url: string };
export type InputBlock =
  | TextBlock
  | { type: "image"; source: Source<"image/png" | "image/jpeg" | "image/gif" | "image/webp"> }
  | { type: "document"; source: Source<"application/pdf">; title?: string };
export type RichResultBlock = Omit<ResultBlock, "content"> & { content: string | InputBlock[] };

export type AnthropicRequestMessage =
  | { role: "user"; content: string | (InputBlock | RichResultBlock)[] }
  | { role: "system"; content: string | TextBlock[] }
  | { role: "assistant"; content: Block[] };

export interface AnthropicTool {
  name: string;
  description?: string;
  input_schema: { type: "object"; [keyword: string]: JsonValue };
  strict?: boolean;
}

export type AnthropicToolChoice =
  | { type: "none" }
  | (({ type: "auto" } | { type: "any" } | { type: "tool"; name: string }) & { disable_parallel_tool_use?: boolean });

export interface AnthropicBody {
  model: string;
  max_tokens: number;
  stream?: boolean;
  system?: TextBlock[];
  tools?: AnthropicTool[];
  messages: AnthropicRequestMessage[];
  tool_choice?: AnthropicToolChoice;
  thinking?: ClaudeThinking;
  output_config?: { effort?: ClaudeEffort; format?: { type: "json_schema"; schema: JsonObject } };
  temperature?: number;
  top_p?: number;
  top_k?: number;
  stop_sequences?: string[];
}
