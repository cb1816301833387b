import { object, string } from "../codec/fields.js";
import { providerError, shouldRetry } from "../codec/provider-error.js";
import { Carry } from "../engines/framing/carry.js";
import { MAX_MESSAGE_LENGTH, type ProviderError } from "../model/stream-error.js";
import { compact, isObject, parseJson } from "../util/json.js";
import { decodeUtf8 } from "../util/utf8.js";
import { excerpt } from "./excerpt.js";
import { retryAfterMs } from "./retry-after.js";

export type HeaderReader = Pick<Headers, "get">;

const MAX_BODY_BYTES = 65536;

/** A provider's own header comes before `x-request-id`, which a proxy may add. */
const REQUEST_ID_HEADERS = [
  "x-generation-id",
  "mistral-correlation-id",
  "x-ds-trace-id",
  "apim-request-id",
  "request-id",
  "x-debug-trace-id",
  "x-amzn-requestid",
  "x-request-id",
];

/** Looks in every provider's header, since hosts speak each other's wires. */
export function requestIdOf(headers: HeaderReader): string | undefined {
  for (const name of REQUEST_ID_HEADERS) {
    const id = headers.get(name);
    if (id) return id;
  }
  return undefined;
}

export function httpError(status: number, headers: HeaderReader, body: string): ProviderError {
  const text = body.trim();
  // Gemini wraps its error in an array, and some gateways in an SSE event.
  const [parsed] = [parseJson(/^data:(.*)/m.exec(text)?.[1] ?? text)].flat();
  // Plain text may name its cause anywhere. A page of markup does not.
  const quoted = text.startsWith("<") ? excerpt(text) : excerpt(text, MAX_MESSAGE_LENGTH);
  const stated = isObject(parsed) ? providerError(parsed, quoted) : undefined;
  const detail = stated?.message ?? quoted;
  // Cohere's body is `{"id":"…","message":"…"}`.
  const { id, message } = object(parsed);
  return compact({
    fatal: true,
    code: "http",
    message: detail ? `HTTP ${status}: ${detail}` : `HTTP ${status}`,
    status,
    retryable: shouldRetry(headers.get("x-should-retry")) ?? stated?.retryable,
    param: stated?.param,
    details: stated?.details,
    providerCode: stated?.providerCode ?? headers.get("x-amzn-errortype")?.split(":")[0],
    retryAfterMs: retryAfterMs(headers) ?? stated?.retryAfterMs,
    requestId: requestIdOf(headers) ?? stated?.requestId ?? ((string(message) && string(id)) || undefined),
    raw: stated?.raw,
  });
}

/** The body of a response whose status is not 2xx. It is read only for the provider's message. */
export class HttpErrorBody {
  private readonly body = new Carry();

  constructor(
    private readonly status: number,
    private readonly headers: HeaderReader,
  ) {}

  get isFull(): boolean {
    return this.body.length === MAX_BODY_BYTES;
  }

  feed(bytes: Uint8Array): void {
    this.body.append(bytes.subarray(0, MAX_BODY_BYTES - this.body.length));
  }

  toError(): ProviderError {
    return httpError(this.status, this.headers, decodeUtf8(this.body.bytes));
  }
}
