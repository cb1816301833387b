import { describeError } from "deltafold/captures";
import { readRequest } from "deltafold/request";
import { showInBox } from "./box.js";
import { element, fill, fillList, numeral, page, say } from "./dom.js";
import { compareEngines } from "./engines.js";
import { showEvents } from "./events.js";
import { keep, onReturn } from "./history.js";
import { onInput } from "./input.js";
import { inspect, sizeOf, summarize } from "./inspect.js";
import { drawMessage } from "./message.js";
import { readSources } from "./sources.js";
import { showReplay, showTranslation } from "./target.js";

const CLIENT_WIRES = ["openai-chat", "openai-responses", "anthropic", "gemini"];
const WIRES = [...CLIENT_WIRES, "gemini-interactions", "ollama", "cohere", "bedrock"];
const STREAM_PANELS = ["overview", "cutControls", "messagePanel", "eventsPanel", "targetPanel"];
const EXCERPT_LENGTH = 200;

const chosenWire = () => page.wire.value || undefined;
let reading = readSources([]);
/** The one whose details are shown. */
let stream;

function showPanels(names) {
  for (const name of ["streamList", ...STREAM_PANELS]) page[name].hidden = !names.includes(name);
}

function drawStream(keepsPage) {
  const [length, size] = [page.position.valueAsNumber, Number(page.position.max)];
  const inspection = inspect(stream, { wire: chosenWire(), length, open: page.open.checked });
  const { completion, view, items, engine } = inspection;
  page.summary.textContent = [stream.label, ...summarize(completion, stream), `${engine} engine`]
    .filter(Boolean)
    .join(" · ");
  page.received.textContent = `${numeral(length)} of ${numeral(size)} bytes`;
  const errors = view.errors.map((error) => [error.code, describeError(error)]);
  fillList(page.errors, stream.note ? [["capture", stream.note], ...errors] : errors);
  fill(page.message, drawMessage(inspection));
  showEvents(items, keepsPage);
  showReplay(completion);
}

function select(chosen) {
  stream = chosen;
  page.position.max = sizeOf(stream);
  page.position.value = page.position.max;
  page.open.checked = false;
  page.speed.textContent = "";
  drawStream(false);
}

function drawStreamRow(row, index) {
  const { completion, view } = inspect(row, { wire: chosenWire() });
  const words = view.parts
    .map((part) => (part.type === "text" ? part.text : (part.name ?? "")))
    .join(" ")
    .trim();
  const radio = Object.assign(element("input"), { type: "radio", name: "stream", checked: index === 0 });
  radio.addEventListener("change", () => select(row));
  const title = [index + 1, row.label, ...summarize(completion, row)].filter(Boolean).join(" · ");
  const excerpt = [row.note ?? completion.errors.at(-1)?.message, words].filter(Boolean).join(" · ");
  const className = completion.status === "complete" ? "" : "problem";
  return element(
    "label",
    "",
    radio,
    element("b", className, title),
    element("span", "muted", excerpt.slice(0, EXCERPT_LENGTH)),
  );
}

function drawCapture(streams) {
  showPanels(streams.length > 1 ? ["streamList", ...STREAM_PANELS] : STREAM_PANELS);
  fill(page.streams, streams.length > 1 ? streams.map(drawStreamRow) : []);
  select(streams[0]);
}

function drawRequest(found) {
  const wire = chosenWire() ?? found.wire;
  if (!CLIENT_WIRES.includes(wire))
    throw new Error(`A request of ${wire} cannot be read, only one of ${CLIENT_WIRES.join(", ")}`);
  const request = readRequest(found.text, { wire });
  const counts = `turns: ${request.turns.length}, tools: ${request.tools?.length ?? 0}`;
  page.summary.textContent = ["request", wire, request.model, counts].filter(Boolean).join(" · ");
  fillList(page.errors, []);
  showPanels(["overview", "targetPanel"]);
  showTranslation(request);
}

function draw() {
  stream = undefined;
  const { request, streams, problems } = reading;
  say(page.problem, problems.join("\n"));
  try {
    if (request) drawRequest(request);
    else if (streams.length > 0) drawCapture(streams);
    else showPanels([]);
  } catch (error) {
    showPanels([]);
    say(page.problem, error.message);
  }
}

function load(sources) {
  reading = readSources(sources);
  showInBox(sources, reading);
  draw();
}

for (const list of [page.wire, page.target]) list.append(...WIRES.map((wire) => new Option(wire)));
onInput((sources) => {
  load(sources);
  keep(sources);
});
onReturn(({ sources, isLost }) => {
  if (isLost) say(page.problem, "The capture was too large to keep while you were away. Choose it again.");
  else load(sources);
});
page.wire.addEventListener("input", draw);
for (const control of [page.position, page.open]) control.addEventListener("input", () => drawStream(true));
page.race.addEventListener("click", async () => {
  const measured = stream;
  page.race.disabled = true;
  page.speed.textContent = "Measuring…";
  const outcome = await compareEngines(measured, chosenWire()).catch((error) => error.message);
  page.race.disabled = false;
  if (stream === measured) page.speed.textContent = outcome;
});
