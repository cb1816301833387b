// A gateway for Workers, `deno serve` and `bun`. Set TARGET (such as openai/gpt-5.2), its key, and DELTAFOLD_TOKEN.
import { createGateway } from "deltafold/server";

let gateway;

function open(env) {
  if (!env.DELTAFOLD_TOKEN) throw new Error("Set DELTAFOLD_TOKEN to a secret that clients send as their API key");
  return createGateway({
    routes: { "*": env.TARGET },
    env,
    clientToken: env.DELTAFOLD_TOKEN,
    // A Worker has 128 MB in all.
    limits: { requestBytes: 8 * 2 ** 20 },
    onExchange: (record) => console.log(JSON.stringify(record)),
  });
}

export default {
  fetch(request, bindings, context) {
    // A Worker's variables come with its requests. Deno and Bun have them in `process.env`.
    gateway ??= open({ ...globalThis.process?.env, ...bindings });
    return gateway(request, bindings, context);
  },
};
