// The routes that clients call beside the four that start a generation.

import { errorResponse } from "../answer/error-response.js";
import { type HeaderSource, headerOf } from "../answer/headers.js";
import { MAX_MODEL_LENGTH } from "../codec/answer/answer.js";
import type { ClientWire } from "../model/request.js";
import { RequestError } from "../model/request-error.js";
import { openBody } from "../request/body/open.js";
import { DEFAULT_LIMITS } from "../request/body/parse.js";
import { isObject } from "../util/json.js";
import { encodeUtf8 } from "../util/utf8.js";
import { endpointOf } from "../wires/clients.js";
import { openExchange } from "./exchange.js";

/** What a side route needs to know of a request. */
export interface SideRequest {
  method: string;
  path: string;
  headers: HeaderSource;
  /** A count of tokens is estimated from what a model would read in it. */
  body?: Uint8Array;
  /** The size of the body, for a rougher count without it. */
  bytes?: number;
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

function modelEntry(wire: ClientWire, id: string): object {
  if (wire === "anthropic") return { type: "model", id, display_name: id, created_at: "1970-01-01T00:00:00Z" };
  if (wire === "gemini") return { name: `models/${id}`, supportedGenerationMethods: ["generateContent"] };
  return { id, object: "model", created: 0, owned_by: "gateway" };
}

function modelList(wire: ClientWire, ids: readonly string[]): object {
  const data = ids.map((id) => modelEntry(wire, id));
  if (wire === "anthropic") return { data, has_more: false, first_id: ids[0] ?? null, last_id: ids.at(-1) ?? null };
  return wire === "gemini" ? { models: data } : { object: "list", data };
}

function modelResponse(wire: ClientWire, escaped: string, serves: (model: string) => boolean): Response {
  // Unlike `decodeURIComponent`, this takes a broken escape.
  const id = new URLSearchParams(`id=${escaped.replace(/[+&]/g, encodeURIComponent)}`).get("id") as string;
  if (id.length <= MAX_MODEL_LENGTH && serves(id)) return Response.json(modelEntry(wire, id));
  return errorResponse(new RequestError(`There is no model ${JSON.stringify(id.slice(0, 200))}`, 404), wire);
}

/** Gemini's count takes either `contents`, or a whole request inside a wrapper. */
function unwrapped(body: Uint8Array): Uint8Array {
  const { value } = openBody(body, "ts", DEFAULT_LIMITS);
  const inner = isObject(value) && (value.generateContentRequest ?? value.generate_content_request);
  return inner ? encodeUtf8(JSON.stringify(inner)) : body;
}

function countResponse(
  { body, bytes = 0 }: SideRequest,
  wire: ClientWire,
  answer: (tokens: number) => object,
): Response {
  if (!body) return Response.json(answer(Math.ceil(bytes / BYTES_PER_TOKEN)));
  try {
    const { summary } = openExchange(wire === "gemini" ? unwrapped(body) : body, { wire });
    return Response.json(answer(summary.estimatedInputTokens));
  } catch (error) {
    if (error instanceof RequestError) return errorResponse(error, wire);
    throw error;
  }
}

/**
 * Answers a list of models, one model, a count of tokens or a probe, without an upstream. Gives nothing for any other
 * request. `serves` says whether a model exists, if more do than are listed. A count is only an estimate.
 */
export function sideResponse(
  request: SideRequest,
  models: readonly string[],
  serves = (model: string): boolean => models.includes(model),
): Response | undefined {
  const { method, headers } = request;
  const path = (request.path.split("?", 1)[0] as string).replace(/(?<=.)\/$/, "");
  if (method === "POST") {
    if (path.endsWith("/messages/count_tokens")) {
      return countResponse(request, "anthropic", (input_tokens) => ({ input_tokens }));
    }
    if (path.endsWith("/responses/input_tokens")) {
      const object = "response.input_tokens";
      return countResponse(request, "openai-responses", (input_tokens) => ({ object, input_tokens }));
    }
    const isGeminis = /(:|%3A)countTokens$/i.test(path);
    return isGeminis ? countResponse(request, "gemini", (totalTokens) => ({ totalTokens })) : undefined;
  }
  // Codex tries a WebSocket first, and falls back to HTTP on this status.
  if (/websocket/i.test(headerOf(headers, "upgrade") ?? "")) return new Response(null, { status: 426 });
  if (method !== "GET" && method !== "HEAD") return undefined;
  // Claude Code probes its base URL with the second.
  if (path === "/" || path.endsWith("/api/hello")) return new Response(null);
  const [isModels, id] = /\/models(?:\/(.+))?$/.exec(path) ?? [];
  if (!isModels) return undefined;
  const wire = clientWireOf(request);
  return id ? modelResponse(wire, id, serves) : Response.json(modelList(wire, models));
}
