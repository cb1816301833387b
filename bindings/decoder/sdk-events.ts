// Vendor SDKs rename, wrap and change the events that they parse. This restores the form that was on the wire.

import { count, list, object, string } from "../codec/fields.js";
import { toBase64 } from "../util/base64.js";
import { isObject, type JsonObject, type JsonValue, setMember } from "../util/json.js";

const COHERE_TYPE = /^(message|content|tool-plan|tool-call|citation)-(start|delta|end)$/;
const SSE_FIELDS = ["data", "event", "id", "retry"];
/** Members whose keys the user or the model chose. No SDK renames inside them. */
const USER_DATA = ["arguments", "document", "tool_output", "metadata"];
/** No SDK's schema is this deep, so whatever lies below is as it was on the wire. */
const SCHEMA_DEPTH = 12;

function snakeCased(value: JsonValue, depth = 0): JsonValue {
  if (typeof value !== "object" || value === null || depth > SCHEMA_DEPTH) return value;
  if (Array.isArray(value)) return value.map((element) => snakeCased(element, depth + 1));
  // Mistral's SDK wraps a content part of a type that it does not know.
  if (value.isUnknown === true && value.raw !== undefined) return value.raw;
  const renamed: JsonObject = {};
  for (const [key, member] of Object.entries(value)) {
    const name = key.replace(/(?<=[a-z\d])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    if (member !== undefined)
      setMember(renamed, name, USER_DATA.includes(name) ? member : snakeCased(member, depth + 1));
  }
  return renamed;
}

function isCamelCaseChat({ choices, usage }: JsonObject): boolean {
  if (!Array.isArray(choices)) return false;
  const choice = object(choices[0]);
  return "finishReason" in choice || "toolCalls" in object(choice.delta) || "promptTokens" in object(usage);
}

/** Google's SDK adds the response's headers, and gives the Gemini API's `citationSources` Vertex's name. */
function fromGoogle({ sdkHttpResponse: _, ...frame }: JsonObject): JsonObject {
  const isVertex = "createTime" in frame;
  if (isVertex || !Array.isArray(frame.candidates)) return frame;
  frame.candidates = frame.candidates.map((candidate) => {
    const { citations, ...rest } = object(object(candidate).citationMetadata);
    return citations ? { ...object(candidate), citationMetadata: { ...rest, citationSources: citations } } : candidate;
  });
  return frame;
}

/** The AWS SDK decodes base64 to bytes, and gives a union member that it does not know as `$unknown: [name, value]`. */
function fromAws(value: JsonValue | Uint8Array, depth = 0): JsonValue {
  if (value instanceof Uint8Array) return toBase64(value);
  if (typeof value !== "object" || value === null || depth > SCHEMA_DEPTH) return value;
  if (Array.isArray(value)) return value.map((element) => fromAws(element, depth + 1));
  const members = Array.isArray(value.$unknown) ? [value.$unknown as [string, JsonValue]] : Object.entries(value);
  const given = members.filter(([, member]) => member !== undefined);
  return Object.fromEntries(
    given.map(([key, member]) => [key, key === "json" || key === "input" ? member : fromAws(member, depth + 1)]),
  );
}

function toWireForm(event: JsonObject): JsonObject {
  // Google's events inherit a `data` getter, which logs a warning when it is read.
  const isWrapped =
    Object.hasOwn(event, "data") && isObject(event.data) && Object.keys(event).every((key) => SSE_FIELDS.includes(key));
  const frame = isWrapped ? object(event.data) : event;
  const isCohere = COHERE_TYPE.test(string(frame.type)) || ("finishReason" in frame && "message" in frame);
  if (isCohere || isCamelCaseChat(frame)) return object(snakeCased(frame));
  if ("sdkHttpResponse" in frame) return fromGoogle(frame);
  if ("contentBlockDelta" in frame || "contentBlockStart" in frame || "stopReason" in frame)
    return object(fromAws(frame));
  return frame;
}

/**
 * Anthropic's `messages.stream()` builds its message inside the `message_start` event, so a late reader finds blocks
 * there that are about to be streamed. This removes them, from the block that `next` starts, and the stop reason.
 */
function withoutStreamedBlocks(start: JsonObject, next: JsonObject): JsonObject {
  if (next.type !== "content_block_start") return start;
  const message = object(start.message);
  const content = list(message.content);
  const { type, id } = object(next.content_block);
  const first = content.findIndex(
    (block, index) => index >= count(next.index) && object(block).type === type && object(block).id === id,
  );
  return first < 0 ? start : { ...start, message: { ...message, content: content.slice(0, first), stop_reason: null } };
}

/** Passes one stream's parsed events to `read` in their wire form. It never changes the caller's objects. */
export class SdkEvents {
  /** A `message_start` with content. Programmatic tool calling really sends one, and only the next event tells. */
  private heldStart: JsonObject | undefined;

  constructor(private readonly read: (frame: JsonObject) => void) {}

  push(event: JsonObject): void {
    const frame = toWireForm(event);
    if (this.heldStart && frame.type !== "ping") {
      this.heldStart = withoutStreamedBlocks(this.heldStart, frame);
      this.flush();
    }
    if (frame.type === "message_start" && list(object(frame.message).content).length > 0) this.heldStart = frame;
    else this.read(frame);
  }

  /** No further event will come, so a held start was sent as it is. */
  flush(): void {
    const start = this.heldStart;
    this.heldStart = undefined;
    if (start) this.read(start);
  }

  /** The next event will not be seen. A held start may hold half a call unless it stopped for calls, so its content goes. */
  cancel(): void {
    const message = object(this.heldStart?.message);
    if (this.heldStart && message.stop_reason !== "tool_use")
      this.heldStart = { ...this.heldStart, message: { ...message, content: [] } };
    this.flush();
  }
}
