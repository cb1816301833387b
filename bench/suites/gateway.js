import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const title =
  "`deltafold serve`, 400 KB in and 600 deltas back, over loopback (the gateway's ms of CPU an exchange)";

/** Runs its arguments in a Linux network namespace that has only loopback, so that a peer can reach nothing else. */
const ISOLATED = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
const ROUNDS_A_SECOND = 4.5;

export async function* rows({ seconds }) {
  const load = [process.execPath, fileURLToPath(new URL("../gateway/cpu.js", import.meta.url))];
  load.push(`${Math.ceil(seconds * ROUNDS_A_SECOND)}`);
  const canIsolate = spawnSync(ISOLATED[0], [...ISOLATED.slice(1), "true"]).status === 0;
  if (!canIsolate) console.error("The peer is left out: it runs only in a network namespace (`unshare` and `ip`).");
  const [program, ...args] = canIsolate ? [...ISOLATED, ...load, "peers"] : load;
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "close");
  for await (const line of createInterface({ input: child.stdout })) yield JSON.parse(line);
  if ((await exited)[0] !== 0) throw new Error("The load failed");
}
