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
