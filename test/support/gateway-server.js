import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";

export const COMMAND = join(import.meta.dirname, "../../dist/cli.js");

/** Runs Node with only these variables, until the test ends. */
export function startNode(args, env = {}, ...moreStdio) {
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "pipe", ...moreStdio] });
  const started = {
    child,
    stdout: "",
    stderr: "",
    exit: once(child, "close").then(([code, signal]) => code ?? signal),
  };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (started[name] += text));
  onTestFinished(() => child.kill("SIGKILL"));
  return started;
}

/** The same, for a program that prints its URL once it listens. */
export async function startServer(...given) {
  const started = startNode(...given);
  await vi.waitFor(() => expect(started.stderr).toMatch(/http:\S+\n/), 20_000);
  const records = () => Array.from(started.stdout.matchAll(/.+\n/g), ([line]) => JSON.parse(line));
  return Object.assign(started, { url: /http:\S+/.exec(started.stderr)[0], records });
}

export const startServe = (args, env) => startServer([COMMAND, "serve", "--port", "0", ...args], env);
