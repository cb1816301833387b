/** Headers that describe one connection or one encoding of the body, and so must not be passed on. */
const NOT_FORWARDED =
  /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect|host|accept-encoding)$/i;

export function forwardable(headers) {
  return [...headers].filter(([name]) => !NOT_FORWARDED.test(name));
}

/** Only a request's path and query count, so that no request can name another host. */
export function upstreamUrl(upstream, requestUrl) {
  const { pathname, search } = new URL(requestUrl, "http://client.invalid");
  const url = new URL(upstream);
  url.pathname = url.pathname.replace(/\/$/, "") + pathname;
  url.search = search;
  return url;
}

/** The query is left out, since it may hold a key. */
export function usageLine(url, http, { status, model, usage }) {
  return JSON.stringify({ path: url.pathname, http, status, model, usage });
}

export const UNREACHABLE = JSON.stringify({ error: { message: "The upstream cannot be reached" } });
