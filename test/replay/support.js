import { decodeChunks } from "../support/decode.js";
import { callParts } from "../support/parts.js";

export const user = (text) => ({ role: "user", text });
export const completionOf = (bytes, options) => decodeChunks([bytes], options).completion;

/** An assistant turn with a result for each call. */
export function answered(completion, content = "ok") {
  return {
    role: "assistant",
    completion,
    results: callParts(completion).map(({ id }) => ({ toolCallId: id, content })),
  };
}

export function made(wire, choice, more = {}) {
  return { version: 1, status: "complete", wire, provider: wire, choice, unknown: [], errors: [], ...more };
}

export const thought = (content, more = {}) => ({ type: "reasoning", content: [content].flat(), ...more });
export const signed = (words, signature = "sig") => thought({ type: "text", text: words, signature });
export const plain = (words, more) => thought({ type: "text", text: words }, more);

export function call(id, more = {}, argumentsJson = "{}") {
  const called = { name: "f", arguments: JSON.parse(argumentsJson), argumentsJson };
  return JSON.parse(JSON.stringify({ type: "tool-call", id, provider: { callId: id }, function: called, ...more }));
}

export const labels = (changes) => changes.map(({ turn, kind, what }) => `${turn} ${kind} ${what}`);

/** As a database might give it back. */
export function reverseKeys(value) {
  return JSON.parse(JSON.stringify(value), (_, member) =>
    member?.constructor === Object ? Object.fromEntries(Object.entries(member).reverse()) : member,
  );
}
