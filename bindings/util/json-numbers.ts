import { afterString } from "./json-text.js";

/** Matches any JSON that has a number which a double cannot hold, and some that has none. */
export const LONG_NUMBER = /\d{16}|\d[eE]\+?\d{3}/;
/** A repeat with a count, such as `{4,}`, would overflow the stack on millions of digits. */
const NUMBER = /-?\d[\d.eE+-]{4}[\d.eE+-]*/g;

/** An integer that would come back with other digits, or a number that would come back as `null`. */
function isInexact(spelled: string): boolean {
  const value = Number(spelled);
  return !Number.isFinite(value) || (!Number.isSafeInteger(value) && `${value}` !== spelled && !/[.eE]/.test(spelled));
}

/** Whether parsing this valid JSON keeps all its numbers as they are. */
export function parsesExactly(json: string): boolean {
  return quoteInexactNumbers(json, "") === json;
}

/** Valid JSON, with each number that parsing would change made a string of `marker` and its digits. */
export function quoteInexactNumbers(json: string, marker: string): string {
  const quote = (spelled: string): string => (isInexact(spelled) ? `"${marker}${spelled}"` : spelled);
  let quoted = "";
  let copied = 0;
  for (let at = 0; at < json.length; ) {
    const found = json.indexOf('"', at);
    const end = found < 0 ? json.length : found;
    const between = end - at > 4 ? json.slice(at, end) : "";
    if (LONG_NUMBER.test(between)) {
      quoted += json.slice(copied, at) + between.replace(NUMBER, quote);
      copied = end;
    }
    at = afterString(json, end);
  }
  return copied === 0 ? json : quoted + json.slice(copied);
}
