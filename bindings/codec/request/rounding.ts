const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const NUMBER = /[\d.eE+-]+/y;
const LONG_INTEGER = /^\d{16,}$/;

/** The integers in valid JSON text that `JSON.parse` would round. A regex would overflow the stack on long strings. */
export function roundedIntegers(json: string): string[] {
  const rounded: string[] = [];
  if (!/\d{16}/.test(json)) return rounded;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) inString = !inString;
    else if (code === BACKSLASH) at++;
    else if (!inString && code >= 0x30 && code <= 0x39) {
      NUMBER.lastIndex = at;
      const digits = NUMBER.exec(json)?.[0] ?? "0";
      if (LONG_INTEGER.test(digits) && `${Number(digits)}` !== digits) rounded.push(digits);
      at += digits.length - 1;
    }
  }
  return rounded;
}
