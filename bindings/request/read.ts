import { BodyReader } from "../codec/request/body-reader.js";
import type { ChangeList } from "../codec/request/change-list.js";
import type { NeutralRequest } from "../codec/request/neutral.js";
import { ParseBudget } from "../codec/request/parse-budget.js";
import { sourced } from "../codec/request/source.js";
import type { ClientWire, ModelRequest } from "../model/request.js";
import { isObject, type JsonObject, type JsonValue } from "../util/json.js";
import { Ranges } from "../util/text.js";
import { CLIENTS, type ClientEndpoint, checkClientWire, endpointOf } from "../wires/clients.js";
import { DEFAULT_LIMITS, parseBody, tooDeep } from "./body/parse.js";
import { toStored } from "./stored/to-stored.js";

/** The name goes into every frame of some answers. An ARN is the longest that hosts have. */
const MAX_MODEL_NAME = 256;

export interface ReadBody {
  request: NeutralRequest;
  /** What is lost unless the request stays on its wire. */
  losses: ChangeList;
}

export function readBody(body: JsonValue, endpoint: ClientEndpoint, ranges: Ranges, maxValues: number): ReadBody {
  const reader: BodyReader = new BodyReader(endpoint.wire, ranges, new ParseBudget(maxValues));
  if (!isObject(body)) reader.fail(body, undefined, "a JSON object");
  const request = CLIENTS[endpoint.wire].readRequest(body, reader);
  request.model = endpoint.model ?? request.model;
  request.stream = endpoint.stream ?? request.stream;
  if (request.model !== undefined && request.model.length > MAX_MODEL_NAME) {
    reader.fail(request.model, "model", `a name of at most ${MAX_MODEL_NAME} characters`);
  }
  return { request: sourced(request, body), losses: reader.losses };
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
  const { wire, path } = options;
  const { depth, values } = DEFAULT_LIMITS;
  const ranges = new Ranges();
  const given = body instanceof ArrayBuffer ? new Uint8Array(body) : body;
  const isParsed = typeof given !== "string" && !ArrayBuffer.isView(given);
  if (isParsed && isTooDeep(given, depth)) throw tooDeep(depth);
  const parsed = isParsed ? (given as JsonObject) : parseBody(given as Uint8Array | string, DEFAULT_LIMITS, ranges);
  const endpoint = path === undefined ? undefined : endpointOf(path);
  const { request, losses } = readBody(parsed, endpoint?.wire === wire ? endpoint : { wire }, ranges, values);
  return toStored(request, wire, ranges, losses);
}
