import { type Field, isObject, parseEmbedded } from "../util/json.js";
import { COMMON_DIALECT, HOST_DIALECTS } from "./host-dialects.js";
import type { ErrorKind, ProviderError } from "./stream-error.js";

/** Codes that name one fault of the request. `invalid_request_error` is none: OpenAI gives it to a bad key too. */
const REQUEST_CODES: ErrorKind[] = ["signature", "context-length", "content-filter", "invalid-request"];
/** These words outrank the other codes, which hosts use alike for a spent account and for a busy minute. */
const LIMIT_WORDS: ErrorKind[] = ["quota", "rate-limit"];
const LIMIT_CODES: ErrorKind[] = ["quota", "overloaded", "rate-limit"];
const ACCESS_CODES: ErrorKind[] = ["auth", "not-found"];
const OTHER_WORDS: ErrorKind[] = [
  "signature",
  "context-length",
  "content-filter",
  "auth",
  "not-found",
  "overloaded",
  "invalid-request",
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
const LONG_PERIOD = /per.?(day|month)|(daily|weekly|monthly) (\w+ )?(limit|quota)/;
const RATE_WORDS = /rate.?limit|too many requests|please wait/;
/** The output limit is at fault by itself, and not as part of a sum. */
const OUTPUT_WORDS = /(?<!(\+|and|plus) \W?)\bmax.(\w+_)?tokens[\W\d]{1,16}(must be less|exceeds|cannot be greater)/;
const STATED_CONTEXT = /(?:context length (?:is|of)|must be <=|\+ \d+ >) (\d+)/;
const STATED_OUTPUT =
  /(?:too large:|\d \+) (\d+)|\b(\d+) (?:(?:tokens )?(?:in|for) the (?:completion|output)|output tokens|`max_new)/;
/** Only the start of a message is searched, since some quote the whole request after their reason. */
const SEARCHED_LENGTH = 1000;
const SEARCHED_DEPTH = 12;
const CODE_NAMES = ["code", "type", "__type", "status", "reason", "quotaId"];
const NESTING_NAMES = ["error", "message", "metadata", "raw", "details", "violations", "innererror"];

/** The codes in an error's body, and in those of the upstreams that it quotes as JSON text. */
function codesIn(field: Field, depth = SEARCHED_DEPTH): string {
  const value = parseEmbedded(field);
  if (depth === 0 || typeof value !== "object" || value === null) return "";
  if (!isObject(value)) return value.map((element) => codesIn(element, depth - 1)).join("");
  const own = CODE_NAMES.map((name) => value[name]).filter((code) => typeof code === "string");
  const nested = NESTING_NAMES.map((name) => codesIn(value[name], depth - 1));
  return own.map((code) => ` ${code.slice(0, SEARCHED_LENGTH)}`).join("") + nested.join("");
}

function firstMatch(kinds: ErrorKind[], table: "codes" | "words", text: string): ErrorKind | undefined {
  const dialects = [COMMON_DIALECT, ...Object.values(HOST_DIALECTS)];
  return kinds.find((kind) => dialects.some((dialect) => dialect[table]?.[kind]?.test(text)));
}

function memberAt(body: Field, path: string): Field {
  return path.split(".").reduce((holder, key) => (isObject(holder) ? holder[key] : undefined), body);
}

function byOwnCode({ status, providerCode, raw }: ProviderError, provider: string): ErrorKind | undefined {
  const label = provider.toLowerCase().replace(/[^a-z]/g, "");
  // Any compatible host may go by OpenAI's name, or by that of its wire.
  const named = Object.keys(HOST_DIALECTS).find((name) => label.startsWith(name) && name !== "openai");
  for (const [name, { ownCodes = {}, form }] of Object.entries(HOST_DIALECTS)) {
    const hasForm = form && typeof memberAt(raw, form[0]) === form[1];
    if (named ? named !== name : !hasForm) continue;
    for (const [kind, codes] of Object.entries(ownCodes)) {
      if (codes.some((code) => code === status || `${code}` === providerCode)) return kind as ErrorKind;
    }
  }
  return undefined;
}

/** Whether words that sound like an overflow refuse an output limit that no shorter history would make room for. */
function blamesOutput(words: string): boolean {
  const [, before, after] = STATED_OUTPUT.exec(words) ?? [];
  return OUTPUT_WORDS.test(words) || Number(before ?? after) >= Number(STATED_CONTEXT.exec(words)?.[1]);
}

function bySigns({ status = 0, providerCode, raw }: ProviderError, codes: string, words: string): ErrorKind {
  // OpenRouter lists the `reasons` for which it flagged an input.
  if (status === 403 && memberAt(raw, "error.metadata.reasons")) return "content-filter";
  const byStatus = BY_STATUS[status];
  const byLimit = firstMatch(LIMIT_CODES, "codes", codes) ?? (status === 429 ? byStatus : undefined);
  const known =
    firstMatch(REQUEST_CODES, "codes", codes) ??
    // Gemini gives a spent daily quota the code and the words of a rate limit. Only a detail says `PerDay`.
    (byLimit && LONG_PERIOD.test(words) ? "quota" : undefined) ??
    firstMatch(LIMIT_WORDS, "words", words) ??
    byLimit ??
    firstMatch(ACCESS_CODES, "codes", codes) ??
    // Rate limits speak of tokens too, so they are ruled out before an overflow.
    (RATE_WORDS.test(words) && !byStatus ? "rate-limit" : undefined) ??
    firstMatch(OTHER_WORDS, "words", words) ??
    byStatus ??
    firstMatch(["server"], "codes", codes);
  if (known) return known;
  // Only OpenRouter has this number for a code, and it means that the model is down.
  if (providerCode === "502") return "overloaded";
  if (status >= 400) return status < 500 ? "invalid-request" : "server";
  return /invalid|validation|bad_?request|too_large|precondition/.test(codes) ? "invalid-request" : "other";
}

/** `provider` is the caller's label for the host, if it gave one. */
export function errorKind(error: ProviderError, provider = ""): ErrorKind {
  const codes = `${error.providerCode ?? ""}${codesIn(error.raw)}`.toLowerCase();
  const words = `${error.message.slice(0, SEARCHED_LENGTH).toLowerCase()} ${codes.slice(0, SEARCHED_LENGTH)}`;
  const kind = byOwnCode(error, provider) ?? bySigns(error, codes, words);
  return kind === "context-length" && blamesOutput(words) ? "invalid-request" : kind;
}

export function isRetryable(kind: ErrorKind): boolean {
  return kind === "rate-limit" || kind === "overloaded" || kind === "server";
}
