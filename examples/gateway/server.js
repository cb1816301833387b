// UPSTREAM=https://api.openai.com UPSTREAM_WIRE=openai-responses UPSTREAM_MODEL=… UPSTREAM_KEY=… node examples/gateway/server.js
// With only UPSTREAM set, it passes requests on as they are and meters the answers.
import { once } from "node:events";
import { createGateway } from "./node-gateway.js";
import { createProxy } from "./proxy.js";
import { settingsFrom } from "./settings.js";

const host = process.env.HOST || "127.0.0.1";
try {
  const settings = settingsFrom(process.env, host);
  const { target } = settings;
  const server = (target ? createGateway : createProxy)(settings);
  await once(server.listen({ port: Number(process.env.PORT || 8787), host, backlog: 4096 }), "listening");
  console.error(`${target ? `Translating to ${target.wire}` : "Metering"} on http://${host}:${server.address().port}`);
} catch ({ message }) {
  console.error(message);
  process.exit(2);
}
