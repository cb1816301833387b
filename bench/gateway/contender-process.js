// A gateway to compare with, in a process of its own, so that its CPU time can be read apart from the load's.
import { once } from "node:events";
import { createServer, request as post } from "node:http";
import { createRequire } from "node:module";
import { HAND_ROLLED } from "../contenders/hand-rolled-transcoder.js";

const { name, port, upstream, key, from, target } = JSON.parse(process.argv[2]);
const SSE = { "content-type": "text/event-stream" };
const options = { method: "POST", headers: { "content-type": "application/json", authorization: `Bearer ${key}` } };

const listen = (server) => once(server.listen(port, "127.0.0.1"), "listening");

function pipe(request, response) {
  request.pipe(post(upstream, options, (incoming) => incoming.pipe(response.writeHead(200, SSE))));
}

function handRolled(request, response) {
  const { translate, openTranscoder } = HAND_ROLLED[from];
  const relay = (incoming) => {
    const transcoder = openTranscoder();
    response.writeHead(200, SSE);
    incoming.on("data", (chunk) => {
      const bytes = transcoder.push(chunk);
      if (bytes.length > 0) response.write(bytes);
    });
    incoming.on("end", () => response.end(transcoder.end()));
  };
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => post(upstream, options, relay).end(translate(Buffer.concat(chunks), target.model)));
}

const START = {
  "byte pipe": () => listen(createServer(pipe)),
  "hand-rolled": () => listen(createServer(handRolled)),
  "@musistudio/llms": async () => {
    const { default: Server } = createRequire(import.meta.url)("@musistudio/llms");
    const providers = [{ name: "scripted", api_base_url: upstream, api_key: key, models: [target.model] }];
    await new Server({ logger: false, initialConfig: { providers, HOST: "127.0.0.1", PORT: port } }).start();
  },
};

await START[name]();
console.error("listening");
