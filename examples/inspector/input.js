// The box, the file chooser, the samples and dropping. Each hands over a list of `{ name, bytes }`. Typed text has no name.
import { page, say } from "./dom.js";

export function onInput(load) {
  /** Counts the inputs, so that a file that is slow to read cannot replace a later one. */
  let latest = 0;

  async function open(files) {
    const mine = ++latest;
    const sources = [];
    for (const file of files) {
      try {
        sources.push({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) });
      } catch (error) {
        return say(page.problem, `${file.name} cannot be read: ${error.message}`);
      }
    }
    if (mine === latest) load(sources);
  }
  const openSample = (path) =>
    open([{ name: "A synthetic sample", arrayBuffer: async () => (await fetch(path)).arrayBuffer() }]);

  page.body.addEventListener("input", () => {
    const mine = ++latest;
    // Chromium reports inserted text once for each of its lines.
    setTimeout(() => {
      const { value } = page.body;
      if (mine === latest) load(value === "" ? [] : [{ bytes: new TextEncoder().encode(value) }]);
    });
  });
  page.choose.addEventListener("click", () => page.file.click());
  page.file.addEventListener("change", () => {
    const files = [...page.file.files];
    // A browser fires no change for the file that the input already holds.
    page.file.value = "";
    if (files.length > 0) open(files);
  });
  page.sample.addEventListener("click", () => openSample("../sample.sse"));
  page.sampleRequest.addEventListener("click", () => openSample("sample-request.json"));
  page.clear.addEventListener("click", () => open([]));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    open([...event.dataTransfer.files]);
  });
}
