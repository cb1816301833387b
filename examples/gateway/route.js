// What the gateway does with a request, whichever server received it.
import { clientWireOf, errorResponse, openExchange, RequestError, sideResponse } from "deltafold/gateway";
import { denialOf } from "./access.js";

const MAX_BODY_BYTES = 64 * 2 ** 20;

/** Keeps just enough of a body that is too large for it to be refused, and discards the rest. */
async function readBody(source) {
  const chunks = [];
  let size = 0;
  for await (const chunk of source ?? []) {
    if (size > MAX_BODY_BYTES) continue;
    chunks.push(chunk);
    size += chunk.length;
  }
  const body = new Uint8Array(size);
  let offset = 0;
  for (const chunk of chunks) {
    body.set(chunk, offset);
    offset += chunk.length;
  }
  return body;
}

/** Gives `{ response }` if the gateway answers by itself, and otherwise the request for the upstream. */
export async function route(settings, { method, url, headers, source }) {
  const { upstream, target, keyHeaders } = settings;
  const path = url.pathname;
  const wire = clientWireOf({ path, headers });
  const denial = denialOf(settings, url, (name) => (headers instanceof Headers ? headers.get(name) : headers[name]));
  if (denial) return { response: errorResponse(denial, wire) };

  const body = await readBody(source);
  const response = sideResponse({ method, path, headers, bytes: body.length }, target.model ? [target.model] : []);
  if (response) return { response };
  try {
    if (method !== "POST") throw new RequestError(`There is no route for ${method} ${path}`, 404);
    const translation = openExchange(body, { path, headers, limits: { requestBytes: MAX_BODY_BYTES } }).translate(
      target,
    );
    const address = upstream.replace(/\/$/, "") + translation.path;
    const sent = { ...translation.headers, ...keyHeaders, "accept-encoding": "identity" };
    return { wire, translation, address, headers: sent };
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    return { response: errorResponse(error, wire) };
  }
}

export function unreachable(wire) {
  return errorResponse({ fatal: true, code: "transport", message: "The upstream cannot be reached" }, wire);
}
