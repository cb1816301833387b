// A stream's text only ever reaches the page through `textContent`.
import { replay } from "deltafold/replay";
import { compareEngines, inspect } from "./inspect.js";

const WIRES = [
  "openai-chat",
  "openai-responses",
  "anthropic",
  "gemini",
  "gemini-interactions",
  "ollama",
  "cohere",
  "bedrock",
];
const PREVIEW_BYTES = 1_000_000;

const page = Object.fromEntries([...document.querySelectorAll("[id]")].map((node) => [node.id, node]));
const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
const chosenWire = () => page.wire.value || undefined;
let bytes = new Uint8Array();

function fill(list, rows) {
  list.replaceChildren();
  for (const [term, detail] of rows) list.append(element("dt", term), element("dd", detail));
}

function render() {
  const view = inspect(bytes, page.position.valueAsNumber, chosenWire());
  page.summary.textContent = bytes.length > 0 ? view.summary : "";
  for (const name of ["message", "errors", "events"]) fill(page[name], view[name]);
  const turns = bytes.length > 0 ? [{ role: "assistant", completion: view.completion }] : [];
  const { messages, changes } = replay(turns, { wire: page.target.value });
  page.replay.textContent = JSON.stringify(messages, null, 2);
  fill(
    page.changes,
    changes.map((change) => [change.kind, change.message]),
  );
}

function load(body) {
  bytes = body;
  page.position.max = bytes.length;
  page.position.value = bytes.length;
  page.speed.textContent = "";
  render();
}

/** The file's own bytes are decoded, since its text would not do for a binary wire. */
async function loadFile(file) {
  if (!file) return;
  const body = new Uint8Array(await file.arrayBuffer());
  page.body.value = new TextDecoder().decode(body.subarray(0, PREVIEW_BYTES));
  load(body);
}

for (const select of [page.wire, page.target]) select.append(...WIRES.map((wire) => element("option", wire)));
for (const control of [page.wire, page.target, page.position]) control.addEventListener("input", render);
page.body.addEventListener("input", () => load(new TextEncoder().encode(page.body.value)));
page.file.addEventListener("change", () => loadFile(page.file.files[0]));
page.sample.addEventListener("click", async () => loadFile(await fetch("../sample.sse")));
page.race.addEventListener("click", async () => {
  page.speed.textContent = "Measuring…";
  page.speed.textContent = await compareEngines(bytes, chosenWire()).catch((error) => error.message);
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  if (event.dataTransfer.files.length === 0) return;
  event.preventDefault();
  loadFile(event.dataTransfer.files[0]);
});
render();
