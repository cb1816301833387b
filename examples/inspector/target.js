// The panel that writes for another wire: a message through `replay`, or a request through `writeRequest`.
import { replay } from "deltafold/replay";
import { writeRequest } from "deltafold/request";
import { briefJson, fillList, page } from "./dom.js";

/** Gemini and Bedrock name the model in the path, so their bodies have none. */
const UNNAMED_MODEL = "MODEL";
let write = () => ({ text: "", changes: [] });

function draw() {
  const target = { wire: page.target.value, model: page.model.value.trim() || undefined };
  try {
    const { text, changes, namesTurns } = write(target);
    page.replay.textContent = text;
    page.changes.className = "";
    const rows = changes.map(({ kind, what, turn, message }) => [
      `${kind} ${what}`,
      turn === undefined || !namesTurns ? message : `${message} (turn ${turn})`,
    ]);
    fillList(page.changes, rows);
  } catch (error) {
    page.replay.textContent = "";
    page.changes.className = "problem";
    fillList(page.changes, [["refused", error.message]]);
  }
}

export function showReplay(completion) {
  page.targetTitle.textContent = "Replay";
  write = (target) => {
    const { messages, changes } = replay([{ role: "assistant", completion }], target);
    return { text: briefJson(messages, 2), changes };
  };
  draw();
}

export function showTranslation(request) {
  page.targetTitle.textContent = "Translation";
  write = ({ wire, model = request.model ?? UNNAMED_MODEL }) => {
    const { path, headers, body, changes } = writeRequest(request, { wire, model });
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
    return { text: [`POST ${path}`, ...lines, "", briefJson(body, 2)].join("\n"), changes, namesTurns: true };
  };
  draw();
}

for (const control of [page.target, page.model]) control.addEventListener("input", draw);
