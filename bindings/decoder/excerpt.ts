const EXCERPT_LENGTH = 160;

/** The start of a text on one line, for an error message. */
export function excerpt(text: string): string {
  const start = text
    .slice(0, EXCERPT_LENGTH)
    .replace(/\p{Cc}+/gu, " ")
    .trim()
    .toWellFormed();
  return text.length > EXCERPT_LENGTH ? `${start}…` : start;
}
