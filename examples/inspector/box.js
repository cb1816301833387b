// The text box, which shows the capture that was read, without its keys.
import { numeral, page, say } from "./dom.js";

/** A larger text makes the box slow, so the box shows only this much of it, and cannot be edited. */
const EDITABLE_BYTES = 1_000_000;
const PREVIEW_BYTES = 20_000;

/** Editing replaces the capture with the box's text, so a box that holds only some of it is read-only. */
function contentOf(sources, { keys, hidesText }) {
  if (sources.length !== 1) return { text: "" };
  const [{ name, bytes }] = sources;
  const isCut = name !== undefined && bytes.length > EDITABLE_BYTES;
  const plain = new TextDecoder().decode(isCut ? bytes.subarray(0, PREVIEW_BYTES) : bytes);
  if (hidesText) return { text: "", note: "Its text is hidden, since it may hold keys." };
  if (plain.includes("\0")) return { text: "", note: "It is not UTF-8 text, so the box does not show it." };
  const text = keys.text(plain);
  if (isCut || (name !== undefined && plain.includes("\ufffd"))) {
    return { text, isPreview: true, note: "All of it is read. The box is only a preview: clear it to type." };
  }
  return { text, note: text === plain ? undefined : "Its keys are masked." };
}

export function showInBox(sources, reading) {
  const { text, note, isPreview = false } = contentOf(sources, reading);
  // Setting the same text would move the caret.
  if (page.body.value !== text) page.body.value = text;
  page.body.readOnly = isPreview;
  const sizes = sources
    .filter(({ name }) => name !== undefined || note)
    .map(({ name = "The text", bytes }) => `${reading.keys.text(name)}, ${numeral(bytes.length)} bytes.`);
  say(page.loaded, [...sizes, note].filter(Boolean).join(" "));
}
