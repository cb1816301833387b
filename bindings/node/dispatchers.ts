// Connections to upstreams: kept for reuse, and opened through a proxy if one is set.
import { unescape as unescapeUrl } from "node:querystring";
// Bun puts a stub in place of the bare name.
import { Agent, buildConnector, type Dispatcher, Pool, ProxyAgent } from "undici/index.js";
import { type Env, proxyFor } from "./proxy.js";

const CONNECT_MS = 10_000;
/** An attempt keeps its own time-out. An agent's turns are often tens of seconds apart, and each new socket costs a handshake. */
const TIMES = { headersTimeout: 0, bodyTimeout: 0, keepAliveTimeout: 60_000 };
const CLOSED = new Set<unknown>(["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"]);

const staleErrors = new WeakSet<Error>();

/** Whether the upstream closed a socket that had been read from before, as it may do just when an idle one is taken. */
export function isStale(error: Error): boolean {
  return staleErrors.has(error);
}

function factory(origin: string | URL, options: object): Pool {
  const { connect } = options as { connect: buildConnector.connector };
  const watched: buildConnector.connector = (address, done) =>
    connect(address, (...result) => {
      const [, socket] = result;
      socket?.on("error", (error: NodeJS.ErrnoException) => {
        if (socket.bytesRead > 0 && CLOSED.has(error.code)) staleErrors.add(error);
      });
      done(...result);
    });
  return new Pool(origin, { ...TIMES, connect: watched });
}

function throughProxy({ origin, username, password }: URL): Dispatcher {
  const user = Buffer.from(unescapeUrl(`${username}:${password}`)).toString("base64");
  return new ProxyAgent({
    uri: origin,
    headers: username ? { "proxy-authorization": `Basic ${user}` } : {},
    factory,
    clientFactory: (proxy, options) => new Pool(proxy, { ...options, headersTimeout: CONNECT_MS }),
  });
}

export class Dispatchers {
  /** By origin. Only the settings choose origins, so they are few. */
  private readonly kept = new Map<string, Dispatcher>();

  /** Throws if one of the origins needs a proxy that cannot be used. */
  constructor(
    private readonly env: Env,
    origins: readonly string[],
  ) {
    for (const origin of origins) proxyFor(new URL(origin), env);
  }

  shared(url: URL): Dispatcher {
    const dispatcher = this.kept.get(url.origin) ?? this.open(url);
    this.kept.set(url.origin, dispatcher);
    return dispatcher;
  }

  open(url: URL): Dispatcher {
    const proxy = proxyFor(url, this.env);
    return proxy ? throughProxy(proxy) : new Agent({ factory, connect: buildConnector({ timeout: CONNECT_MS }) });
  }
}
