// Bedrock's JSON holds binary members as base64. The AWS SDK takes bytes there, and would encode base64 a second time.

import { list, object } from "../../codec/fields.js";
import { fromBase64 } from "../../util/base64.js";
import { isObject, type JsonValue } from "../../util/json.js";

type Failure = (message: string) => Error;

function decodeMember(holder: JsonValue | undefined, name: string, error: Failure): void {
  if (!isObject(holder) || typeof holder[name] !== "string") return;
  const bytes = fromBase64(holder[name]);
  if (!bytes) throw error(`A Bedrock block's ${name} is not base64`);
  Object.assign(holder, { [name]: bytes });
}

function decodeBlock(value: JsonValue, error: Failure): void {
  const block = object(value);
  decodeMember(block.reasoningContent, "redactedContent", error);
  for (const kind of ["image", "document", "audio", "video"]) decodeMember(object(block[kind]).source, "bytes", error);
  for (const inner of list(object(block.toolResult).content)) decodeBlock(inner, error);
}

/** Decodes, in place, the binary members of messages that a writer has just made. */
export function decodeBinaryMembers(messages: readonly unknown[], error: Failure): void {
  for (const message of messages as JsonValue[])
    for (const block of list(object(message).content)) decodeBlock(block, error);
}
