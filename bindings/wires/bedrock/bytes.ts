// Bedrock's JSON holds binary members as base64. The AWS SDK takes bytes there, and would encode base64 a second time.

import { list, object } from "../../codec/fields.js";
import { isObject, type JsonValue } from "../../util/json.js";
import type { BedrockMessage } from "./schema.js";

function decodeMember(holder: JsonValue | undefined, name: string): void {
  if (!isObject(holder) || typeof holder[name] !== "string") return;
  try {
    const bytes = Uint8Array.from(atob(holder[name]), (character) => character.charCodeAt(0));
    Object.assign(holder, { [name]: bytes });
  } catch {
    throw new TypeError(`A Bedrock block's ${name} is not base64`);
  }
}

function decodeBlock(value: JsonValue): void {
  const block = object(value);
  decodeMember(block.reasoningContent, "redactedContent");
  for (const kind of ["image", "document", "audio", "video"]) decodeMember(object(block[kind]).source, "bytes");
  for (const inner of list(object(block.toolResult).content)) decodeBlock(inner);
}

/** Decodes, in place, the binary members of messages that a writer has just made. */
export function withBytes(messages: BedrockMessage[]): BedrockMessage<Uint8Array>[] {
  for (const { content } of messages) for (const block of content) decodeBlock(block);
  return messages as BedrockMessage<never>[];
}
