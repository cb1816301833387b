// Bounded rounds of exchanges through the example gateway, all on loopback: Anthropic clients and a Chat upstream.
// node bench/gateway/exchange-load.js [exchanges] [rounds] [requestBytes]
import { fork } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { setImmediate, setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { syntheticFrames } from "../../test/support/synthetic.js";

const DELTAS = 10;
const ROUND_DEADLINE_MS = 60_000;

/** Of every ten exchanges, one client hangs up, one upstream hangs up, and two clients are slow. */
const roleOf = (id) => ["client hangs up", "upstream hangs up", "slow", "slow"][id % 10] ?? "plain";
const wordsOf = (id) => Array.from({ length: DELTAS }, (_, at) => ` ${id}.${at}`);

async function runClient(port, id, padding) {
  const role = roleOf(id);
  const messages = [{ role: "user", content: `#${id}# ${padding}` }];
  const outgoing = request({ host: "127.0.0.1", port, path: "/v1/messages", method: "POST", agent: false });
  const [response] = await once(
    outgoing.end(JSON.stringify({ model: "c", max_tokens: 99, stream: true, messages })),
    "response",
  );
  let body = "";
  for await (const chunk of response) {
    body += chunk;
    if (role === "client hangs up" && body.includes(` ${id}.1`)) break;
    if (role === "slow") await setTimeout(50);
  }
  const events = Array.from(body.matchAll(/^data: (.*)\n/gm), ([, json]) => JSON.parse(json));
  const [said, sent] = [events.map((event) => event.delta?.text ?? "").join(""), wordsOf(id).join("")];
  const ending = { "client hangs up": "content_block_delta", "upstream hangs up": "error" }[role] ?? "message_stop";
  const isRight = events.at(-1)?.type === ending && (role.endsWith("hangs up") ? sent.startsWith(said) : said === sent);
  return isRight ? [] : `Exchange ${id} (${role}) ended with ${events.at(-1)?.type} after ${JSON.stringify(said)}`;
}

/** Sends the rest of every answer a frame at a time, so that they all interleave. */
async function finishAnswers(open) {
  for (let at = 2; at < DELTAS + 4; at++) {
    for (const [response, { id, frames }] of open) {
      if (roleOf(id) === "upstream hangs up" && at === 6) response.destroy();
      // An answer whose client hangs up is never ended here: only the gateway can close it.
      if (roleOf(id).endsWith("hangs up") && at >= 6) continue;
      response[at === frames.length - 1 ? "end" : "write"](frames[at]);
    }
    await setImmediate();
  }
}

/** For each round: the faults, how the exchanges ended, and the gateway's live bytes with all open and afterwards. */
export async function runExchangeLoad({ exchanges, rounds, requestBytes }) {
  const open = new Map();
  const upstream = createServer(async (incoming, response) => {
    const id = Number(/#(\d+)#/.exec(await text(incoming))[1]);
    const frames = syntheticFrames("openai-chat", { text: wordsOf(id) }, id);
    response.writeHead(200, { "content-type": "text/event-stream" }).write(frames[0] + frames[1]);
    open.set(
      response.on("close", () => open.delete(response)),
      { id, frames },
    );
  });
  await once(upstream.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  const origin = `http://127.0.0.1:${upstream.address().port}`;
  const gateway = fork(new URL("gateway-process.js", import.meta.url), [origin], { execArgv: ["--expose-gc"] });
  const report = async () => gateway.send("report") && (await once(gateway, "message"))[0];

  async function runRound(port) {
    const deadline = Date.now() + ROUND_DEADLINE_MS;
    const padding = "x".repeat(requestBytes);
    const clients = Promise.all(
      Array.from({ length: exchanges }, (_, id) => runClient(port, id, padding).catch(String)),
    );
    while (open.size < exchanges && Date.now() < deadline) await setTimeout(10);
    const [peakOpen, during] = [open.size, await report()];
    await finishAnswers(open);
    const overdue = setTimeout(deadline - Date.now(), ["The round is overdue"], { ref: false });
    const faults = (await Promise.race([clients, overdue])).flat();
    const outcomes = {};
    let after;
    do {
      await setTimeout(100);
      after = await report();
      for (const { status } of after.lines.map((line) => JSON.parse(line)))
        outcomes[status] = (outcomes[status] ?? 0) + 1;
    } while (after.sockets + open.size > 0 && Date.now() < deadline);
    if (after.sockets + open.size > 0) faults.push(`${after.sockets + open.size} sockets were left open`);
    return { peakOpen, outcomes, faults, bytesDuring: during.bytes, bytesAfter: after.bytes };
  }

  try {
    const [port] = await once(gateway, "message");
    const results = [];
    while (results.length < rounds && !results.at(-1)?.faults.length) results.push(await runRound(port));
    return results;
  } finally {
    gateway.kill();
    upstream.closeAllConnections();
    upstream.close();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [exchanges = 1000, rounds = 10, requestBytes = 100_000] = process.argv.slice(2).map(Number);
  for (const round of await runExchangeLoad({ exchanges, rounds, requestBytes })) console.log(JSON.stringify(round));
}
