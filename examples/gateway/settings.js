/** The header in which each upstream wire takes its key. Any other takes a bearer token. */
const KEY_HEADERS = { anthropic: "x-api-key", gemini: "x-goog-api-key", "gemini-interactions": "x-goog-api-key" };
const WIRES = [...Object.keys(KEY_HEADERS), "openai-chat", "openai-responses", "ollama", "cohere", "bedrock"];

export const isLoopback = (host) => /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

/**
 * Reads the environment, and throws an error that names the variable to set. `host` is the address that the server
 * listens on, if that is known. Without `UPSTREAM_WIRE` there is no `target`, and the server only meters.
 */
export function settingsFrom(env, host = "") {
  const { UPSTREAM: upstream, UPSTREAM_WIRE: wire, UPSTREAM_KEY: key, CLIENT_TOKEN: token } = env;
  const [model, provider] = [env.UPSTREAM_MODEL || undefined, env.UPSTREAM_PROVIDER || undefined];
  if (!URL.canParse(upstream) || !/^https?:[^\s?#]+$/.test(upstream)) {
    throw new Error("Set UPSTREAM to the provider's origin, such as https://api.openai.com");
  }
  if (!(wire || model || provider || key || token)) return { upstream };
  if (!WIRES.includes(wire)) throw new Error(`Set UPSTREAM_WIRE to one of ${WIRES.join(", ")}`);
  const unfit = ["UPSTREAM_KEY", "CLIENT_TOKEN"].find((name) => /[^!-~]/.test(env[name] ?? ""));
  if (unfit) throw new Error(`${unfit} has white space, or a character that no header takes`);
  if (key && !token && !isLoopback(host)) {
    throw new Error("Set CLIENT_TOKEN, or else anyone who can reach this address could spend UPSTREAM_KEY");
  }
  const keyHeaders = wire in KEY_HEADERS ? { [KEY_HEADERS[wire]]: key } : { authorization: `Bearer ${key}` };
  return { upstream, target: { wire, model, provider }, keyHeaders: key ? keyHeaders : undefined, token };
}
