import { isLoopback } from "./settings.js";

/** Takes the same time wherever the two differ. */
function isSame(given, token) {
  let difference = given.length ^ token.length;
  for (let at = 0; at < token.length; at++) difference |= given.charCodeAt(at) ^ token.charCodeAt(at);
  return difference === 0;
}

const denial = (status, message) => ({ fatal: true, code: "http", kind: "auth", status, message });

/** Why a request may not use the gateway, if it may not. `header` gives a header's value by its name. */
export function denialOf({ token, keyHeaders }, url, header) {
  // A browser lets any page post to loopback, but marks the request.
  if (header("origin") || (header("sec-fetch-site") ?? "none") !== "none") {
    return denial(403, "This gateway serves no web page");
  }
  if (!token) {
    // Another name shows that something forwards to this port, or that a page's own name was pointed at it.
    const isLocal = isLoopback((header("host") ?? url.host).replace(/:\d+$/, ""));
    return isLocal || !keyHeaders ? undefined : denial(403, "Without CLIENT_TOKEN this gateway serves only loopback");
  }
  const bearer = header("authorization")?.replace(/^Bearer /i, "");
  const keys = [bearer, header("x-api-key"), header("x-goog-api-key"), url.searchParams.get("key")];
  return keys.some((key) => key && isSame(key, token)) ? undefined : denial(401, "Send CLIENT_TOKEN as the API key");
}
