// Connections to upstreams: kept for reuse, limited in the time they take to open, and through a proxy if one is set.
import type { Agent, ClientRequest } from "node:http";
import type { Socket } from "node:net";
import { CONNECT_MS, clientOf, type Env, proxyFor, tunnel } from "./proxy.js";

function limitConnecting(request: ClientRequest): ClientRequest {
  return request.once("socket", (socket: Socket) => {
    const isTls = request.protocol === "https:";
    // A tunnel's socket is connected already, but any TLS handshake is still to come.
    if (!socket.connecting && !isTls) return;
    const timer = setTimeout(() => request.destroy(new Error(`no connection in ${CONNECT_MS / 1000} s`)), CONNECT_MS);
    const stop = (): void => clearTimeout(timer);
    socket.once(isTls ? "secureConnect" : "connect", stop).once("close", stop);
  });
}

export class Agents {
  /** By origin. Only the settings choose origins, so they are few. */
  private readonly pooled = new Map<string, Agent>();

  /** Throws if one of the origins needs a proxy that cannot be used. */
  constructor(
    private readonly env: Env,
    origins: readonly string[],
  ) {
    for (const origin of origins) proxyFor(new URL(origin), env);
  }

  post(address: string, headers: Record<string, string>, mayReuse: boolean): ClientRequest {
    const url = new URL(address);
    const agent = (mayReuse && this.pooled.get(url.origin)) || this.open(url, mayReuse);
    const request = clientOf(url).request(url, { method: "POST", headers, agent });
    return request.reusedSocket ? request : limitConnecting(request);
  }

  private open(url: URL, keepAlive: boolean): Agent {
    const agent = new (clientOf(url).Agent)({ keepAlive, noDelay: true });
    const proxy = proxyFor(url, this.env);
    if (proxy) tunnel(agent, proxy, url);
    if (keepAlive) this.pooled.set(url.origin, agent);
    return agent;
  }
}
