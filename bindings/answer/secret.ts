import { isObject } from "../util/json.js";

const BLANK = "[redacted]";
/** A shorter secret is likely a dummy, and is blanked only where it is a word of its own. */
const LONG_SECRET = 8;
/** An error may quote only the start of what it was sent. This much of a secret counts as the secret. */
const TELLING_START = 12;

function blank(text: string, secret: string): string {
  const [first = "", ...pieces] = text.split(secret.slice(0, TELLING_START));
  let blanked = first;
  for (const [at, piece] of pieces.entries()) {
    const neighbours = (pieces[at - 1] ?? first).slice(-1) + piece.slice(0, 1);
    const isInWord = secret.length < LONG_SECRET && /[\w-]/.test(neighbours);
    let quoted = 0;
    while (quoted < piece.length && piece[quoted] === secret[TELLING_START + quoted]) quoted++;
    blanked += (isInWord ? secret : BLANK) + piece.slice(quoted);
  }
  return blanked;
}

/** A copy of plain JSON with the secret blanked from its strings, and a long one from its names too. */
export function withoutSecret<Value extends object>(value: Value, secret: string | undefined): Value {
  if (!secret) return value;
  const json = JSON.stringify(value);
  if (!json.includes(JSON.stringify(secret.slice(0, TELLING_START)).slice(1, -1))) return value;
  return JSON.parse(json, function (this: object, key, field) {
    // A dummy such as "auth" or "http" may equal one of deltafold's own words for an error, which must stay.
    const isOwnWord = (key === "code" || key === "kind") && "fatal" in this;
    if (isObject(field) && secret.length >= TELLING_START) {
      return Object.fromEntries(Object.entries(field).map(([name, member]) => [blank(name, secret), member]));
    }
    return typeof field === "string" && !isOwnWord ? blank(field, secret) : field;
  });
}
