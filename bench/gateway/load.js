// A bounded load on the example proxy, all on loopback: clients and a synthetic upstream here, the proxy apart.
import { fork } from "node:child_process";
import { once } from "node:events";
import { createServer, get } from "node:http";
import { setTimeout } from "node:timers/promises";
import { syntheticFrames } from "../../test/support/synthetic.js";

const DEADLINE_MS = 100_000;

/** Of every ten streams, one client hangs up, one upstream hangs up, and two clients are slow. */
const roleOf = (id) => ["client hangs up", "upstream hangs up", "slow", "slow"][id % 10] ?? "plain";

function planStream(id, { deltas }) {
  const text = Array.from({ length: deltas }, (_, at) => ` ${id}.${at}`);
  const frames = syntheticFrames("openai-chat", { text, usage: { input: id + 1, output: deltas } }, id);
  return { id, role: roleOf(id), frames: frames.map((frame) => Buffer.from(frame)) };
}

/** Waits until every stream is open, then sends each a frame in turn, so that they all interleave. */
async function respond(open, plans) {
  while (open.size < plans.length) await setTimeout(5, undefined, { ref: false });
  const peakOpen = open.size;
  const half = plans[0].frames.length >> 1;
  for (const at of plans[0].frames.keys()) {
    for (const [{ role, frames }, response] of open) {
      if (role === "upstream hangs up" && at === half) response.destroy();
      // A stream whose client hangs up is never ended here: only the proxy can close it.
      if (role.endsWith("hangs up") && at >= half) continue;
      response.write(frames[at]);
      if (at === frames.length - 1) response.end();
    }
    // A pause lets the proxy see each frame as a chunk of its own, as it would from a model.
    await setTimeout(plans.length / 40);
  }
  return peakOpen;
}

async function request(port, { id, role, frames }, faults) {
  const [response] = await once(get({ host: "127.0.0.1", port, path: `/${id}`, agent: false }), "response");
  const chunks = [];
  try {
    for await (const chunk of response) {
      chunks.push(chunk);
      if (role === "client hangs up") break;
      if (role === "slow") await setTimeout(100);
    }
    if (role === "upstream hangs up") faults.push(`Stream ${id} was cut, but ended cleanly`);
  } catch (error) {
    if (role !== "upstream hangs up") faults.push(`Stream ${id} broke: ${error.message}`);
  }
  const [received, sent] = [chunks, frames].map((each) => Buffer.concat(each));
  if (!received.equals(role.endsWith("hangs up") ? sent.subarray(0, received.length) : sent))
    faults.push(`Stream ${id} has the wrong bytes`);
}

function judgeLog(lines, { streams, deltas }, faults) {
  const entries = lines.map((line) => JSON.parse(line));
  if (entries.length !== streams || new Set(entries.map(({ path }) => path)).size !== streams)
    faults.push(`${entries.length} usage lines`);
  const outcomes = {};
  for (const { path, status, usage } of entries) {
    outcomes[status] = (outcomes[status] ?? 0) + 1;
    const isExact = usage?.inputTokens === Number(path.slice(1)) + 1 && usage.outputTokens === deltas;
    if (status === "complete" && !isExact) faults.push(`Stream ${path} was metered wrongly`);
  }
  return outcomes;
}

/** Starts the upstream and the proxy, runs one load, and stops both. */
export async function runLoad(settings) {
  let plans;
  const open = new Map();
  const upstream = createServer(({ url }, response) => {
    const plan = plans[url.slice(1)];
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    open.set(
      plan,
      response.on("close", () => open.delete(plan)),
    );
  });
  await once(upstream.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  const proxy = fork(new URL("proxy-process.js", import.meta.url), [`http://127.0.0.1:${upstream.address().port}`], {
    execArgv: [],
  });

  async function load(port) {
    const report = async () => proxy.send("report") && (await once(proxy, "message"))[0];
    plans = Array.from({ length: settings.streams }, (_, id) => planStream(id, settings));
    const faults = [];
    const [peakOpen] = await Promise.all([respond(open, plans), ...plans.map((plan) => request(port, plan, faults))]);
    const lines = [];
    let after;
    for (
      let tries = 0;
      tries < 100 && (tries === 0 || open.size + after.connections > 0 || lines.length < plans.length);
      tries++
    ) {
      await setTimeout(50);
      after = await report();
      lines.push(...after.lines);
    }
    if (open.size + after.connections > 0)
      faults.push(`${open.size} upstreams and ${after.connections} clients were left open`);
    const outcomes = judgeLog(lines, settings, faults);
    return { peakOpen, outcomes, faults };
  }

  try {
    const [port] = await once(proxy, "message");
    const overdue = () =>
      setTimeout(DEADLINE_MS, undefined, { ref: false }).then(() => Promise.reject(new Error("The load is overdue")));
    return await Promise.race([load(port), overdue()]);
  } finally {
    proxy.kill();
    upstream.closeAllConnections();
    upstream.close();
  }
}
