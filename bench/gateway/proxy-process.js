// The example proxy in a process of its own, so that its sockets can be counted apart from the load's.
import { createProxy } from "../../examples/gateway/proxy.js";

const [upstream] = process.argv.slice(2);
const lines = [];
const server = createProxy({ upstream, log: (line) => lines.push(line) });
server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }, () => process.send(server.address().port));
process.on("message", () =>
  server.getConnections((_, connections) => process.send({ connections, lines: lines.splice(0) })),
);
process.on("disconnect", () => process.exit());
