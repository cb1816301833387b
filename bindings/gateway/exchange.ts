import { type HeaderSource, pickHeaders } from "../answer/headers.js";
import { type WayBack, wayBack } from "../answer/way-back.js";
import { openTurn } from "../envelope/open.js";
import type { ClientWire, RequestChange, Target } from "../model/request.js";
import { ClientRequest } from "../request/client-request.js";
import type { BodyBytes, ClientRequestOptions } from "../request/translation.js";
import { cleanAnthropicRequest } from "../wires/anthropic/clean-request.js";
import { CLIENTS } from "../wires/clients.js";
import { cleanGeminiRequest } from "../wires/gemini/clean-request.js";
import { hostProfile } from "../wires/hosts.js";
import { cleanChatRequest } from "../wires/openai-chat/clean-request.js";
import { cleanResponsesRequest } from "../wires/openai-responses/clean-request.js";

export interface ExchangeOptions extends ClientRequestOptions {
  /** `false` writes no envelopes, for a client that also sends its history straight to a provider. */
  envelopes?: boolean;
  /** The client's headers. Those that switch on features of its wire are passed to an upstream on that wire. */
  headers?: HeaderSource;
}

/** A client's request, read once. */
export interface Exchange {
  readonly wire: ClientWire;
  readonly model: string | undefined;
  readonly stream: boolean;
  /** Throws a `RequestError` if the target cannot take the request. Call it again to fail over to another target. */
  translate(target: Target): Translation;
}

/** A request for one upstream, and the way back to its client. Its functions need no `this`. */
export interface Translation extends WayBack {
  readonly path: string;
  readonly headers: Record<string, string>;
  readonly body: BodyBytes;
  readonly changes: RequestChange[];
}

interface Settings {
  engine: ExchangeOptions["engine"];
  envelopes: boolean;
  wireHeaders: Record<string, string>;
  jsonArray: boolean | undefined;
}

const CLEANERS = {
  "openai-chat": cleanChatRequest,
  "openai-responses": cleanResponsesRequest,
  anthropic: cleanAnthropicRequest,
  gemini: cleanGeminiRequest,
};
const WIRE_HEADERS = ["anthropic-beta", "anthropic-version", "openai-beta"];

function translate(request: ClientRequest, target: Target, settings: Settings): Translation {
  const { wire, model, stream } = request;
  const { engine, envelopes, wireHeaders, jsonArray } = settings;
  const issuer = { wire: target?.wire, provider: target?.provider ?? target?.wire, model: target?.model ?? model };
  const usedCallIds = new Set<string>();
  const { path, headers, body, changes, aliases } = request.translate(target, {
    restoreTurn: (turn, report) => openTurn(turn, issuer, usedCallIds, report),
    cleanBody: (sent, report) => {
      const host = { ...hostProfile(wire, target.provider, issuer.model), ...target.host };
      return CLEANERS[wire](sent, report, host);
    },
  });
  const { includeUsage: usageChunk } = request;
  const sealsAs = envelopes && target.wire !== wire ? issuer : undefined;
  const { respond, createResponder, completion } = wayBack({
    wire,
    model,
    stream,
    jsonArray,
    usageChunk,
    usedCallIds,
    aliases,
    passed: target.wire === wire && aliases.size === 0,
    sealsAs,
    decode: { wire: target.wire, provider: target.provider, engine },
  });
  const allHeaders = target.wire === wire ? { ...headers, ...wireHeaders } : headers;
  return { path, headers: allHeaders, body, changes, respond, createResponder, completion };
}

/** Reads a client's request. Throws a `RequestError`, which `errorResponse` can answer, if it is not one. */
export function openExchange(body: Uint8Array, options: ExchangeOptions): Exchange {
  const request = new ClientRequest(body, options);
  const { wire, model, stream } = request;
  const wireHeaders = pickHeaders(options.headers, WIRE_HEADERS);
  const jsonArray = CLIENTS[wire].streamsArray?.(options.path ?? "");
  const settings = { engine: options.engine, envelopes: options.envelopes !== false, wireHeaders, jsonArray };
  return { wire, model, stream, translate: (target) => translate(request, target, settings) };
}
