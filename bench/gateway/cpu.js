// Sends the same exchanges through each gateway in turn, and prints a row of their CPU times for each comparison.
// The suite runs it where loopback is the only network. Usage: node cpu.js <rounds> [peers]
import { deepStrictEqual } from "node:assert";
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, request as post } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { HAND_ROLLED } from "../contenders/hand-rolled-transcoder.js";
import { ANSWERS, DIRECTIONS, framesOf, lostTexts, readAnswer, requestOf } from "../lib/exchanges.js";
import { median, round } from "../lib/measure.js";

const rounds = Number(process.argv[2]);
const withPeers = process.argv[3] === "peers";
const KEY = "dummy";
const HOSTS = { "openai-chat": "openai", anthropic: "anthropic" };
const PROBE = new URL("../../test/support/probe.js", import.meta.url).href;
const ACROSS = DIRECTIONS["Anthropic to Chat"];
const COMPARED = {
  "Anthropic to Chat": ACROSS,
  "Anthropic to Anthropic": { ...ACROSS, target: DIRECTIONS["Chat to Anthropic"].target },
};
const FIRST_TEXT = /"(text|content)":"[^"]/;
const FIRST_TOKENS = 20;
const AT_ONCE = 8;
/** The compiler's threads count as CPU too, and are busy for the first few thousand exchanges. */
const WARM_TURNS = 16;
const WARM_MS = 500;
const BURST_MS = 150;
const DEADLINE_MS = 300_000 + rounds * 40_000;

/** `@portkey-ai/gateway` 1.15.2 is left out: its streams fail on Node 20 with `TypeError: immutable`. */
const PEER = { name: "@musistudio/llms", model: "scripted,gpt-4.1" };

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/**
 * Answers with `frames`, each as an HTTP chunk. If `paced`, they are a millisecond apart, as a fast model's are. It
 * waits a moment after the frame `pausesAt`.
 */
async function startUpstream(frames) {
  const upstream = { paced: false };
  upstream.server = createServer(async (request, response) => {
    upstream.received = await request.toArray();
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const [at, frame] of frames.entries()) {
      response.write(frame);
      if (at === upstream.pausesAt) await sleep(5);
      if (upstream.paced) await sleep(1);
    }
    response.end();
  });
  upstream.origin = `http://127.0.0.1:${await listen(upstream.server)}`;
  return upstream;
}

/** The milliseconds from the start of a request to the first text of its answer. */
async function firstToken(address, body) {
  const start = performance.now();
  const [answer] = await once(post(address).end(body), "response");
  let elapsed;
  for await (const chunk of answer) elapsed ??= FIRST_TEXT.test(chunk) ? performance.now() - start : undefined;
  return elapsed;
}

/** The median that each gateway adds to asking the upstream directly, one request at a time. */
async function addedLatencies(gateways, upstream, frames, body) {
  upstream.pausesAt = frames.findIndex((frame) => FIRST_TEXT.test(Buffer.from(frame)));
  const address = { host: "127.0.0.1", port: upstream.server.address().port, method: "POST" };
  const askers = [() => firstToken(address, body), ...gateways.map((gateway) => gateway.firstToken)];
  const times = askers.map(() => []);
  for (let turn = 0; turn < rounds * FIRST_TOKENS; turn++) {
    for (const [index, ask] of askers.entries()) times[index].push(await ask());
  }
  upstream.pausesAt = undefined;
  const [direct, ...through] = times.map(median);
  return through.map((time) => time - direct);
}

