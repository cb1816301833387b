import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { syntheticFrames } from "../../test/support/synthetic.js";
import { validate } from "../../test/support/validators.js";

const WIRES = { "/v1/responses": "openai-responses", "/v1/messages": "anthropic" };

/**
 * A stand-in provider on loopback, which answers each request with the next synthetic turn of its script, and
 * rejects a history that the real one would. A turn with `frames` is cut after that many, and one with
 * `status` is a refusal.
 */
export async function scriptedProvider(script) {
  const server = createServer(async (request, response) => {
    const wire = WIRES[request.url];
    const body = await json(request);
    try {
      validate(body.input ?? body.messages, { wire });
    } catch ({ message }) {
      response.writeHead(400).end(JSON.stringify({ error: { message } }));
      return;
    }
    const { frames, pauseMs = 0, status, ...turn } = script.shift();
    if (status) {
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error: turn }));
      return;
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const frame of syntheticFrames(wire, turn).slice(0, frames)) {
      if (response.destroyed) return;
      response.write(frame);
      await setTimeout(pauseMs);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
