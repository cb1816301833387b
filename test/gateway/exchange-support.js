import { openExchange } from "../../bindings/gateway/index.js";
import { utf8 } from "../support/bodies.js";
import { decodeChunks } from "../support/decode.js";
import { watchedStream } from "../support/sources.js";

const PATHS = { "openai-chat": "/v1/chat/completions", "openai-responses": "/v1/responses", anthropic: "/v1/messages" };
export const CLIENT_MODEL = "client-model";

/** A request on a client wire. `history` is in that wire's own form, and follows a first user message. */
export function requestOf(wire, { stream = true, history = [], ...more } = {}) {
  if (wire === "gemini") {
    const path = `/v1beta/models/${CLIENT_MODEL}:${stream ? "streamGenerateContent" : "generateContent"}`;
    return { path, body: { contents: [{ role: "user", parts: [{ text: "Hi" }] }, ...history], ...more } };
  }
  const turns = { [wire === "openai-responses" ? "input" : "messages"]: [{ role: "user", content: "Hi" }, ...history] };
  const limit = wire === "anthropic" && { max_tokens: 4096 };
  return { path: PATHS[wire], body: { model: CLIENT_MODEL, stream, ...limit, ...turns, ...more } };
}

/** The translation, with the request that it sends parsed as `sent`. */
export function translated({ path, body }, target, options) {
  const translation = openExchange(utf8(JSON.stringify(body)), { path, ...options }).translate(target);
  return { ...translation, sent: JSON.parse(new TextDecoder().decode(translation.body)) };
}

/** A response whose body is a `watchedStream`, which it has as `source`. */
export function upstreamOf(chunks, { ending, type = "text/event-stream", status, headers } = {}) {
  const source = watchedStream(chunks, ending);
  const response = new Response(source.readable, { status, headers: { "content-type": type, ...headers } });
  return Object.assign(response, { source });
}

/** An answer of either form, decoded. */
export async function readAnswer(response, wire) {
  const bytes = new Uint8Array(await response.arrayBuffer());
  return decodeChunks([bytes], { wire, response }).completion;
}

const said = (content) => ({ role: "user", content });

/** For each client wire: the history that a client makes of a whole response, with "ok" as each call's result. */
export const HISTORY_OF = {
  "openai-chat": ({ choices: [{ message }] }) => {
    const results = message.tool_calls?.map(({ id }) => ({ role: "tool", tool_call_id: id, content: "ok" }));
    return [message, ...(results ?? [said("Go on")])];
  },
  "openai-responses": ({ output }) => {
    const results = output.flatMap(({ call_id }) =>
      call_id ? { type: "function_call_output", call_id, output: "ok" } : [],
    );
    return [...output, ...(results.length > 0 ? results : [said("Go on")])];
  },
  anthropic: ({ content }) => {
    const results = content.flatMap(({ id }) => (id ? { type: "tool_result", tool_use_id: id, content: "ok" } : []));
    return [{ role: "assistant", content }, said(results.length > 0 ? results : "Go on")];
  },
  gemini: ({ candidates: [{ content }] }) => {
    const parts = content.parts.flatMap(({ functionCall: call }) =>
      call ? { functionResponse: { id: call.id, name: call.name, response: { output: "ok" } } } : [],
    );
    return [content, { role: "user", parts: parts.length > 0 ? parts : [{ text: "Go on" }] }];
  },
};
