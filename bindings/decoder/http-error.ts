import { Carry } from "../engines/framing/carry.js";
import { decodeUtf8 } from "../engines/framing/utf8.js";
import { compact, isObject, parseJson } from "../types/json.js";
import type { DecodeOptions } from "../types/options.js";
import { type ProviderError, providerError } from "../wires/provider-error.js";
import { excerpt } from "./excerpt.js";

type ResponseHead = NonNullable<DecodeOptions["response"]>;

const MAX_BODY_BYTES = 65536;

function retryAfterMs(headers: Headers): number | undefined {
  const milliseconds = headers.get("retry-after-ms");
  const value = headers.get("retry-after");
  let delay = Number.NaN;
  if (milliseconds) delay = Number(milliseconds);
  else if (value) delay = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isFinite(delay) ? Math.max(0, delay) : undefined;
}

/** The body of a response whose status is not 2xx. It is read only for the provider's message. */
export class HttpErrorBody {
  private readonly body = new Carry();

  constructor(private readonly response: ResponseHead) {}

  get isFull(): boolean {
    return this.body.length === MAX_BODY_BYTES;
  }

  feed(bytes: Uint8Array): void {
    this.body.append(bytes.subarray(0, MAX_BODY_BYTES - this.body.length));
  }

  toError(): ProviderError {
    const { status, headers } = this.response;
    const text = decodeUtf8(this.body.bytes).trim();
    // Gemini wraps its error in an array, and some gateways in an SSE event.
    const [parsed] = [parseJson(/^data:(.*)/m.exec(text)?.[1] ?? text)].flat();
    const stated = isObject(parsed) ? providerError(parsed, excerpt(text)) : undefined;
    const detail = stated?.message ?? excerpt(text);
    return compact({
      fatal: true,
      code: "http",
      message: detail ? `HTTP ${status}: ${detail}` : `HTTP ${status}`,
      status,
      providerCode: stated?.providerCode ?? headers.get("x-amzn-errortype")?.split(":")[0],
      retryAfterMs: retryAfterMs(headers),
      raw: stated?.raw,
    });
  }
}
