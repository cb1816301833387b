import { MAX_MESSAGE_LENGTH, type ProviderError } from "../model/stream-error.js";
import { compact, type Field, isObject, type JsonObject, parseEmbedded } from "../util/json.js";
import { isGiven, list, object, string, tokens } from "./fields.js";

/** MiniMax has `base_resp` in every answer, and reports a failure there, also under status 200. */
function baseCode({ base_resp }: JsonObject): number {
  return base_resp === undefined ? 0 : tokens(object(base_resp).status_code);
}

/** Whether the frame is an error in one of the forms that providers and their gateways share. */
export function reportsError(frame: JsonObject): boolean {
  const { error } = frame;
  if (typeof error !== "boolean" && isGiven(error)) return true;
  return frame.type === "error" || frame.object === "error" || baseCode(frame) !== 0;
}

const MAX_NESTING = 8;
const MAX_LISTED = 10;
const MS_PER_UNIT: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

/** A duration such as `36.5s`, `250ms` or `6m0s`. */
function durationMs(text: string): number | undefined {
  const terms = [...text.matchAll(/(\d{1,12}(?:\.\d+)?)(ms|h|m|s)/gy)];
  const total = terms.reduce((sum, [, amount, unit]) => sum + Number(amount) * (MS_PER_UNIT[unit as string] ?? 0), 0);
  return terms.length > 0 ? Math.round(total) : undefined;
}

/**
 * The delay that an error's body asks for: in Google's `{"@type":"…/google.rpc.RetryInfo","retryDelay":"36.5s"}`, in
 * ChatGPT's `resets_in_seconds` or `resets_at`, in a Responses event's `headers`, or in the words "try again in 1.2s".
 */
function statedDelayMs(error: JsonObject, message: string): number | undefined {
  const { details, resets_in_seconds, resets_at, headers } = error;
  const seconds = resets_in_seconds ?? object(headers)["retry-after"];
  const info = list(details).find((detail) => string(object(detail)["@type"]).endsWith("google.rpc.RetryInfo"));
  if (info) return durationMs(string(object(info).retryDelay).slice(0, 64));
  if (typeof seconds === "number" || string(seconds)) return durationMs(`${seconds}s`.slice(0, 64));
  if (typeof resets_at === "number") return Math.max(0, Math.round(resets_at * 1000 - Date.now()));
  return durationMs(/(?:try again|retry) in ([\d.hms]{2,32})/i.exec(message)?.[1] ?? "");
}

/** What an error says, down to the words of the innermost provider. */
export function wordsOf(field: Field, depth = MAX_NESTING): string {
  const value = depth > 0 ? parseEmbedded(field) : string(field);
  const inner = (member: Field): string => wordsOf(member, depth - 1);
  let words = "";
  if (Array.isArray(value)) {
    words = value.slice(0, MAX_LISTED).map(inner).filter(Boolean).join("; ");
  } else if (isObject(value)) {
    const { error, message, Message, detail, msg, loc, base_resp, metadata } = value;
    const first = isObject(error) ? error : undefined;
    for (const member of [first, message, Message, string(error), detail, msg, object(base_resp).status_msg]) {
      words ||= inner(member);
    }
    // FastAPI names the member in `{"loc":["body","messages",0],"msg":"…"}`.
    const path = list(loc).filter((step, at) => typeof step !== "object" && (at > 0 || step !== "body"));
    // OpenRouter says only "Provider returned error", and has the provider's own words in `metadata.raw`.
    words = [path.join("."), words, inner(object(metadata).raw)].filter(Boolean).join(": ");
  }
  return (words || string(field)).slice(0, MAX_MESSAGE_LENGTH + 1).toWellFormed();
}

/** The error itself, or that of the upstream which it quotes as JSON text. */
function innermost(body: JsonObject, depth = MAX_NESTING): JsonObject {
  const error = isObject(body.error) ? body.error : body;
  const [quoted] = [parseEmbedded(object(error.metadata).raw ?? error.message)].flat();
  return depth > 0 && isObject(quoted) ? innermost(quoted, depth - 1) : error;
}

/** Reads `x-should-retry`, which the SDKs of OpenAI and Anthropic let outrank the status. */
export function shouldRetry(header: Field): boolean | undefined {
  return header === "true" || header === "false" ? header === "true" : undefined;
}

/** Reads an error that is nested under `error`, or flat. */
export function providerError(raw: JsonObject, fallback = "The provider reported an error"): ProviderError {
  const details = isObject(raw.error) ? raw.error : raw;
  const inner = innermost(raw);
  const code = baseCode(raw) || details.code;
  const type = details.type === "error" ? "" : string(details.type);
  const message = wordsOf(raw) || fallback;
  // A Responses error on a WebSocket has its status beside it.
  const status = [code, raw.status].map(tokens).find((given) => given >= 400 && given < 600);
  return compact({
    fatal: true,
    code: "provider",
    message,
    status,
    providerCode: string(code) || string(details.status) || type || (typeof code === "number" ? `${code}` : undefined),
    param: string(inner.param) || string(details.param) || undefined,
    details: Array.isArray(inner.details) && inner.details.length > 0 ? inner.details : undefined,
    retryable: shouldRetry(object(details.headers)["x-should-retry"]),
    retryAfterMs: statedDelayMs(details, message) ?? statedDelayMs(inner, ""),
    requestId: string(raw.request_id) || undefined,
    raw,
  });
}

/** A finish reason that means the turn failed. */
export function failedFinish(native: string, raw: JsonObject, detail = ""): ProviderError {
  const message = detail || `The turn failed with ${native}`;
  return { fatal: true, code: "provider", message, providerCode: native, raw };
}
