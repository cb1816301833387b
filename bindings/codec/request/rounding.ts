const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const NUMBER = /[\d.eE+-]+/y;
/** `JSON.stringify` writes integers from 1e21 on with an exponent. */
const LONG_INTEGER = /^(\d{16,}|\d\.\d{13,}e\+\d+)$/;

/** The integers of 16 digits or more in valid JSON text. A regex would overflow the stack on long strings. */
function longIntegers(json: string): string[] {
  const found: string[] = [];
  if (!/\d{16}|\de\+/.test(json)) return found;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) inString = !inString;
    else if (code === BACKSLASH) at++;
    else if (!inString && code >= 0x30 && code <= 0x39) {
      NUMBER.lastIndex = at;
      const digits = NUMBER.exec(json)?.[0] ?? "0";
      if (LONG_INTEGER.test(digits)) found.push(digits);
      at += digits.length - 1;
    }
  }
  return found;
}

/** The integers in JSON text that `JSON.parse` would round. */
export function roundedIntegers(json: string): string[] {
  return longIntegers(json).filter((digits) => !digits.includes("e") && `${Number(digits)}` !== digits);
}

/** The integers in the text of a parsed value that are too large to be known exact. */
export function inexactIntegers(json: string): string[] {
  return longIntegers(json).filter((digits) => !Number.isSafeInteger(Number(digits)));
}
