// The shape trick in plain JavaScript: a sticky regex made from the last delta frame, with a fixed list of holes.
import { FOLDS } from "./folds.js";
import { emptyMessage, finished } from "./hand-rolled.js";

const STRING = String.raw`[^"\\]*(?:\\.[^"\\]*)*`;
const FRAGMENT = new RegExp(
  `"(?:content|reasoning_content|arguments|delta|text|thinking|partial_json)":"(${STRING})"`,
  "d",
);

function quote(text) {
  return text
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/(?<="obfuscation":")\w*/, "\\w*")
    .replace(/(?<="sequence_number":)\d+/, "\\d+")
    .replace(/ *(?=\\}\n\n$)/, " *");
}

const unescaped = (fragment) => (fragment.includes("\\") ? JSON.parse(`"${fragment}"`) : fragment);

export function regexShapes(wire, chunks) {
  const message = emptyMessage();
  const decoder = new TextDecoder();
  let shape;
  let holder;
  let member;

  function readSlowly(frame) {
    shape = undefined;
    const data = frame.slice(frame.indexOf("data: ") + 6, -2);
    if (data === "[DONE]") return;
    const call = message.calls.at(-1);
    const [text, reasoning, json] = [message.text.length, message.reasoning.length, call?.json.length];
    FOLDS[wire](message, JSON.parse(data));
    if (message.text.length > text) [holder, member] = [message, "text"];
    else if (message.reasoning.length > reasoning) [holder, member] = [message, "reasoning"];
    else if (call?.json.length > json) [holder, member] = [call, "json"];
    else return;
    const [start, end] = FRAGMENT.exec(frame).indices[1];
    shape = new RegExp(`${quote(frame.slice(0, start))}(${STRING})${quote(frame.slice(end))}`, "y");
  }

  let rest = "";
  for (const chunk of chunks) {
    const text = rest + decoder.decode(chunk, { stream: true });
    let at = 0;
    while (at < text.length) {
      if (shape) shape.lastIndex = at;
      const match = shape?.exec(text);
      const end = match ? shape.lastIndex : text.indexOf("\n\n", at) + 2;
      if (end === 1) break;
      if (match) holder[member] += unescaped(match[1]);
      else readSlowly(text.slice(at, end));
      at = end;
    }
    rest = text.slice(at);
  }
  return finished(message);
}
