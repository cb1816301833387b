import type { Exchange } from "../gateway/exchange.js";
import type { Usage } from "../model/final.js";
import type { ClientWire, RequestChange, Target } from "../model/request.js";
import type { ErrorKind } from "../model/stream-error.js";
import type { Wire } from "../model/wire.js";

/** A name such as `groq/openai/gpt-oss-120b`, or a target with an `origin`. A list fails over in order. */
export type Targets = string | Target | readonly (string | Target)[];

type HookResult = Exchange | Response | undefined;

export interface GatewayOptions {
  /** By the client's model name. `*` is a wildcard, and the matching pattern with the most other characters wins. */
  routes: Record<string, Targets>;
  /** Where keys and addresses are read. Default: `process.env`, where there is one. */
  env?: Record<string, string | undefined>;
  /**
   * What clients must send as their API key. Without it only loopback is served. `false` serves anyone, for a gateway
   * behind your own authentication.
   */
  clientToken?: string | false;
  /** Runs before a request is routed. It may give an edited exchange, or a `Response` to answer with instead. */
  // biome-ignore lint/suspicious/noConfusingVoidType: A hook that only looks needs no `return`.
  onRequest?(exchange: Exchange, head: { headers: Headers }): HookResult | void | Promise<HookResult | void>;
  /** Called once for each request but `/health`, when it has ended in any way. What it throws is ignored. */
  onExchange?(record: ExchangeRecord): unknown;
  /** Sends the requests to upstreams, for instance to sign them. */
  fetch?: typeof fetch;
  limits?: Partial<GatewayLimits>;
  /** The longest that a client's stream may stay silent. Default 15,000. */
  keepAliveMs?: number;
}

export interface GatewayLimits {
  /** The size of one request's body, after decompression. Default 64 MiB. */
  requestBytes: number;
  /** The size of all the bodies whose answers have yet to start. Default: four times `requestBytes`. */
  heldBytes: number;
  /** How long an upload or `onRequest` may take, and an upstream stay silent: twice this for a whole answer. Default 300,000. */
  idleMs: number;
}

/** `cancelled` means that the client left. */
export type Outcome = "complete" | "failed" | "cancelled";

/** A provider's own message is left out, since it may quote the request. */
export interface RecordedError {
  kind: ErrorKind;
  code: string;
  message?: string;
}

export interface AttemptRecord {
  /** The host's name, or the wire of a target that has none. */
  host: string;
  wire?: Wire;
  /** The model that was asked for there. */
  model?: string;
  /** The upstream's HTTP status, if it gave one. */
  status?: number;
  outcome: Outcome;
  error?: RecordedError;
  /** The `host` members that the refusal asked for, with which the next attempt was made. */
  cure?: string[];
  usage?: Usage;
  totalMs: number;
}

/** What became of one request. It holds no content and no key. */
export interface ExchangeRecord {
  /** When the request arrived, in milliseconds since 1970. */
  time: number;
  method: string;
  /** Without its query. */
  path: string;
  wire: ClientWire;
  /** The model that the client asked for. */
  model?: string;
  /** The HTTP status that the client got, or 499 if it left before any. A stream may fail under 200. */
  status: number;
  outcome: Outcome;
  error?: RecordedError;
  attempts: AttemptRecord[];
  /** The last attempt's. */
  usage?: Usage;
  /** What the last request to an upstream dropped, rewrote or filled in. */
  changes: RequestChange[];
  /** From the request's arrival to the first content of its stream. */
  firstContentMs?: number;
  totalMs: number;
}
