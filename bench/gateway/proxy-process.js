// The example proxy in a process of its own, so that its CPU time can be read apart from the load's.
import { createDecoder } from "../../dist/index.js";
import { createProxy } from "../../examples/gateway/proxy.js";
import { createFeed } from "../contenders/hand-rolled.js";

const meterOf = (push, usage) => ({
  push,
  end() {},
  cancel() {},
  completion: () => ({ status: usage() ? "complete" : "unknown", usage: usage() }),
});

const METERS = {
  deltafold: createDecoder,
  "plain pipe": () =>
    meterOf(
      () => {},
      () => undefined,
    ),
  "hand-rolled": () => {
    let counts;
    const feed = createFeed("openai-chat", (event) => {
      counts = event.usage ?? counts;
    });
    return meterOf(feed, () => counts && { inputTokens: counts.prompt_tokens, outputTokens: counts.completion_tokens });
  },
};

const [upstream] = process.argv.slice(2);
const lines = [];
let meter;
const server = createProxy({
  upstream,
  log: (line) => lines.push(line),
  createMeter: (options) => METERS[meter](options),
});
server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }, () => process.send(server.address().port));
process.on("message", (next) => {
  meter = next;
  const { user, system } = process.cpuUsage();
  server.getConnections((_, connections) => process.send({ cpu: user + system, connections, lines: lines.splice(0) }));
});
process.on("disconnect", () => process.exit());
