// C0 and C1 controls, and the marks that reorder text. Tab and line feed are harmless.
const UNSAFE = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Writes what could drive a terminal as a JSON escape. JSON text keeps its value. */
export function escapeControls(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A line for standard error. */
export function complaint(message: string): string {
  return `deltafold: ${escapeControls(message)}\n`;
}
