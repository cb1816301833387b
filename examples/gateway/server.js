// UPSTREAM=https://api.openai.com node examples/gateway/server.js
import { createProxy } from "./proxy.js";

const { UPSTREAM: upstream, HOST: host = "127.0.0.1", PORT: port = "8787" } = process.env;
if (!URL.canParse(upstream) || !/^https?:/.test(upstream)) {
  console.error("Set UPSTREAM to the provider's base URL. HOST and PORT are optional.");
  process.exit(2);
}
const server = createProxy({ upstream }).listen(Number(port), host, () => {
  console.error(`Metering on http://${host}:${server.address().port}`);
});
