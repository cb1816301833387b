import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export const SERVER = join(import.meta.dirname, "../../examples/gateway/server.js");

/** Runs the example as its user would, on loopback and until the test ends. Returns its URL. */
export async function startGateway(upstream, { wire, model, provider = "" }) {
  const settings = { UPSTREAM_WIRE: wire, UPSTREAM_MODEL: model, UPSTREAM_PROVIDER: provider, UPSTREAM_KEY: "secret" };
  const env = { PORT: "0", UPSTREAM: upstream, ...settings };
  const child = spawn(process.execPath, [SERVER], { env, stdio: ["ignore", "ignore", "pipe"] });
  onTestFinished(() => child.kill());
  return /http:\/\/127\.0\.0\.1:\d+/.exec(await once(child.stderr, "data"))[0];
}
