// Short ways to write a wire's events.
import { bodyOf } from "./bodies.js";

export const chunk = (delta, finish_reason = null, more = {}) => ({
  choices: [{ index: 0, delta, finish_reason }],
  ...more,
});
export const says = (content) => chunk({ content });
export const callStart = (index, id, name = "f", text = "") =>
  chunk({ tool_calls: [{ index, id, function: { name, arguments: text } }] });
export const callPiece = (index, text) => chunk({ tool_calls: [{ index, function: { arguments: text } }] });
export const finish = (reason = "stop") => chunk({}, reason);
export const chatBody = (...events) => bodyOf("openai-chat", events.flat());

export const messageStart = (usage) => ({ type: "message_start", message: { id: "msg_1", model: "m", usage } });
export const block = (index, content_block, ...deltas) => [
  { type: "content_block_start", index, content_block },
  ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
  { type: "content_block_stop", index },
];
export const messageEnd = (stop_reason = "end_turn", usage = undefined) => [
  { type: "message_delta", delta: { stop_reason }, usage },
  { type: "message_stop" },
];
export const anthropicBody = (...events) => bodyOf("anthropic", events.flat());

export const response = (type, fields) => ({ type: `response.${type}`, ...fields });
export const responsesBody = (...events) => bodyOf("openai-responses", events.flat());
