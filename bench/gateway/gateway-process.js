// The example gateway in a process of its own, so that its memory and its sockets can be read apart from the load's.
import { globalAgent } from "node:http";
import { createGateway } from "../../examples/gateway/node-gateway.js";

const [upstream] = process.argv.slice(2);
const lines = [];
const server = createGateway({
  upstream,
  target: { wire: "openai-chat", model: "m" },
  log: (line) => lines.push(line),
});
server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }, () => process.send(server.address().port));
process.on("message", () => {
  // A buffer that one collection frees is counted until the next.
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  const upstreams = Object.values(globalAgent.sockets).flat().length;
  server.getConnections((_, clients) =>
    process.send({ bytes: heapUsed + external, sockets: clients + upstreams, lines: lines.splice(0) }),
  );
});
process.on("disconnect", () => process.exit());
