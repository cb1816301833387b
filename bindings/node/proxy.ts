// Reaches upstreams through the proxy that the environment names.
import http from "node:http";
import https from "node:https";
import { unescape as unescapeUrl } from "node:querystring";
import type { Duplex } from "node:stream";
import { isLoopback } from "../server/access.js";

export type Env = Record<string, string | undefined>;

export const CONNECT_MS = 10_000;

/** The method that an agent opens sockets with. It may give one, or pass it to `done` later. */
interface Connector {
  createConnection(options: http.RequestOptions & { socket?: Duplex }, done?: Done): Duplex | undefined;
}
type Done = (error: Error | null, socket?: Duplex) => void;

export const clientOf = ({ protocol }: URL): typeof http | typeof https => (protocol === "https:" ? https : http);

function isDirect({ hostname, host }: URL, env: Env): boolean {
  const names = (env.no_proxy || env.NO_PROXY || "").toLowerCase().match(/[^\s,]+/g) ?? [];
  const isListed = (name: string): boolean =>
    name === "*" || [hostname, host].some((each) => `.${each}`.endsWith(`.${name.replace(/^\*?\./, "")}`));
  // `OLLAMA_HOST` often holds the address that the server listens on, which reaches this machine too.
  return isLoopback(hostname) || hostname === "0.0.0.0" || hostname === "[::]" || names.some(isListed);
}

/** Throws if that proxy cannot be used. Its URL is never quoted, since it may hold a password. */
export function proxyFor(url: URL, env: Env): URL | undefined {
  const variable = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const value = (env[variable.toLowerCase()] || env[variable])?.trim();
  if (!value || isDirect(url, env)) return undefined;
  const text = value.includes("://") ? value : `http://${value}`;
  if (URL.canParse(text) && /^https?:/i.test(text)) return new URL(text);
  throw new TypeError(`${variable} must start with http:// or https://. Change it, or add ${url.hostname} to NO_PROXY`);
}

/** Makes the agent open its connections to one origin through the proxy. */
export function tunnel(given: http.Agent, proxy: URL, { protocol, hostname, port }: URL): void {
  const agent = given as unknown as Connector;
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
