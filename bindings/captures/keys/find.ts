// Finds the keys in each kind of place where a capture can state one.
import { fromBase64 } from "../../util/base64.js";
import { type Field, isObject } from "../../util/json.js";
import { decodeUtf8 } from "../../util/utf8.js";
import { canBeKey, isKeyUnder, isPlainWord, isRandom, isSecretName, mixesDigits } from "./forms.js";

/** `name: value` or `name=value`. The value is not consumed, since it may hold further pairs, as a cookie header does. */
const PAIR =
  /(?<![\w-])([\w-]{1,64})\\?["']?[ \t]{0,8}[:=][ \t]{0,8}\\?["']?(?=((?:(?:Bearer|Basic|Token|Key|Api-Key) +)?[^\s"'`\\&?<>;,=:]{1,512}(?::[^\s"'`\\&?<>;,=:]{1,512})?))/gi;
/** As a HAR file has it, for one that is too damaged to parse. */
const NAMED_VALUE = /"name"\s*:\s*"([^"]{1,64})"\s*,\s*"value"\s*:\s*"([^"]*)/g;
const USER_INFO = /\/\/([^\s/@"']{1,512})@|(?:\s-u|--user|--oauth2-bearer|--api-key)[ =]["']?([^\s"']+)/g;
const QUOTED_KEY =
  /(?:(api[ _-]?key|(?:access|auth|api) token|bearer|password|secret)|key|token)(?: provided| used| is| was)?[\s:='"`([<]{1,8}(?=([\w.~+/%$*-]{1,512}(?::[\w-]{1,512})?))/gi;
const SPEAKS_OF_KEYS = /(?<![a-z])((api)?keys?|token|credentials?|secret|(un)?auth[a-z]*|forbidden)(?![a-z])/i;
const WORD_BUT_NO_ID = /(?<![\w+/-]|id\W{1,4})[\w+/-]{16,}/gi;
const SECRET_MEMBER =
  /(api[_-]?key|authorization(_token)?|secret|password|(access|auth|api|refresh|session)[_-]?token)$/i;
const PARAMETERS_MEMBER = /(headers|cookies|query(_?(string|params))?)$/i;
/** Settings lie near the top of a request, and a deeper value could overflow the stack. */
const MAX_DEPTH = 12;
/** An address deeper than this is a link in the conversation. Its parameters are no keys unless their names say so. */
const LINK_DEPTH = 2;

function keysInParameter(name: string, value: string): string[] {
  const [, basic] = /^Basic +(\S+)/i.exec(value) ?? [];
  const login = basic ? decodeUtf8(fromBase64(basic) ?? new Uint8Array()) : "";
  return `${value} ${login}`.split(/[\s,;=:@"']+/).filter((word) => isKeyUnder(name, word));
}

/** For text that no model wrote: a command, a header line, an address, a log's line. */
export function keysInText(text: string, isSuspect = (_name: string): boolean => true): string[] {
  const pairs = [...text.matchAll(PAIR), ...text.matchAll(NAMED_VALUE)].flatMap(([, name = "", value = ""]) =>
    isSuspect(name) ? keysInParameter(name, value) : [],
  );
  const logins = [...text.matchAll(USER_INFO)].flatMap(([, inUrl, inFlag = ""]) =>
    keysInParameter("password", inUrl ?? inFlag),
  );
  return [...pairs, ...logins];
}

/** For an error's words, such as `Incorrect API key provided: …`, where the request may not be in the capture. */
export function keysInError(text: string): string[] {
  const quoted = [...text.matchAll(QUOTED_KEY)].flatMap(([, isSure, rest = ""]) => {
    const word = rest.replace(/\.{1,3}$/, "");
    return canBeKey(word) && (isSure ? !isPlainWord(word) : mixesDigits(word)) ? [word] : [];
  });
  const random = SPEAKS_OF_KEYS.test(text) ? (text.match(WORD_BUT_NO_ID) ?? []).filter(isRandom) : [];
  // An error may echo a header or an address. Its other pairs, such as `limit: input_tokens_per_day`, are its message.
  const echoed = keysInText(text).filter(isRandom);
  return [...quoted, ...random, ...echoed];
}

function stringsOf(value: Field, depth = 0): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return [];
  return Object.values(value).flatMap((member) => stringsOf(member, depth + 1));
}

/** For an error's JSON, any member of which may quote a key. */
export function keysInErrorJson(error: Field): string[] {
  return [...keysInJson(error), ...stringsOf(error).flatMap((text) => keysInError(text))];
}

/** Headers, cookies or a query, as a record or as a list of names and values. */
export function pairsOf(pairs: Field): [name: string, value: string][] {
  const all = isObject(pairs) ? Object.entries(pairs) : [pairs].flat().map((pair) => pairOf(pair));
  return all.flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (typeof name === "string" && typeof value === "string" ? [[name, value]] : [])),
  ) as [string, string][];
}

function pairOf(pair: Field): Field[] {
  return isObject(pair) ? [pair.name, pair.value] : Array.isArray(pair) ? pair : [];
}

/** For what a hosted tool sent or found. */
export function keysInOutput(value: Field): string[] {
  return keysInJson(value, LINK_DEPTH);
}

/** For a request, or a record that a logger or a browser made of one. */
export function keysInJson(value: Field, depth = 0): string[] {
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return [];
  return Object.entries(value).flatMap(([name, member]) => {
    if (typeof member === "string") {
      if (/(^cookies?|headers)$/i.test(name)) return keysInText(member);
      if (/ur[il]$/i.test(name) && !member.startsWith("data:")) {
        return keysInText(member, depth < LINK_DEPTH ? undefined : isSecretName);
      }
      return SECRET_MEMBER.test(name) ? keysInParameter(name, member) : [];
    }
    if (!PARAMETERS_MEMBER.test(name)) return keysInJson(member, depth + 1);
    return pairsOf(member).flatMap(([key, text]) => [...keysInParameter(key, text), ...keysInText(text)]);
  });
}
