// The routes that clients call beside the four that start a generation.

import { type HeaderSource, headerOf } from "../answer/headers.js";
import type { ClientWire } from "../model/request.js";
import { endpointOf } from "../wires/clients.js";

/** What a side route needs to know of a request. */
export interface SideRequest {
  method: string;
  path: string;
  headers: HeaderSource;
  /** The size of its body. */
  bytes: number;
}

/** A usual ratio for English and code in JSON. */
const BYTES_PER_TOKEN = 4;

/** The wire of the client that sent a request to any path, as far as it can be told, for the form of an error. */
export function clientWireOf({ path, headers }: Pick<SideRequest, "path" | "headers">): ClientWire {
  const wire = endpointOf(path)?.wire;
  if (wire) return wire;
  if (headerOf(headers, "anthropic-version") || path.includes("/messages/")) return "anthropic";
  return headerOf(headers, "x-goog-api-key") || /\/v1(beta|alpha)|:\w+$/.test(path) ? "gemini" : "openai-chat";
}

function modelList(wire: ClientWire, ids: readonly string[]): object {
  switch (wire) {
    case "openai-chat":
    case "openai-responses":
      return { object: "list", data: ids.map((id) => ({ id, object: "model", created: 0, owned_by: "gateway" })) };
    case "anthropic": {
      const data = ids.map((id) => ({ type: "model", id, display_name: id, created_at: "1970-01-01T00:00:00Z" }));
      return { data, has_more: false, first_id: ids[0] ?? null, last_id: ids.at(-1) ?? null };
    }
    case "gemini":
      return { models: ids.map((id) => ({ name: `models/${id}`, supportedGenerationMethods: ["generateContent"] })) };
  }
}

/**
 * Answers a list of models, a count of tokens or a probe, without an upstream. Gives nothing for any other request.
 * A count is only an estimate from the body's size.
 */
export function sideResponse(request: SideRequest, models: readonly string[]): Response | undefined {
  const { method, headers } = request;
  const [path = ""] = request.path.split("?", 1);
  if (method === "POST") {
    const tokens = Math.ceil(request.bytes / BYTES_PER_TOKEN);
    if (path.endsWith("/messages/count_tokens")) return Response.json({ input_tokens: tokens });
    if (path.endsWith("/responses/input_tokens")) {
      return Response.json({ object: "response.input_tokens", input_tokens: tokens });
    }
    return path.endsWith(":countTokens") ? Response.json({ totalTokens: tokens }) : undefined;
  }
  // Codex tries a WebSocket first, and falls back to HTTP on this status.
  if (/websocket/i.test(headerOf(headers, "upgrade") ?? "")) return new Response(null, { status: 426 });
  if (method === "GET" && path.endsWith("/models")) return Response.json(modelList(clientWireOf(request), models));
  return path === "/" && (method === "GET" || method === "HEAD") ? new Response(null) : undefined;
}
