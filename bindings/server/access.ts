// Who may use the gateway.
import { headerOf } from "../answer/headers.js";
import type { Connection } from "./connection.js";
import { Refusal } from "./refusal.js";

/** Lists the gateways that a request has passed through, each by a random id. */
export const VIA_HEADER = "x-deltafold-via";
const VIA_ID = /\b[\da-f]{16}\b/g;
/** Each process or isolate of one gateway has its own id, so a loop may take many hops to repeat one. */
const MAX_HOPS = 8;

export function isLoopback(name: string): boolean {
  return /^(localhost\.?|(::ffff:)?127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(name);
}

/** Takes the same time wherever the two differ. */
function isSame(given: string, token: string): boolean {
  let difference = given.length ^ token.length;
  for (let at = 0; at < token.length; at++) difference |= given.charCodeAt(at) ^ token.charCodeAt(at);
  return difference === 0;
}

function hasToken({ headers, path }: Connection, token: string): boolean {
  const keys = ["x-api-key", "x-goog-api-key", "api-key"].map((name) => headerOf(headers, name));
  keys.push(headerOf(headers, "authorization")?.replace(/^Bearer +/i, "") ?? null);
  if (path.includes("key=")) keys.push(new URLSearchParams(path.slice(path.indexOf("?"))).get("key"));
  return keys.some((key) => key && isSame(key, token));
}

/** A web page that has pointed its own name at this port, or a reverse proxy, connects from loopback too. */
function isLocal({ headers, host, peer = "localhost" }: Connection): boolean {
  const forwarded = headerOf(headers, "x-forwarded-for")?.match(/[^\s,]+/g) ?? [];
  return [host.replace(/:\d+$/, ""), peer, ...forwarded].every(isLoopback);
}

export class Access {
  private readonly token: string | false | undefined;
  /** Made on first use, since Workers give no random values while a module loads. */
  private id: string | undefined;

  constructor(token: string | false | undefined) {
    const isValid = typeof token === "string" ? !/[^!-~]/.test(token.trim()) : (token ?? false) === false;
    if (!isValid) {
      throw new TypeError("The client token must be a string of printable ASCII characters, with no space");
    }
    this.token = token === false ? token : token?.trim() || undefined;
  }

  /** Throws unless the request may be served. Gives the `VIA_HEADER` to send on. */
  admit(connection: Connection): string {
    const { headers } = connection;
    this.id ??= crypto.randomUUID().replaceAll("-", "").slice(-16);
    const hops: string[] = headerOf(headers, VIA_HEADER)?.match(VIA_ID) ?? [];
    if (hops.includes(this.id) || hops.length >= MAX_HOPS) {
      const message = "The request came back to the gateway that sent it. Point the host's base URL at the host itself";
      throw new Refusal(508, "server", "loop_detected", message);
    }
    // A browser lets any page post to loopback, but marks the request.
    if (headerOf(headers, "origin") !== null || (headerOf(headers, "sec-fetch-site") ?? "none") !== "none") {
      throw new Refusal(403, "auth", "web_page", "This gateway serves no web page");
    }
    if (this.token && !hasToken(connection, this.token)) {
      throw new Refusal(401, "auth", "invalid_api_key", "Send the gateway's client token as the API key");
    }
    if (this.token === undefined && !isLocal(connection)) {
      const message = "Without a client token this gateway serves only loopback. Set clientToken or DELTAFOLD_TOKEN";
      throw new Refusal(403, "auth", "not_loopback", message);
    }
    return [...hops, this.id].join(", ");
  }
}
