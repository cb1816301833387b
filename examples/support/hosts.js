import { scriptedProvider } from "./scripted-provider.js";

/** The real host if `<PREFIX>_BASE_URL` is set, with `_API_KEY` and `_MODEL`. Else one that follows the script. */
export async function hostFor(wire, prefix, script) {
  const [url, key, model] = ["BASE_URL", "API_KEY", "MODEL"].map((name) => process.env[`${prefix}_${name}`]);
  if (!url) return { wire, url: await scriptedProvider(script), key: "none", model: "demo-1" };
  if (!key || !model) throw new Error(`Set ${prefix}_API_KEY and ${prefix}_MODEL beside ${prefix}_BASE_URL`);
  return { wire, url: url.replace(/(\/v1)?\/?$/, ""), key, model };
}

/** Sends what `writeRequest` wrote. The key's header is all that the caller has to know of a wire. */
export function post({ wire, url, key }, { path, headers, body }, signal) {
  const credentials = wire === "anthropic" ? { "x-api-key": key } : { authorization: `Bearer ${key}` };
  return fetch(url + path, {
    method: "POST",
    headers: { ...headers, ...credentials },
    body: JSON.stringify(body),
    signal,
  });
}
