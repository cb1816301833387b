const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
/** Set in a bracket's code, this makes it a brace. */
const BRACE_BIT = 0x20;

/** Where the string that opens at `start` closes, or the text's length. */
function endOfString(json: string, start: number): number {
  for (let at = json.indexOf('"', start + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let escapes = 0;
    while (json.charCodeAt(at - escapes - 1) === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return at;
  }
  return json.length;
}

/** Whether text nests deeper than `limit`. Ask before parsing: `JSON.stringify` overflows the stack on what is deep. */
export function exceedsDepth(json: string, limit: number): boolean {
  if (json.length <= limit) return false;
  let depth = 0;
  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) at = endOfString(json, at);
    else if ((code & ~BRACE_BIT) === CLOSE_BRACKET) depth--;
    else if ((code & ~BRACE_BIT) === OPEN_BRACKET && ++depth > limit) return true;
  }
  return false;
}
