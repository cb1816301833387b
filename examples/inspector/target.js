// The panel that writes for another wire: a message through `replay`, or a request through `writeRequest`.
import { replay } from "deltafold/replay";
import { writeRequest } from "deltafold/request";
import { briefJson, fillList, numeral, page } from "./dom.js";

/** Gemini and Bedrock name the model in the path, so their bodies have none. */
const UNNAMED_MODEL = "MODEL";
/** A longer text, such as a request with an image, makes the page slow. */
const MAX_SHOWN_LENGTH = 300_000;
let write = () => ({ head: "", json: [], changes: [] });

function drawText(head, json) {
  const whole = JSON.stringify(json, null, 2);
  const brief = whole.length > MAX_SHOWN_LENGTH ? briefJson(json, 2) : whole;
  page.shortened.hidden = brief === whole;
  page.wholeLength.textContent = numeral(whole.length);
  page.replay.textContent = head + (page.showsWhole.checked ? whole : brief);
}

function draw() {
  const target = { wire: page.target.value, model: page.model.value.trim() || undefined };
  try {
    const { head, json, changes, namesTurns } = write(target);
    drawText(head, json);
    page.changes.className = "";
    const rows = changes.map(({ kind, what, turn, message }) => [
      `${kind} ${what}`,
      turn === undefined || !namesTurns ? message : `${message} (turn ${turn})`,
    ]);
    fillList(page.changes, rows);
  } catch (error) {
    page.replay.textContent = "";
    page.shortened.hidden = true;
    page.changes.className = "problem";
    fillList(page.changes, [["refused", error.message]]);
  }
}

export function showReplay(completion) {
  page.targetTitle.textContent = "Replay";
  write = (target) => {
    const { messages, changes } = replay([{ role: "assistant", completion }], target);
    return { head: "", json: messages, changes };
  };
  draw();
}

export function showTranslation(request) {
  page.targetTitle.textContent = "Translation";
  write = ({ wire, model = request.model ?? UNNAMED_MODEL }) => {
    const { path, headers, body, changes } = writeRequest(request, { wire, model });
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
    return { head: [`POST ${path}`, ...lines, "\n"].join("\n"), json: body, changes, namesTurns: true };
  };
  draw();
}

for (const control of [page.target, page.model, page.showsWhole]) control.addEventListener("input", draw);
