// A gateway that keeps e-mail addresses from the model: node examples/gateway/redacting.js ollama/qwen3 [port]
import { createServer } from "node:http";
import { createListener } from "deltafold/node";

const ADDRESS = /[\w.+-]{1,64}@[\w-]{1,63}(\.[\w-]{1,63})+/g;
const [target = "ollama", port = 8787] = process.argv.slice(2);

const listener = createListener({
  routes: { "*": target },
  onRequest: (exchange) => exchange.edit({ text: ({ text }) => text.replace(ADDRESS, "[address]") }),
  onExchange: ({ status, model, usage }) => console.log(status, model, usage?.totalTokens),
});
const server = createServer(listener).listen(port, "127.0.0.1", () => {
  console.error(`Listening on http://127.0.0.1:${server.address().port}`);
});
