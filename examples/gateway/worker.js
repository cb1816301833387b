// The entry for Workers, `deno serve` and `bun`. It cannot tell which address it is on, so a key needs CLIENT_TOKEN.
import { createGatewayHandler } from "./fetch-gateway.js";
import { createHandler } from "./handler.js";
import { settingsFrom } from "./settings.js";

let handler;

export default {
  fetch(request, env, context) {
    if (!handler) {
      const settings = settingsFrom(env?.UPSTREAM ? env : (globalThis.process?.env ?? {}));
      handler = (settings.target ? createGatewayHandler : createHandler)(settings);
    }
    return handler(request, env, context);
  },
};
