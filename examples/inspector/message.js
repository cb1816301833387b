// Draws a message from the view that `reduceItem` gives, as a chat page would.
import { citationsOf } from "deltafold";
import { briefJson, element } from "./dom.js";

function card(kind, title, state, ...content) {
  const badge = state !== "done" && element("span", "badge", ` (${state})`);
  return element("article", `part ${kind} ${state}`, element("h3", "", title, badge), ...content);
}

function drawCall({ name = "", state, arguments: value, argumentsText, toolCall }) {
  // A call that is not live shows its own text: a failed one must not look repaired, and big integers stay exact.
  const shown = state === "streaming" && value !== undefined ? JSON.stringify(value) : argumentsText;
  const title = `${toolCall?.additionalParams?.custom ? "custom call" : "call"} ${name}`;
  return card("call", title, state, element("pre", "", shown));
}

function drawUnknown({ name, value, state }) {
  const title = typeof value?.name === "string" ? `${name} ${value.name}` : name;
  const details = element("details", "", element("summary", "muted", briefJson(value).slice(0, 200)));
  details.append(element("pre", "", briefJson(value, 2)));
  return card("unknown", title, state, details);
}

function drawPart(part) {
  switch (part.type) {
    case "text":
      return card("text", part.refusal ? "refusal" : "text", part.state, element("p", "", part.text));
    case "reasoning":
      return card("reasoning", "reasoning", part.state, element("p", "muted", part.text || "(not readable)"));
    case "tool-call":
      return drawCall(part);
    default:
      return drawUnknown(part);
  }
}

const textOf = (parts) => parts.map((part) => (part.type === "text" ? part.text : "")).join("");

/** Items carry neither citations nor a provider's correction of its text, so those come from the completion. */
function drawAfterwords(view, { choice }) {
  const citations = choice.flatMap((part) => (part.type === "text" ? citationsOf(part) : []));
  const sources = citations.map(({ title, url, quote, raw }) => {
    const words = [title, url, quote && `“${quote}”`].filter(Boolean).join(" · ");
    return element("li", "", words || briefJson(raw));
  });
  const restated = textOf(choice);
  return [
    restated !== textOf(view.parts) &&
      card("text", "text, as the provider restated it", "done", element("p", "", restated)),
    sources.length > 0 && card("citations", "citations", "done", element("ol", "", ...sources)),
  ].filter(Boolean);
}

export function drawMessage({ view, completion }) {
  const parts = [...view.parts.map(drawPart), ...drawAfterwords(view, completion)];
  return parts.length > 0 ? parts : [element("p", "muted", "Nothing arrived.")];
}
