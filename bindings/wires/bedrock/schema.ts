import type { JsonObject } from "../../util/json.js";

export type Block<Binary = string> =
  | { text: string }
  | { toolUse: { toolUseId: string; name: string; input: JsonObject } }
  | { toolResult: { toolUseId: string; content: ({ text: string } | { json: JsonObject })[]; status?: "error" } }
  | { reasoningContent: { reasoningText: { text: string; signature?: string } } | { redactedContent: Binary } };

/** `Binary` is base64 text on the wire, and bytes for the AWS SDK. */
export interface BedrockMessage<Binary = string> {
  role: "user" | "assistant";
  content: Block<Binary>[];
}

export type CachePoint = { cachePoint: { type: "default"; ttl?: "5m" | "1h" } };
type Source<Binary> = { bytes: Binary };
export type MediaBlock<Binary = string> =
  | { image: { format: "png" | "jpeg" | "gif" | "webp"; source: Source<Binary> } }
  | { document: { format: "pdf" | "doc" | "docx" | "xls" | "xlsx"; name: string; source: Source<Binary> } };
export type ResultContent<Binary = string> = { text: string } | { json: JsonObject } | MediaBlock<Binary>;
export type RequestBlock<Binary = string> =
  | Block<Binary>
  | MediaBlock<Binary>
  | CachePoint
  | { toolResult: { toolUseId: string; content: ResultContent<Binary>[]; status?: "error" } };

export interface BedrockRequestMessage<Binary = string> {
  role: "user" | "assistant";
  content: RequestBlock<Binary>[];
}

export type BedrockTool =
  | { toolSpec: { name: string; description?: string; inputSchema: { json: JsonObject }; strict?: boolean } }
  | CachePoint;
export type BedrockToolChoice =
  { auto: Record<string, never> } | { any: Record<string, never> } | { tool: { name: string } };

export interface BedrockBody<Binary = string> {
  system?: ({ text: string } | CachePoint)[];
  toolConfig?: { tools: BedrockTool[]; toolChoice?: BedrockToolChoice };
  messages: BedrockRequestMessage<Binary>[];
  inferenceConfig?: { maxTokens?: number; temperature?: number; topP?: number; stopSequences?: string[] };
  outputConfig?: { textFormat: { type: "json_schema"; structure: { jsonSchema: { name: string; schema: string } } } };
  additionalModelRequestFields?: JsonObject;
}
