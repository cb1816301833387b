// Scans of JSON text that stay fast and flat on input of any size, where a regular expression would overflow its stack.

const BACKSLASH = 0x5c;

/** The index after the string that opens at `quote`, or the text's length if it never closes. */
export function afterString(text: string, quote: number): number {
  for (let end = text.indexOf('"', quote + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((end - before) % 2 === 1) return end + 1;
  }
  return text.length;
}

/** The number of members at every depth, with one that is repeated counted each time. */
export function keysInText(json: string): number {
  let keys = 0;
  for (let at = 0; at < json.length; at = json[at] === '"' ? afterString(json, at) : at + 1)
    if (json[at] === ":") keys++;
  return keys;
}

/** Valid JSON, with no escape in its strings that they do not need. */
export function withPlainStrings(json: string): string {
  let plain = "";
  let at = 0;
  for (let quote = json.indexOf('"'); quote >= 0; quote = json.indexOf('"', at)) {
    plain += json.slice(at, quote);
    at = afterString(json, quote);
    plain += JSON.stringify(JSON.parse(json.slice(quote, at)));
  }
  return plain + json.slice(at);
}

/** Whether the text holds more than `max` values, counted by its commas and opening brackets. */
export function exceedsValues(text: string, max: number): boolean {
  if (text.length <= max) return false;
  let values = 0;
  for (let at = 0; at < text.length; ) {
    const character = text[at];
    if ((character === "," || character === "[" || character === "{") && ++values > max) return true;
    at = character === '"' ? afterString(text, at) : at + 1;
  }
  return false;
}

/**
 * The text with each number that a double may not hold made a string, so that parsing it keeps the digits. String values
 * longer than `maxString` are emptied, for a caller that wants only the numbers.
 */
export function quoteLongNumbers(text: string, maxString = Infinity): string {
  let quoted = "";
  for (let at = 0; at < text.length; ) {
    const found = text.indexOf('"', at);
    const quote = found < 0 ? text.length : found;
    const next = afterString(text, quote);
    quoted += text.slice(at, quote).replace(/-?\d[\d.eE+-]{15}[\d.eE+-]*|-?\d[\d.]*[eE]\+?\d{3,}/g, '"$&"');
    const isDropped = next - quote > maxString && !text.slice(next).trimStart().startsWith(":");
    quoted += isDropped ? '""' : text.slice(quote, next);
    at = next;
  }
  return quoted;
}
