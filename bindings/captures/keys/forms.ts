// What a key looks like. The more its place says, the less its form must, so that ordinary words stay readable.

/** A `\n` or `%20` before a key ends in a letter or digit, but is no part of its word. */
const WORD_START = /(?<=^|[^\w-]|\\[nrt]|%[\dA-F]{2})/.source;
const VENDOR_FORMS = [
  /(?:sk|xai|pplx|csk|nvapi|tvly|bedrock-api-key)-(?=[\w-]{0,64}[\dA-Z])(?:[\w-]{16,}|[\w-]+(?=…))/,
  /(?:sk|gsk|hf|r8|fw|vck|tgp_v1|gh[opsu]|github_pat)_(?=\w{0,64}[\dA-Z])[\w-]{20,}/,
  // These could also stand inside base64, such as a signature.
  /(?<![+/])(?:AIza[\w-]{20,}|A[KS]IA[A-Z\d]{16}\b|ABSK[\w+/]{40,})/,
  /ya29\.[\w.-]{20,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
];

/** A key that its vendor's prefix gives away. */
export const VENDOR_KEY = new RegExp(`${WORD_START}(?:${VENDOR_FORMS.map(({ source }) => source).join("|")})`, "g");
/** A word after a label. It is a key if it is also random, since code has `apiKey: process.env.KEY`. */
export const LABELLED_WORD =
  /(?:api[ _-]?key|authorization|bearer|secret|password|access[ _-]?token|[?&]key)[\s:='"`\\]{1,8}(?=([\w.~+/-]{12,512}))/gi;

const SECRET_NAME =
  /auth(?!ors?$|ority|enticate)|key(?!word)|token(?!s)|secret|passw|credential|sess|(?<![a-z])(sid|sig|jwt|pwd)$|signature/i;
/** Their values come back in an answer, where a reader needs them. */
const PUBLIC_NAME =
  /(?<![a-z])id$|request|trace|model|deployment|version|beta|type|accept|agent|host|authority|origin|referr?er|location|path|url|date|reset|^(https?|event|data|error|code|param|status|reason|role|name|content|text|message|access-control.*)$/i;
const PLACEHOLDER = /^[$<{]|^(process\.env|os\.)|^[A-Z]+(_[A-Z]+)+$|\*\*\*/;
/** What follows a colon in an address. */
const PATH = /^\d{0,5}\//;
const ID_PREFIX = /^(req|call|toolu|srvtoolu|msg|resp|rs|fc|org|proj|user|file|chatcmpl|gen)[_-]/;

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);
export const mixesDigits = (word: string): boolean => /\d/.test(word) && /[a-z]/i.test(word);
export const isPlainWord = (word: string): boolean => /^[A-Z]?[a-z]*$/.test(word);

/** Whether no person would have written it. A model's name has digits too, but in short runs. */
export function isRandom(word: string): boolean {
  if (ID_PREFIX.test(word)) return false;
  const isMixedCase = (run: string): boolean => (run.match(/[a-z][A-Z]/g)?.length ?? 0) > run.length / 6;
  return (word.match(/[a-z\d]{12,}/gi) ?? []).some((run) => mixesDigits(run) || isMixedCase(run));
}

/** For a word that stands where a key does. Local servers take dummies such as `ollama`, which are ordinary words too. */
export function canBeKey(word: string): boolean {
  if (PLACEHOLDER.test(word)) return false;
  return word.length >= (mixesDigits(word) ? 6 : isPlainWord(word) || /^\d+$/.test(word) ? 12 : 8);
}

/** For a word in a header, a query parameter or a cookie. A gateway may take its key under any name. */
export function isKeyUnder(name: string, word: string): boolean {
  if (isSecretName(name)) return canBeKey(word);
  // Azure's functions take their key as `code`.
  if (PUBLIC_NAME.test(name)) return name === "code" && isRandom(word);
  if (PLACEHOLDER.test(word) || PATH.test(word)) return false;
  return mixesDigits(word) ? word.length >= 10 : /^[\w-]{16,}$/.test(word);
}
