// Saving an event changes some of them. This restores a form that the decoder reads.
import { list, object, string } from "../codec/fields.js";
import { fromBase64 } from "../util/base64.js";
import { isObject, type JsonObject, type JsonValue, parseJson } from "../util/json.js";
import { decodeUtf8 } from "../util/utf8.js";
import { factsOf } from "./registry.js";

/** Members whose keys the user or the model chose. */
const USER_DATA = ["args", "response"];
const BARE_ERROR_MEMBERS = ["message", "Message", "detail", "id", "code", "request_id", "messages"];
/** No SDK's schema is this deep. */
const SCHEMA_DEPTH = 12;

/** Google's Python SDK dumps `finishReason` as `finish_reason`, and every member that is not set as `null`. */
function camelCased(value: JsonValue, depth: number): JsonValue {
  if (typeof value !== "object" || value === null || depth > SCHEMA_DEPTH) return value;
  if (Array.isArray(value)) return value.map((element) => camelCased(element, depth + 1));
  const members = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(
    members.map(([key, member]) => [
      key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()),
      USER_DATA.includes(key) ? member : camelCased(member, depth + 1),
    ]),
  );
}

/** Base64 on the wire. `JSON.stringify` writes a `Uint8Array` as `{"0":123,…}`, and a `Buffer` as `{"data":[123,…]}`. */
function bytesOf(value: JsonValue | undefined): Uint8Array | undefined {
  if (typeof value === "string") return fromBase64(value);
  if (!isObject(value)) return undefined;
  return Uint8Array.from((value.type === "Buffer" ? list(value.data) : Object.values(value)) as number[]);
}

/**
 * The message of an error body that was saved without its status, such as `{"message":"Forbidden"}`, or FastAPI's
 * `{"detail":[{"msg":"Field required"}]}`. A logger's line has a `message` too, but also a level or a time.
 */
function bareErrorMessage(event: JsonObject): string {
  const { message, Message, detail, errors, messages } = event;
  const isBare = Object.keys(event).every((key) => BARE_ERROR_MEMBERS.includes(key));
  if (!isBare && !listsErrors(event)) return "";
  return wordsOf(message ?? Message) || wordsOf(detail) || wordsOf(errors) || wordsOf(messages);
}

/** As Cloudflare's `{"success":false,"errors":[…],"messages":[]}`. A request's `messages` have roles, or a model. */
function listsErrors(event: JsonObject): boolean {
  const { errors, messages, success, model, level } = event;
  if (!(errors || messages) || success === true || model || level) return false;
  const isRefusal = success === false || Boolean(errors || event.detail) || Number(event.status ?? event.code) >= 400;
  return (isRefusal || !list(messages).some((turn) => object(turn).role)) && !factsOf(event);
}

function wordsOf(said: JsonValue | undefined): string {
  const words = [said].flat().map((entry) => (isObject(entry) ? string(entry.message ?? entry.msg) : string(entry)));
  return words.filter(Boolean).join("; ");
}

/** The event in its usual form, if it was in a wrapper, in Python's spelling or a bare error. Any other event is returned as it is. */
export function unwrapEvent(event: JsonObject): JsonObject {
  // Bedrock's InvokeModelWithResponseStream.
  const inner = bytesOf(object(event.chunk).bytes);
  if (inner) return object(parseJson(decodeUtf8(inner)));
  // Mistral's SDK, and logs of SSE events.
  const isWrapped = Object.keys(event).every((key) => ["data", "event", "id", "retry"].includes(key));
  const data = isWrapped && typeof event.data === "string" ? parseJson(event.data) : event.data;
  if (isWrapped && isObject(data)) return data;
  const message = bareErrorMessage(event);
  if (message) return { error: { ...event, message } };
  const isPythonGemini = "candidates" in event && ("usage_metadata" in event || "model_version" in event);
  return isPythonGemini ? object(camelCased(event, 0)) : event;
}

/** What to give the decoder's `pushEvent` for a line of a log. */
export function restoreEvent(event: JsonObject, text: string): JsonObject | string {
  const { contentBlockDelta, candidates, sdkHttpResponse } = event;
  const reasoning = object(object(object(contentBlockDelta).delta).reasoningContent);
  if (isObject(reasoning.redactedContent))
    Object.assign(reasoning, { redactedContent: bytesOf(reasoning.redactedContent) });
  // Gemini's arguments are objects, so only the text keeps their big integers exact.
  return candidates && !sdkHttpResponse && text !== "" ? text : event;
}
