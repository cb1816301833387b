// Bounded loads on `deltafold serve`, all on loopback: Anthropic clients, and a synthetic Chat upstream.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { COMMAND, startServer } from "../support/gateway-server.js";
import { syntheticFrames } from "../support/synthetic.js";
import { ask, httpFetch, MESSAGES } from "./support.js";

const MIB = 2 ** 20;
const DELTAS = 10;
const PATIENCE = { timeout: 60_000, interval: 20 };
const ROLES = ["leaves", "is reset", "stalls", "slow", "slow", "plain", "plain", "plain", "plain", "plain"];
const OUTCOMES = { leaves: "cancelled", "is reset": "failed", stalls: "failed" };

const roleOf = (id) => ROLES[id % ROLES.length];
const wordsOf = (id) => Array.from({ length: DELTAS }, (_, at) => ` ${id}.${at}`);

/** The upstream leaves each answer in `open` for the test to finish. */
async function start({ sendsFirstWord = true, idleSeconds = 60 } = {}) {
  const open = new Map();
  const upstream = createServer(async (request, response) => {
    let head = "";
    for await (const chunk of request) if (head.length < 1000) head += chunk;
    const id = Number(/#(\d+)#/.exec(head)[1]);
    const frames = syntheticFrames("openai-chat", { text: wordsOf(id) }, id);
    if (sendsFirstWord) response.write(frames.splice(0, 2).join(""));
    open.set(
      response.on("close", () => open.delete(response)),
      { id, frames },
    );
  });
  await once(upstream.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  onTestFinished(() => upstream.close().closeAllConnections());
  const probe = ["--expose-gc", "--import", new URL("../support/probe.js", import.meta.url).href];
  const flags = ["--to", "custom/m", "--port", "0", "--idle-timeout", `${idleSeconds}`];
  const gateway = await startServer(
    [...probe, COMMAND, "serve", ...flags],
    { CUSTOM_BASE_URL: `http://127.0.0.1:${upstream.address().port}` },
    "ipc",
  );
  const memory = async () => gateway.child.send("memory") && (await once(gateway.child, "message"))[0];
  const bodyOf = (id, padding) =>
    JSON.stringify(ask({ model: `${id}`, messages: [{ role: "user", content: `#${id}#${padding}` }] }));
  const post = (body) => httpFetch(gateway.url + MESSAGES, { method: "POST", body });
  return { open, gateway, memory, bodyOf, post };
}

/** Gives a description of what was wrong with the answer, if anything. */
async function read(id, pending) {
  const role = roleOf(id);
  let received = "";
  for await (const chunk of (await pending).body) {
    received += chunk;
    if (role === "leaves" && received.includes(` ${id}.1`)) break;
    if (role === "slow") await sleep(50);
  }
  const events = Array.from(received.matchAll(/^data: (.*)\n/gm), ([, json]) => JSON.parse(json));
  const [said, sent] = [events.map((event) => event.delta?.text ?? "").join(""), wordsOf(id).join("")];
  const ending = { cancelled: "content_block_delta", failed: "error" }[OUTCOMES[role]] ?? "message_stop";
  const isRight = events.at(-1).type === ending && (OUTCOMES[role] ? said && sent.startsWith(said) : said === sent);
  return isRight ? [] : `${id} (${role}) ended with ${events.at(-1).type} after "${said}"`;
}

/** Sends the rest of every answer a frame at a time, so that they all interleave. */
async function finishAnswers(open) {
  for (let at = 0; at < DELTAS + 2; at++) {
    for (const [response, { id, frames }] of open) {
      if (roleOf(id) === "is reset" && at === 4) response.socket.resetAndDestroy();
      // Only the gateway can close the answers that stall, and those whose clients leave.
      if (!OUTCOMES[roleOf(id)] || at < 4) response[at === frames.length - 1 ? "end" : "write"](frames[at]);
    }
    await setImmediate();
  }
}

test("ten rounds of 1,000 streams get right answers and one record each, keep no memory, and outlast SIGTERM", async () => {
  const { open, gateway, memory, bodyOf, post } = await start({ idleSeconds: 3 });
  // Comments keep the first streams of a round from counting as silent while the last ones open.
  const keepOpen = () => {
    for (const response of open.keys()) response.write(":\n\n");
  };
  const live = [];
  for (let round = 0; round < 10; round++) {
    const ids = Array.from({ length: 1000 }, (_, at) => 1000 * round + at);
    const timer = setInterval(keepOpen, 300);
    const faults = Promise.all(ids.map((id) => read(id, post(bodyOf(id, "x".repeat(2000))))));
    await expect
      .poll(() => open.size, PATIENCE)
      .toBe(1000)
      .finally(() => clearInterval(timer));
    await finishAnswers(open);
    expect((await faults).flat()).toStrictEqual([]);
    await expect.poll(() => open.size, PATIENCE).toBe(0);
    live.push((await memory()).live);
  }
  expect(live[9] / live[1]).toBeLessThan(1.1);

  const last = Array.from({ length: 200 }, (_, at) => read(10_000 + at, post(bodyOf(10_000 + at, ""))));
  await expect.poll(() => open.size, PATIENCE).toBe(200);
  gateway.child.kill("SIGTERM");
  await sleep(200);
  await finishAnswers(open);
  expect([(await Promise.all(last)).flat(), await gateway.exit]).toStrictEqual([[], 0]);
  const outcomes = gateway
    .records()
    .sort((a, b) => a.model - b.model)
    .map(({ model, outcome }) => `${model} ${outcome}`);
  expect(outcomes).toStrictEqual(
    Array.from({ length: 10_200 }, (_, id) => `${id} ${OUTCOMES[roleOf(id)] ?? "complete"}`),
  );
}, 300_000);

test("a request's bytes are not held while its answer streams", async () => {
  const { memory, bodyOf, post } = await start();
  const before = await memory();
  for (let id = 0; id < 100; id++) await post(bodyOf(id, "x".repeat(MIB)));
  expect((await memory()).live - before.live).toBeLessThan(20 * MIB);
});

test("of many large uploads at once some are served, the rest get 503, and memory stays bounded", async () => {
  const { open, memory, bodyOf, post } = await start({ sendsFirstWord: false });
  const body = Buffer.from(bodyOf(5, "x".repeat(30 * MIB)));
  const statuses = [];
  const upload = async () => {
    const answer = await post(body);
    statuses.push(answer.status);
    await text(answer.body);
  };
  const uploads = Promise.all(Array.from({ length: 60 }, upload));
  await expect.poll(() => open.size + statuses.length, PATIENCE).toBe(60);
  for (const [response, { frames }] of open) response.end(frames.join(""));
  await uploads;
  expect(statuses).toStrictEqual([...Array(53).fill(503), ...Array(7).fill(200)]);
  expect((await memory()).peakRss).toBeLessThan(900 * MIB);
});