async function startGateway({ name, model }, direction, upstream, home) {
  const placeholder = createServer();
  const port = await listen(placeholder);
  await once(placeholder.close(), "close");
  const settings = JSON.stringify({ name, port, upstream, key: KEY, ...direction });
  const { wire, model: theirs } = direction.target;
  const serve = ["../../dist/cli.js", "serve", "--port", `${port}`, "--to", `${HOSTS[wire]}:${wire}/${theirs}`];
  const [program, ...args] = name === "deltafold" ? serve : ["contender-process.js", settings];
  const host = HOSTS[wire].toUpperCase();
  const child = fork(new URL(program, import.meta.url), args, {
    cwd: home,
    env: { HOME: home, NODE_ENV: "production", [`${host}_BASE_URL`]: upstream, [`${host}_API_KEY`]: KEY },
    execArgv: ["--import", PROBE],
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  const [started] = await once(child.stderr, "data");
  if (!started.includes("listening")) throw new Error(`${name} did not start: ${started}`);
  child.stderr.pipe(process.stderr);
  const request = JSON.parse(Buffer.from(requestOf(direction)));
  const body = Buffer.from(JSON.stringify({ ...request, model: model ?? request.model }));
  const sent = { "content-type": "application/json", authorization: `Bearer ${KEY}` };
  const address = { host: "127.0.0.1", port, path: direction.path, method: "POST", headers: sent };
  return {
    name,
    stop: () => child.disconnect(),
    exchange: async () => (await once(post(address).end(body), "response"))[0].toArray(),
    firstToken: () => firstToken(address, body),
    async cpu() {
      child.send("cpu");
      const [{ user, system }] = await once(child, "message");
      return user + system;
    },
  };
}

/** Runs batches of exchanges for at least this long, checks every answer, and returns the CPU's µs for each. */
async function measure(gateway, milliseconds, check) {
  const answers = [];
  const before = await gateway.cpu();
  const end = performance.now() + milliseconds;
  do answers.push(...(await Promise.all(Array.from({ length: AT_ONCE }, gateway.exchange))));
  while (performance.now() < end);
  const micros = ((await gateway.cpu()) - before) / answers.length;
  check(gateway.name, answers);
  return micros;
}

/** The peer words a request its own way, and reports no usage, so it is held to the content alone. */
function checkerOf(direction, frames, upstream) {
  const { from, target } = direction;
  const answer = readAnswer(frames, target.wire);
  const sent = requestOf(direction);
  const translated = from === target.wire ? sent : HAND_ROLLED[from].translate(sent, target.model);
  const request = { ...JSON.parse(Buffer.from(translated)), model: target.model };
  return (name, answers) => {
    const wire = name === "byte pipe" ? target.wire : from;
    const excused = name.startsWith("@") ? { outputTokens: answer.outputTokens } : {};
    for (const chunks of answers) {
      deepStrictEqual({ ...readAnswer([Buffer.concat(chunks)], wire), ...excused }, answer, name);
    }
    const received = Buffer.concat(upstream.received);
    if (name === "deltafold" || name === "hand-rolled") deepStrictEqual(JSON.parse(received), request, name);
    else deepStrictEqual(lostTexts(received), [], name);
  };
}

async function* compare(label, direction, home) {
  const frames = framesOf(direction, ANSWERS["text, then a call"]);
  const upstream = await startUpstream(frames);
  const check = checkerOf(direction, frames, upstream);
  const contenders = [{ name: "deltafold" }, { name: "byte pipe" }];
  if (direction === ACROSS) contenders.push({ name: "hand-rolled" });
  if (direction === ACROSS && withPeers) contenders.push(PEER);
  const gateways = await Promise.all(contenders.map((each) => startGateway(each, direction, upstream.origin, home)));
  let latencies;
  for (const paced of [false, true]) {
    upstream.paced = paced;
    // In turns, since V8 drops compiled code from a process that has been idle.
    for (let turn = 0; turn < WARM_TURNS; turn++)
      for (const gateway of gateways) await measure(gateway, WARM_MS, check);
    latencies ??= await addedLatencies(gateways, upstream, frames, requestOf(direction));
    const costs = gateways.map(() => []);
    for (let turn = 0; turn < rounds * gateways.length; turn++) {
      const index = (turn + Math.floor(turn / gateways.length)) % gateways.length;
      costs[index].push(await measure(gateways[index], BURST_MS, check));
    }
    for (const [index, { name }] of gateways.entries()) {
      const ratios = costs[index].map((cost, at) => cost / costs[0][at]);
      yield {
        direction: label,
        frames: paced ? "1 ms apart" : "all at once",
        gateway: name,
        CPU: round(median(costs[index]) / 1000),
        "÷ deltafold": round(median(ratios)),
        "lowest round": round(Math.min(...ratios)),
        "highest round": round(Math.max(...ratios)),
        "ms added to the first token": paced ? round(latencies[index]) : "",
      };
    }
  }
  for (const gateway of gateways) gateway.stop();
  upstream.server.close().closeAllConnections();
}

const home = mkdtempSync(join(tmpdir(), "deltafold-bench-"));
process.on("exit", () => rmSync(home, { recursive: true }));
setTimeout(() => {
  throw new Error("The load is overdue");
}, DEADLINE_MS).unref();
for (const [label, direction] of Object.entries(COMPARED)) {
  for await (const row of compare(label, direction, home)) console.log(JSON.stringify(row));
}
