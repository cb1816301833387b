import type { Address } from "./profile.js";

export interface Base {
  url: URL;
  /** The base without the part that each request's path brings. */
  origin: string;
  /** It ends in a version's path that is not the host's usual one, and so takes no prefix after it. */
  isWhole: boolean;
}

/** A route that is given with the base. On Azure, a deployment is named as the model. */
const ROUTE = /(?<=\/openai)\/deployments\/.*|\/(chat\/completions|responses|messages|(?<=\/api\/)chat)$/;
const VERSIONED = /\/v\d+(alpha|beta)?\d*(\/openai)?$/;

/** Its value is never quoted, since it may hold a password. */
function parse(variable: string, value: string, { origin, isKeyOptional }: Address): URL {
  // A server of the user's own is often given as `host`, `host:port` or `:port`.
  const isBare = isKeyOptional && !value.includes("://");
  const text = isBare ? `http://${value.replace(/^:/, "localhost:")}` : value;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new TypeError(`${variable} must be a URL that starts with https:// or http://`);
  if (url.username || url.password || url.search || url.hash) {
    throw new TypeError(`${variable} may have no user, password, query or fragment. A key goes in its own variable`);
  }
  if (isBare && origin && !/:\d+(\/|$)/.test(value)) url.port = new URL(origin).port;
  return url;
}

/** Users give a base with or without the version's path. `prefixes` are the host's own, the chosen wire's first. */
export function splitBaseUrl([variable, value]: [string, string], address: Address, prefixes: readonly string[]): Base {
  const url = parse(variable, value, address);
  const path = url.pathname.replace(/\/+$/, "").replace(ROUTE, "");
  // `/openai/v1` may be given whole or as `/openai`.
  const endings = prefixes.flatMap((prefix) => [prefix, prefix.slice(0, prefix.lastIndexOf("/"))]);
  const ending = endings.reduce(
    (longest, each) => (path.endsWith(each) && each.length > longest.length ? each : longest),
    "",
  );
  const isWhole =
    ending === "" && prefixes[0] !== "" && VERSIONED.test(path) && !(prefixes.includes("") && path === "/v1");
  const kept =
    ending || isWhole || prefixes[0] === "" || path !== "/v1" ? path.slice(0, path.length - ending.length) : "";
  return { url, origin: url.origin + kept, isWhole };
}
