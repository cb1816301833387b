const EXCERPT_LENGTH = 160;

/** The start of a text on one line, for an error message. */
export function excerpt(text: string, length = EXCERPT_LENGTH): string {
  const start = text
    .slice(0, length)
    .replace(/\p{Cc}+/gu, " ")
    .trim()
    .toWellFormed();
  // A slice would keep the whole text alive, so its characters are copied.
  return [...start, text.length > length ? "…" : ""].join("");
}
