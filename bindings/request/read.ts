import { BodyReader } from "../codec/request/body-reader.js";
import { ParseBudget } from "../codec/request/parse-budget.js";
import type { ClientWire, ModelRequest, RequestChange } from "../model/request.js";
import { compact, isObject, type JsonObject, type JsonValue } from "../util/json.js";
import type { Lazy } from "../util/text.js";
import { CLIENTS, type ClientEndpoint, checkClientWire, endpointOf } from "../wires/clients.js";
import { DEFAULT_LIMITS, parseBody, tooDeep } from "./parse.js";

/** `rounded` are those of the request's `changes` that hold even if it stays on its wire. */
export function readBody(
  body: JsonValue,
  route: ClientEndpoint,
  maxValues: number,
): { request: Lazy<ModelRequest>; rounded: RequestChange[] } {
  const { wire } = route;
  const reader: BodyReader = new BodyReader(wire, new ParseBudget(maxValues));
  if (!isObject(body)) reader.fail(body, undefined, "a JSON object");
  const { turns, settings, members } = CLIENTS[wire].readRequest(body, reader);
  const rounded = turns.rounded.map((message): RequestChange => ({ kind: "rewritten", what: "call", message }));
  if (settings.seed !== undefined && !Number.isSafeInteger(settings.seed)) {
    rounded.push({ kind: "rewritten", what: "setting", message: `The seed is rounded to ${settings.seed}` });
  }
  const request = settings as Lazy<ModelRequest>;
  request.model = route.model ?? settings.model;
  request.stream = route.stream ?? settings.stream;
  request.turns = turns.turns;
  request.native = reader.pinned ? { wire, members, pinned: reader.pinned } : { wire, members };
  request.changes = reader.changes.concat(rounded);
  return { request, rounded };
}

/** A parsed body may also contain itself. */
function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isTooDeep(inner, depth - 1));
}

/** Reads a client's request. Gemini names its model in `path`. Throws a `RequestError` if the body is no request. */
export function readRequest(
  body: Uint8Array | ArrayBuffer | string | object,
  options: { wire: ClientWire; path?: string },
): ModelRequest {
  checkClientWire(options?.wire);
  const { depth, values } = DEFAULT_LIMITS;
  const given = body instanceof ArrayBuffer ? new Uint8Array(body) : body;
  const isParsed = typeof given !== "string" && !ArrayBuffer.isView(given);
  if (isParsed && isTooDeep(given, depth)) throw tooDeep(depth);
  const parsed = isParsed ? (given as JsonObject) : parseBody(given as Uint8Array | string, DEFAULT_LIMITS);
  const route = options.path === undefined ? undefined : endpointOf(options.path);
  const { tools, changes, ...request } = readBody(
    parsed,
    route?.wire === options.wire ? route : { wire: options.wire },
    values,
  ).request as ModelRequest;
  return compact({
    ...request,
    tools: tools?.length ? tools.map(compact) : undefined,
    changes: changes?.length ? changes : undefined,
  });
}
