// The box, the file chooser, the samples and dropping. Each hands over the bytes of a whole capture.
import { numeral, page, say } from "./dom.js";

/** A larger text makes the box slow, so the box shows only this much of a file, and cannot be edited. */
const EDITABLE_BYTES = 1_000_000;
const PREVIEW_BYTES = 20_000;

/** A HAR file's requests hold keys and cookies, which must not appear on a shared screen. */
const isHar = (text) => /\{\s*"log"\s*:\s*\{/.test(text.slice(0, PREVIEW_BYTES));

/** Editing replaces the file with the box's text, so the box is read-only for a large or a binary file. */
function showInBox(name, bytes) {
  const isLarge = bytes.length > EDITABLE_BYTES;
  const text = new TextDecoder().decode(isLarge ? bytes.subarray(0, PREVIEW_BYTES) : bytes);
  const isPreview = isLarge || text.includes("\0") || text.includes("\ufffd");
  let note = isPreview ? " All of it is read. The box is only a preview: clear it to type." : "";
  if (isHar(text)) note = " Its text is hidden, since it may hold keys.";
  page.body.value = isHar(text) ? "" : text;
  page.body.readOnly = isPreview;
  say(page.loaded, name && `${name}, ${numeral(bytes.length)} bytes.${note}`);
}

export function onInput(load) {
  /** Counts the inputs, so that a file that is slow to read cannot replace a later one. */
  let latest = 0;

  async function open(name, read) {
    const mine = ++latest;
    try {
      const bytes = new Uint8Array(await read());
      if (mine !== latest) return;
      showInBox(name, bytes);
      load(bytes);
    } catch (error) {
      say(page.problem, `${name} cannot be read: ${error.message}`);
    }
  }
  const openFile = (file) => open(file.name, () => file.arrayBuffer());
  const openSample = (path) => open("A synthetic sample", async () => (await fetch(path)).arrayBuffer());

  function readBox() {
    const bytes = new TextEncoder().encode(page.body.value);
    if (isHar(page.body.value)) showInBox("A HAR file", bytes);
    else say(page.loaded);
    load(bytes);
  }

  page.body.addEventListener("input", () => {
    const mine = ++latest;
    // Chromium reports inserted text once for each of its lines.
    setTimeout(() => mine === latest && readBox());
  });
  page.choose.addEventListener("click", () => page.file.click());
  page.file.addEventListener("change", () => {
    const [file] = page.file.files;
    // A browser fires no change for the file that the input already holds.
    page.file.value = "";
    if (file) openFile(file);
  });
  page.sample.addEventListener("click", () => openSample("../sample.sse"));
  page.sampleRequest.addEventListener("click", () => openSample("sample-request.json"));
  page.clear.addEventListener("click", () => open("", () => []));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    openFile(event.dataTransfer.files[0]);
  });
}
