// Finds the proxy that the environment names for an upstream.
import { isLoopback } from "../server/access.js";

export type Env = Record<string, string | undefined>;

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
