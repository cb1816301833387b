// Connections to upstreams: kept for reuse, limited in the time they take to open, and through a proxy if one is set.
import http, { type ClientRequest } from "node:http";
import https from "node:https";
import type { Socket } from "node:net";
import { unescape as unescapeUrl } from "node:querystring";
import type { Duplex } from "node:stream";
import { isLoopback } from "../server/access.js";

export type Env = Record<string, string | undefined>;

const CONNECT_MS = 10_000;

/** The method that an agent opens sockets with. It may give one, or pass it to `done` later. */
interface Connector {
  createConnection(options: http.RequestOptions & { socket?: Duplex }, done?: Done): Duplex | undefined;
}
type Done = (error: Error | null, socket?: Duplex) => void;

const clientOf = ({ protocol }: URL): typeof http | typeof https => (protocol === "https:" ? https : http);

/** Its value is never quoted, since it may hold a password. */
function proxyIn(env: Env, variable: string): URL | undefined {
  const value = (env[variable.toLowerCase()] || env[variable])?.trim();
  if (!value) return undefined;
  const text = value.includes("://") ? value : `http://${value}`;
  if (URL.canParse(text) && /^https?:/i.test(text)) return new URL(text);
  throw new TypeError(`${variable} must be a URL that starts with http:// or https://`);
}

function limitConnecting(request: ClientRequest): ClientRequest {
  return request.once("socket", (socket: Socket) => {
    if (!socket.connecting) return;
    const timer = setTimeout(() => request.destroy(new Error(`no connection in ${CONNECT_MS / 1000} s`)), CONNECT_MS);
    const stop = (): void => clearTimeout(timer);
    socket.once("encrypted" in socket ? "secureConnect" : "connect", stop).once("close", stop);
  });
}

function tunnel(agent: Connector, proxy: URL, { protocol, hostname, port }: URL): void {
  const secure = protocol === "https:" ? agent.createConnection.bind(agent) : undefined;
  const path = `${hostname}:${port || (secure ? 443 : 80)}`;
  const headers: Record<string, string> = { host: path };
  if (proxy.username) {
    const user = Buffer.from(unescapeUrl(`${proxy.username}:${proxy.password}`));
    headers["proxy-authorization"] = `Basic ${user.toString("base64")}`;
  }
  agent.createConnection = (options, done) => {
    const request = clientOf(proxy).request(proxy.origin, { method: "CONNECT", path, headers, agent: false });
    const timer = setTimeout(() => request.destroy(new Error("the proxy did not answer")), CONNECT_MS);
    request.on("close", () => clearTimeout(timer));
    request.on("error", (error) => done?.(error));
    request.on("connect", ({ statusCode }, socket) => {
      if (statusCode === 200) return done?.(null, secure ? secure({ ...options, socket }) : socket);
      socket.destroy();
      done?.(new Error(`the proxy answered ${statusCode}`));
    });
    request.end();
    return undefined;
  };
}

export class Agents {
  private readonly proxies: Record<string, URL | undefined>;
  private readonly unproxied: string[];
  /** By origin. Only the settings choose origins, so they are few. */
  private readonly pooled = new Map<string, http.Agent>();

  constructor(env: Env) {
    this.proxies = { "https:": proxyIn(env, "HTTPS_PROXY"), "http:": proxyIn(env, "HTTP_PROXY") };
    const names = (env.no_proxy || env.NO_PROXY || "").toLowerCase().match(/[^\s,]+/g) ?? [];
    this.unproxied = names.map((name) => name.replace(/^\*?\./, ""));
  }

  post(address: string, headers: Record<string, string>, mayReuse: boolean): ClientRequest {
    const url = new URL(address);
    const agent = (mayReuse && this.pooled.get(url.origin)) || this.open(url, mayReuse);
    const request = clientOf(url).request(url, { method: "POST", headers, agent });
    return request.reusedSocket ? request : limitConnecting(request);
  }

  private open(url: URL, keepAlive: boolean): http.Agent {
    const agent = new (clientOf(url).Agent)({ keepAlive, noDelay: true });
    const proxy = this.proxies[url.protocol];
    const isListed = (name: string): boolean =>
      name === "*" || [url.hostname, url.host].some((host) => `.${host}`.endsWith(`.${name}`));
    if (proxy && !isLoopback(url.hostname) && !this.unproxied.some(isListed))
      tunnel(agent as unknown as Connector, proxy, url);
    if (keepAlive) this.pooled.set(url.origin, agent);
    return agent;
  }
}
