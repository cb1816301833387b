import { list, object, string } from "../codec/fields.js";
import { fromBase64 } from "../util/base64.js";
import { isObject, type JsonObject, type JsonValue, parseJson } from "../util/json.js";
import { encodeUtf8 } from "../util/utf8.js";
import { addHeader, hasFailed, type ResponseHead } from "./http-head.js";
import { keysInJson, pairsOf } from "./keys/find.js";
import { isRandom } from "./keys/forms.js";
import { MASK } from "./keys/key-mask.js";

/** An entry that may be an LLM call. */
export interface HarEntry {
  /** The method, host and path. The query and the user info can hold a key. */
  label: string;
  /** Absent if the request got no response. */
  response: ResponseHead | undefined;
  body: Uint8Array;
  /** Whether the request alone shows it to be an LLM call. If not, only a body of a known wire does. */
  isCall: boolean;
  /** The keys in its address, headers, cookies and request body. */
  keys: string[];
}

const CALL_PATH =
  /(\/(chat\/completions|responses|v1\/messages|interactions|api\/(chat|generate)|v2\/chat)|\/(converse|invoke)[a-z-]*|:(stream)?(generateContent|rawPredict))\/?$/i;
/** Other services use these paths too. */
const COMMON_PATH =
  /(?<!v1|v1beta|codex)\/(responses|interactions)\/?$|\/(api\/(chat|generate)|v1\/messages|invoke)\/?$/;
const FETCHED_ANSWER = /\/(responses|interactions)\/[^/]+$/;
/** The start of a whole file, of its log, or of one entry. Loggers write `{"log":{…` too, but none of these members. */
const HAR_START =
  /\{\s*"(?:log"\s*:\s*\{\s*")?(?:(?:version"\s*:\s*"1\.\d"\s*,\s*")?(?:creator|browser)"\s*:\s*\{|(?:version"\s*:\s*"1\.\d"\s*,\s*")?(?:pages|entries)"\s*:\s*\[\s*\{|startedDateTime"|_initiator"|request"\s*:\s*\{\s*"(?:method|url|bodySize)")/;
/** A tool may wrap the file, as in `{"har":{"log":…}}`. */
const MAX_WRAPPERS = 3;

/** Where a HAR file starts in a text that does not parse, or -1. */
export function harStartIn(text: string): number {
  return text.search(HAR_START);
}

function isEntry(value: JsonValue): value is JsonObject {
  const { request, response, startedDateTime } = object(value);
  const { url, headers } = object(request);
  return typeof url === "string" && Boolean(startedDateTime || isObject(object(response).content) || list(headers)[0]);
}

/** The entries of a whole file, of its log alone, or of one entry. Nothing for other JSON. */
export function harEntriesOf(value: JsonValue, depth = 0): JsonObject[] | undefined {
  if (!isObject(value) || depth > MAX_WRAPPERS) return undefined;
  if (isEntry(value)) return [value];
  const { entries, version } = value as JsonObject;
  if (Array.isArray(entries) && (entries.some(isEntry) || (entries.length === 0 && version))) {
    return entries.filter(isEntry);
  }
  for (const member of Object.values<JsonValue>(value)) {
    const found = harEntriesOf(member, depth + 1);
    if (found) return found;
  }
  return undefined;
}

function bodyOf({ text, encoding }: JsonObject): Uint8Array {
  return (encoding === "base64" ? fromBase64(string(text)) : undefined) ?? encodeUtf8(string(text));
}

function asksModel(path: string, sent: JsonValue | undefined, hasBody: boolean): boolean {
  const { model, messages } = object(sent);
  if (!CALL_PATH.test(path)) return typeof model === "string" && Array.isArray(messages) && !/count|token/i.test(path);
  return !COMMON_PATH.test(path) || model !== undefined || !hasBody;
}

/** Nothing for an entry that cannot be an LLM call. */
export function readHarEntry({ request: sent, response: received }: JsonObject): HarEntry | undefined {
  const [request, response] = [object(sent), object(received)];
  if (!URL.canParse(string(request.url))) return undefined;
  const url = new URL(string(request.url));
  const method = string(request.method).toUpperCase();
  const content = object(response.content);
  const fetchesAnswer = FETCHED_ANSWER.test(url.pathname) || string(content.mimeType).includes("event-stream");
  if (method !== "POST" && !(method === "GET" && fetchesAnswer)) return undefined;

  const status = Number(response.status);
  const head = status > 0 ? { status, headers: new Headers() } : undefined;
  if (head) for (const [name, value] of pairsOf(response.headers)) addHeader(head.headers, name, value);
  const { text } = object(request.postData);
  const sentJson = parseJson(string(text));
  // An app's own route may take a provider's request and answer in a form of its own.
  const answersAsProvider = CALL_PATH.test(url.pathname) || hasFailed(head);
  const isRedirect = head !== undefined && head.status >= 300 && head.status < 400;
  const isCall =
    method === "POST" && answersAsProvider && !isRedirect && asksModel(url.pathname, sentJson, text !== undefined);
  // Some proxies take their key as a part of the path.
  const path = url.pathname.replace(/[\w-]{20,}/g, (word) => (isRandom(word) ? MASK : word));
  const keys = keysInJson([
    request,
    { cookies: response.cookies ?? [], headers: response.headers ?? [] },
    sentJson ?? null,
  ]);
  return { label: `${method} ${url.host}${path}`, response: head, body: bodyOf(content), isCall, keys };
}
