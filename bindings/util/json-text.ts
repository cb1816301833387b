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
    quoted += text.slice(at, quote).replace(/-?\d[\d.eE+-]{15,}|-?\d[\d.]*[eE]\+?\d{3,}/g, '"$&"');
    const isDropped = next - quote > maxString && !text.slice(next).trimStart().startsWith(":");
    quoted += isDropped ? '""' : text.slice(quote, next);
    at = next;
  }
  return quoted;
}
