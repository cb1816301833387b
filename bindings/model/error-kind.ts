import { isObject, type JsonObject, type JsonValue, parseJson } from "../util/json.js";
import type { ErrorKind, ProviderError } from "./stream-error.js";

/**
 * Tried in order against a provider's codes, in lower case. `invalid_request_error` is not among them, since OpenAI
 * gives that type to a bad key and an unknown model too.
 */
const BY_CODE: [ErrorKind, RegExp][] = [
  ["quota", /insufficient_quota|quota_?exceeded|credit_balance|spend_limit|usage_limit|billing|payment_required/],
  ["context-length", /context_length|exceed_context_size|context_window/],
  ["content-filter", /content_filter|invalid_prompt|_policy/],
  ["rate-limit", /rate_?limit|throttling|resource_exhausted|too_?many_?requests/],
  ["overloaded", /overloaded|unavailable|modelnotready|insufficient_system_resource|slow_down/],
  ["auth", /api_key|authenticat|unauthorized|permission|accessdenied|forbidden|unrecognizedclient|expiredtoken/],
  ["not-found", /not_?found|invalid_model/],
  ["server", /server_?error|api_error|internal|timeout|deadline_exceeded|model(stream)?error|network_error|malformed_/],
  ["server", /tool_use_failed|unexpected_tool_call/],
];
const QUOTA_WORDS =
  /credit balance|insufficient (balance|credits)|api usage limits|spending limit|(tokens|requests) per day|calls \/ month|limit: 0\b|enable billing|billing account/;
const RATE_WORDS = /rate.?limit|too many requests|per min|please wait/;
const OVERFLOW_WORDS =
  /(prompt|input) is too long|exceeds? (the )?(model's |available )?(maximum )?context|maximum (context|prompt) length|model's context length|input token count.{0,40} exceeds|too many tokens|reduce the length of the messages|maximum allowed input length|context size has been exceeded/;
const BY_WORDS: [ErrorKind, RegExp][] = [
  ["content-filter", /content (filtering|management) policy|input was flagged/],
  ["auth", /(incorrect|invalid) api key|api key (not valid|is invalid)/],
  ["not-found", /model not found|not a valid model id|model identifier is invalid/],
  ["overloaded", /overloaded/],
  // llama.cpp gives 500 for a request that can never work.
  ["invalid-request", /input is not supported/],
];
const BY_STATUS: Record<number, ErrorKind> = {
  401: "auth",
  402: "quota",
  403: "auth",
  404: "not-found",
  408: "server",
  424: "server",
  429: "rate-limit",
  498: "auth",
  503: "overloaded",
  529: "overloaded",
};
/** Only the start of a message is searched, since some quote the whole request after their reason. */
const SEARCHED_LENGTH = 1000;
/** This also bounds the nesting of an upstream's error, which no limit of the stream has checked. */
const MAX_INNER_LENGTH = 3000;
const CODE_NAMES = ["type", "status", "reason", "quotaId"];

function firstMatch(table: [ErrorKind, RegExp][], text: string): ErrorKind | undefined {
  return table.find(([, pattern]) => pattern.test(text))?.[0];
}

/** The strings under any of these names in an error's body, at any depth. */
function collect(value: JsonValue | undefined, names: string[]): string {
  if (Array.isArray(value)) return value.map((element) => collect(element, names)).join("");
  if (!isObject(value)) return "";
  const found = Object.entries(value).map(([name, member]) =>
    typeof member === "string" && names.includes(name)
      ? ` ${member.slice(0, SEARCHED_LENGTH)}`
      : collect(member, names),
  );
  return found.join("");
}

export function errorKind({ status, providerCode = "", message, raw }: ProviderError): ErrorKind {
  const { error, type = null } = isObject(raw) ? raw : ({} as JsonObject);
  const body = isObject(error) ? error : { type };
  const { raw: upstreams, reasons } = isObject(body.metadata) ? body.metadata : ({} as JsonObject);
  // OpenRouter lists the `reasons` for which it flagged an input, and passes on its upstream's error as JSON text.
  if (status === 403 && reasons) return "content-filter";
  const inner = typeof upstreams === "string" && upstreams.length < MAX_INNER_LENGTH ? parseJson(upstreams) : null;
  const codes = (providerCode + collect(body, CODE_NAMES) + collect(inner, ["code", ...CODE_NAMES])).toLowerCase();
  const words = message.slice(0, SEARCHED_LENGTH).toLowerCase();
  const byCode = firstMatch(BY_CODE, codes);
  const byStatus = status === undefined ? undefined : BY_STATUS[status];
  const isThrottled = byCode === "rate-limit" || status === 429;
  // Gemini gives a spent daily quota the code and the words of a rate limit. Only a detail says `PerDay`.
  if (byCode === "quota" || (isThrottled && /per.?day/.test(codes + words))) return "quota";
  if ((isThrottled || !byCode) && QUOTA_WORDS.test(words)) return "quota";
  if (isThrottled) return byCode === "overloaded" ? byCode : "rate-limit";
  if (byCode && byCode !== "server") return byCode;
  // Rate limits speak of tokens too, so they are ruled out before an overflow.
  if (RATE_WORDS.test(words) && !byStatus) return "rate-limit";
  if (OVERFLOW_WORDS.test(words)) return "context-length";
  const known = firstMatch(BY_WORDS, words) ?? byStatus ?? byCode;
  if (known) return known;
  // Only OpenRouter has this number for a code, and it means that the model is down.
  if (providerCode === "502") return "overloaded";
  if (status !== undefined && status >= 400) return status < 500 ? "invalid-request" : "server";
  return /invalid|validation|bad_?request|too_large|precondition/.test(codes) ? "invalid-request" : "other";
}

export function isRetryable(kind: ErrorKind): boolean {
  return kind === "rate-limit" || kind === "overloaded" || kind === "server";
}
