import { DataFrame } from "../../bindings/frames/index.js";
import { idle } from "../support/sources.js";

export const started = DataFrame.fromModel({ type: "generation-started" });
export const finished = DataFrame.fromModel({ type: "generation-finished" });
export const custom = (value) => ({ type: "custom", value });

const transcript = (role, text, final) => ({
  type: "transcript",
  transcript: { role, text, final, stable: text.length },
});
export const agent = (text, final = false) => transcript("agent", text, final);
export const user = (text, final = true) => transcript("user", text, final);

const input = (type, message) => DataFrame.fromModel({ type: "input", input: { type, message } });
export const event = (type, content) => input(type, { type: "event", source: "door", kind: "bell", content });
export const result = (type, toolCallId, content, extra = {}) =>
  input(type, { type: "tool-result", toolCallId, name: "lookup", content, ...extra });

export const toolCall = (id) => ({
  id,
  provider: { callId: id },
  function: { name: "lookup", arguments: { q: id }, argumentsJson: `{"q":"${id}"}` },
});
export const call = (id) => DataFrame.fromModel({ type: "tool-call", toolCall: toolCall(id) });

export function hasSettled(promise) {
  return Promise.race([promise.then(() => true), idle().then(() => false)]);
}
