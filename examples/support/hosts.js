import { scriptedProvider } from "./scripted-provider.js";

/** The real host if `<PREFIX>_BASE_URL` is set, with `_API_KEY` and `_MODEL`. Else one that follows the script. */
export async function hostFor(prefix, script) {
  const [url, key, model] = ["BASE_URL", "API_KEY", "MODEL"].map((name) => process.env[`${prefix}_${name}`]);
  if (!url) return { url: await scriptedProvider(script), key: "none", model: "demo-1" };
  if (!key || !model) throw new Error(`Set ${prefix}_API_KEY and ${prefix}_MODEL beside ${prefix}_BASE_URL`);
  return { url: url.replace(/(\/v1)?\/?$/, ""), key, model };
}

function post(url, headers, body, signal) {
  const allHeaders = { "content-type": "application/json", ...headers };
  return fetch(url, { method: "POST", headers: allHeaders, body: JSON.stringify({ ...body, stream: true }), signal });
}

export function postResponses({ url, key, model }, body, signal) {
  return post(`${url}/v1/responses`, { authorization: `Bearer ${key}` }, { model, ...body }, signal);
}

export function postAnthropic({ url, key, model }, body, signal) {
  const headers = { "x-api-key": key, "anthropic-version": "2023-06-01" };
  return post(`${url}/v1/messages`, headers, { model, max_tokens: 1024, ...body }, signal);
}
