import { type HeaderSource, pickHeaders } from "../answer/headers.js";
import { type WayBack, wayBack } from "../answer/way-back.js";
import { ChangeList } from "../codec/request/change-list.js";
import type { NeutralRequest } from "../codec/request/neutral.js";
import type { BodyBytes, ClientWire, RequestChange, Target } from "../model/request.js";
import { RequestError } from "../model/request-error.js";
import { openBody } from "../request/body/open.js";
import { type Limits, limitsOf } from "../request/body/parse.js";
import { readBody } from "../request/read.js";
import { CLIENTS, type ClientEndpoint, checkClientWire, endpointOf } from "../wires/clients.js";
import { type Edits, edited } from "./edit.js";
import { type Summary, summaryOf } from "./summary.js";
import { type TextPiece, textsOf } from "./texts.js";
import { type Client, type UpstreamRequest, upstreamRequest } from "./upstream-request.js";

export interface ExchangeOptions {
  /** The request's path and query, which tell the wire, and for Gemini the model and the form of the answer. */
  path?: string;
  /** The client's wire, if there is no path. */
  wire?: ClientWire;
  /** The client's headers. `anthropic-beta`, `anthropic-version` and `openai-beta` go on to a host that reads them. */
  headers?: HeaderSource;
  /** Past one of these, `openExchange` or `translate` throws a `RequestError`. */
  limits?: Partial<Limits>;
  /** Default: Wasm where it can start. `"wasm"` throws where it cannot. */
  engine?: "wasm" | "ts";
  /**
   * Default `true`. `false` writes no envelopes, for a client that also sends its history straight to a provider.
   * Signed reasoning from another wire is then lost between turns, and a bare signature goes to any host on its wire.
   */
  envelopes?: boolean;
}

/** A client's request, read once. It holds the caller's bytes uncopied, so leave them unchanged. */
export interface Exchange {
  readonly wire: ClientWire;
  readonly model: string | undefined;
  readonly stream: boolean;
  readonly summary: Summary;
  /** All that a model would read as text, in order. A negative `fromTurn` counts from the end. */
  texts(options?: { fromTurn?: number }): Iterable<TextPiece>;
  /** Gives a new exchange, and leaves this one as it is. The edits are listed in the `changes` of its translations. */
  edit(edits: Edits): Exchange;
  /** Throws a `RequestError` if the target cannot take the request. Call it again to fail over to another target. */
  translate(target: Target & { origin: string }): Translation & { readonly url: string };
  translate(target: Target): Translation;
}

/** A request for one upstream, and the way back to its client. Its functions need no `this`. */
export interface Translation extends WayBack {
  /** From the provider's origin, such as `/v1/messages`. */
  readonly path: string;
  /** Present if the target has an `origin`. */
  readonly url?: string;
  /** All that the host needs, with the target's `key` if it has one. */
  readonly headers: Record<string, string>;
  readonly body: BodyBytes;
  /** All that was dropped, rewritten or filled in. */
  readonly changes: RequestChange[];
}

const WIRE_HEADERS = ["anthropic-beta", "anthropic-version", "openai-beta"];

/** @internal Its functions are its own members, so that they need no `this`. */
export class OpenExchange implements Exchange {
  readonly wire: ClientWire;
  readonly model: string | undefined;
  readonly stream: boolean;
  readonly #client: Client;
  readonly #request: NeutralRequest;
  readonly #edits: readonly RequestChange[];
  #summary: Summary | undefined;

  constructor(client: Client, request: NeutralRequest, edits: readonly RequestChange[]) {
    this.wire = client.form.wire;
    this.model = client.form.model;
    this.stream = client.form.stream;
    this.#client = client;
    this.#request = request;
    this.#edits = edits;
  }

  get summary(): Summary {
    this.#summary ??= summaryOf(this.#request, this.wire, this.#client.body.ranges);
    return this.#summary;
  }

  /** The form in which the client wants its answer. */
  get form(): Client["form"] {
    return this.#client.form;
  }

  readonly texts = ({ fromTurn = 0 }: { fromTurn?: number } = {}): Iterable<TextPiece> => {
    if (!Number.isInteger(fromTurn)) throw new TypeError(`fromTurn must be an integer, got ${fromTurn}`);
    return { [Symbol.iterator]: () => textsOf(this.#request, fromTurn, this.#client.body.ranges) };
  };

  readonly edit = (edits: Edits): Exchange => {
    const changes = new ChangeList();
    changes.addAll(this.#edits);
    const request = edited(this.#request, edits, this.#client.body.ranges, changes);
    return new OpenExchange(this.#client, request, changes.toArray());
  };

  readonly translate = (target: Target): Translation & { url: string } => {
    const { path, url, headers, body, changes, plan } = this.requestFor(target);
    const { respond, createResponder, completion } = wayBack(plan);
    return { path, url: url as string, headers, body, changes, respond, createResponder, completion };
  };

  /** For a server, which may give one client's answer to several upstreams in turn. */
  requestFor(target: Target): UpstreamRequest {
    return upstreamRequest(this.#client, this.#request, this.#edits, target);
  }
}

function endpointFor({ path, wire }: ExchangeOptions = {}): ClientEndpoint {
  if (path !== undefined && typeof path !== "string")
    throw new TypeError("path must be a string, such as a URL's pathname");
  const endpoint = path === undefined ? undefined : endpointOf(path);
  if (wire !== undefined) {
    checkClientWire(wire);
    return endpoint?.wire === wire ? endpoint : { wire };
  }
  if (path === undefined) throw new TypeError("A request needs its path or its wire");
  if (endpoint) return endpoint;
  throw new RequestError(`No model is served at ${JSON.stringify(path.split("?", 1)[0]?.slice(0, 200))}`, 404);
}

/** Reads a client's request. Throws a `RequestError`, which `errorResponse` can answer, if it is not one. */
export function openExchange(bytes: Uint8Array, options: ExchangeOptions): Exchange {
  const endpoint = endpointFor(options);
  const { wire } = endpoint;
  const { engine } = options;
  const limits = limitsOf(options.limits);
  const body = openBody(bytes, engine, limits);
  const { request, losses } = readBody(body.value, endpoint, body.ranges, limits.values);
  const form = {
    wire,
    model: request.model,
    stream: request.stream === true,
    jsonArray: CLIENTS[wire].streamsArray?.(options.path ?? ""),
    usageChunk: request.includeUsage === true,
    functionCalls: request.forms.legacyFunctions === true,
  };
  const headers = pickHeaders(options.headers, WIRE_HEADERS);
  const client = {
    form,
    body,
    losses,
    maxValues: limits.values,
    engine,
    envelopes: options.envelopes !== false,
    headers,
  };
  return new OpenExchange(client, request, []);
}
