import { object, string } from "../codec/fields.js";
import { type ProviderError, providerError } from "../codec/provider-error.js";
import { Carry } from "../engines/framing/carry.js";
import type { DecodeOptions } from "../model/options.js";
import { compact, isObject, parseJson } from "../util/json.js";
import { decodeUtf8 } from "../util/utf8.js";
import { excerpt } from "./excerpt.js";
import { REQUEST_ID_HEADERS } from "./read-options.js";
import { retryAfterMs } from "./retry-after.js";

export type HeaderReader = Pick<Headers, "get">;

const MAX_BODY_BYTES = 65536;

/** Looks in every wire's header, since an error's body seldom shows which wire it is on. */
export function requestIdOf(headers: HeaderReader): string | undefined {
  return REQUEST_ID_HEADERS.map((name) => headers.get(name)).find(Boolean) ?? undefined;
}

export function httpError(status: number, headers: HeaderReader, body: string): ProviderError {
  const text = body.trim();
  // Gemini wraps its error in an array, and some gateways in an SSE event.
  const [parsed] = [parseJson(/^data:(.*)/m.exec(text)?.[1] ?? text)].flat();
  const stated = isObject(parsed) ? providerError(parsed, excerpt(text)) : undefined;
  const detail = stated?.message ?? excerpt(text);
  // Cohere's body is `{"id":"…","message":"…"}`.
  const { id, message } = object(parsed);
  return compact({
    fatal: true,
    code: "http",
    message: detail ? `HTTP ${status}: ${detail}` : `HTTP ${status}`,
    status,
    providerCode: stated?.providerCode ?? headers.get("x-amzn-errortype")?.split(":")[0],
    retryAfterMs: retryAfterMs(headers) ?? stated?.retryAfterMs,
    requestId: requestIdOf(headers) ?? stated?.requestId ?? ((string(message) && string(id)) || undefined),
    raw: stated?.raw,
  });
}

/** The body of a response whose status is not 2xx. It is read only for the provider's message. */
export class HttpErrorBody {
  private readonly body = new Carry();

  constructor(private readonly response: NonNullable<DecodeOptions["response"]>) {}

  get isFull(): boolean {
    return this.body.length === MAX_BODY_BYTES;
  }

  feed(bytes: Uint8Array): void {
    this.body.append(bytes.subarray(0, MAX_BODY_BYTES - this.body.length));
  }

  toError(): ProviderError {
    return httpError(this.response.status, this.response.headers, decodeUtf8(this.body.bytes));
  }
}
