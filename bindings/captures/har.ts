import { count, list, object, string } from "../codec/fields.js";
import { fromBase64 } from "../util/base64.js";
import { type JsonObject, type JsonValue, parseJson } from "../util/json.js";
import { decodeUtf8, encodeUtf8 } from "../util/utf8.js";
import { addHeader, hasFailed, type ResponseHead } from "./http-head.js";

/** An entry that may be an LLM call. */
export interface HarEntry {
  /** The method, host and path. The query and the user info can hold a key. */
  label: string;
  /** Absent if the request got no response. */
  response: ResponseHead | undefined;
  body: Uint8Array;
  /** Whether the request alone shows it to be an LLM call. If not, only a body of a known wire does. */
  isCall: boolean;
}

const CALL_PATH =
  /(\/(chat\/completions|responses|v1\/messages|interactions|api\/(chat|generate)|v2\/chat)|\/(converse|invoke)[a-z-]*|:(stream)?(generateContent|rawPredict))\/?$/i;
/** Other services use these paths too. */
const COMMON_PATH =
  /(?<!v1|v1beta|codex)\/(responses|interactions)\/?$|\/(api\/(chat|generate)|v1\/messages|invoke)\/?$/;
const FETCHED_ANSWER = /\/(responses|interactions)\/[^/]+$/;
const SECRET_NAME = /auth|key|token|secret/i;
const MIN_SECRET_LENGTH = 8;

export function startsLikeHar(text: string): boolean {
  return /^\{\s*"log"\s*:\s*\{/.test(text);
}

export function isHar(value: JsonObject): boolean {
  return Array.isArray(object(value.log).entries);
}

function pairsOf(pairs: JsonValue | undefined): [name: string, value: string][] {
  return list(pairs).map((pair) => [string(object(pair).name), string(object(pair).value)]);
}

function bodyOf({ text, encoding }: JsonObject): Uint8Array {
  return (encoding === "base64" ? fromBase64(string(text)) : undefined) ?? encodeUtf8(string(text));
}

/** A refusal may quote the request's key: `Incorrect API key provided: sk-…`. */
function withoutKeys(body: Uint8Array, request: JsonObject, url: URL): Uint8Array {
  let text = decodeUtf8(body);
  for (const [name, value] of [...pairsOf(request.headers), ...url.searchParams]) {
    const secret = value.replace(/^\w+ /, "");
    const isSecret = SECRET_NAME.test(name) && !name.startsWith(":") && secret.length >= MIN_SECRET_LENGTH;
    if (isSecret) text = text.replaceAll(secret, "[key]");
  }
  return encodeUtf8(text);
}

function asksModel(path: string, { postData }: JsonObject): boolean {
  const { text } = object(postData);
  const { model, messages } = object(parseJson(string(text)));
  if (!CALL_PATH.test(path)) return typeof model === "string" && Array.isArray(messages) && !/count|token/i.test(path);
  return !COMMON_PATH.test(path) || model !== undefined || text === undefined;
}

function readEntry({ request: sent, response: received }: JsonObject): HarEntry | [] {
  const [request, response] = [object(sent), object(received)];
  if (!URL.canParse(string(request.url))) return [];
  const url = new URL(string(request.url));
  const method = string(request.method).toUpperCase();
  const content = object(response.content);
  const fetchesAnswer = FETCHED_ANSWER.test(url.pathname) || string(content.mimeType).includes("event-stream");
  if (method !== "POST" && !(method === "GET" && fetchesAnswer)) return [];

  const head = count(response.status) > 0 ? { status: count(response.status), headers: new Headers() } : undefined;
  if (head) for (const [name, value] of pairsOf(response.headers)) addHeader(head.headers, name, value);
  const body = hasFailed(head) ? withoutKeys(bodyOf(content), request, url) : bodyOf(content);
  // An app's own route may take a provider's request and answer in a form of its own.
  const answersAsProvider = CALL_PATH.test(url.pathname) || hasFailed(head);
  const isRedirect = head !== undefined && head.status >= 300 && head.status < 400;
  const isCall = method === "POST" && answersAsProvider && !isRedirect && asksModel(url.pathname, request);
  return { label: `${method} ${url.host}${url.pathname}`, response: head, body, isCall };
}

export function readHar(har: JsonObject): HarEntry[] {
  return list(object(har.log).entries).flatMap((entry) => readEntry(object(entry)));
}
