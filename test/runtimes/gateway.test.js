// `createGateway`, as the example Worker has it, and `deltafold serve`, run by each runtime from the packed package.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import Anthropic from "@anthropic-ai/sdk";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { sendChunks, serve } from "../support/loopback.js";
import {
  FINAL_TEXT,
  FINAL_TURN,
  returnedIn,
  SIGNATURE,
  signedFrames,
  toolLoopUpstream,
} from "../support/scripted-upstream.js";
import { outputOf, tool } from "./support.js";

const app = inject("app");
cpSync(join(import.meta.dirname, "../../examples/gateway"), join(app, "gateway"), { recursive: true });

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

const serving = (port) => ["node_modules/deltafold/dist/cli.js", "serve", "--to", "gemini/demo-1", "--port", `${port}`];

/** Each gives the command that serves on a loopback port. */
const RUNTIMES = {
  "The command on Bun": (port) => [tool("bun"), "--no-install", ...serving(port)],
  "The command on Deno": (port) => [tool("deno"), "run", "--cached-only", "-A", ...serving(port)],
  "The command on the current Node": (port) => [process.env.CURRENT_NODE ?? process.execPath, ...serving(port)],
  Bun(port) {
    const source = `import worker from "./gateway/worker.js"; Bun.serve({ ...worker, hostname: "127.0.0.1", port: ${port} });`;
    writeFileSync(join(app, "serve-bun.js"), source);
    return [tool("bun"), "--no-install", "serve-bun.js"];
  },
  Deno: (port) => [
    ...[tool("deno"), "serve", "--cached-only", "--allow-env", "--allow-net=127.0.0.1"],
    ...["--host=127.0.0.1", `--port=${port}`, "gateway/worker.js"],
  ],
  async workerd(port, env) {
    const flags = ["--bundle", "--format=esm", "--conditions=workerd", "--loader:.wasm=copy", "--asset-names=[name]"];
    await outputOf(tool("esbuild"), ["gateway/worker.js", ...flags, "--outdir=gateway-worker"], app);
    const bindings = Object.keys(env).map((name) => `(name = "${name}", fromEnvironment = "${name}")`);
    const config = `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
    (name = "gateway", worker = (compatibilityDate = "2025-01-01", bindings = [${bindings}], modules = [
      (name = "worker.js", esModule = embed "gateway-worker/worker.js"),
      (name = "engine.wasm", wasm = embed "gateway-worker/engine.wasm"),
      (name = "request.wasm", wasm = embed "gateway-worker/request.wasm"),
    ])),
    (name = "internet", network = (allow = ["127.0.0.1/32"])),
  ],
  sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "gateway")],
);`;
    writeFileSync(join(app, "gateway.capnp"), config);
    return [tool("workerd"), "serve", "gateway.capnp"];
  },
};

test.each(Object.keys(RUNTIMES))(
  "%s serves a tool loop with signed reasoning, and records its usage and a hang-up",
  async (runtime) => {
    const { handler, requests } = toolLoopUpstream("gemini", { name: "read", input: { path: "note.txt" } });
    let hungUp;
    const origin = await serve((request, response) => {
      if (requests.length < 2) return handler(request, response);
      hungUp = once(response, "close");
      const frames = signedFrames("gemini", FINAL_TURN).slice(0, 2);
      sendChunks(response, frames, "hang");
      // A runtime may learn that its client has left only when it writes.
      const timer = setInterval(() => response.write(frames[1]), 50);
      response.on("close", () => clearInterval(timer));
    });
    const settings = {
      TARGET: "gemini/demo-1",
      GEMINI_BASE_URL: origin,
      GEMINI_API_KEY: "secret",
      DELTAFOLD_TOKEN: "token",
    };
    const port = await freePort();
    const [program, ...args] = await RUNTIMES[runtime](port, settings);
    const env = { PATH: process.env.PATH, HOME: app, DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1", ...settings };
    // A group of its own lets the test end the runtime too, where the command is only a wrapper around it.
    const child = spawn(program, args, { cwd: app, env, detached: true });
    onTestFinished(() => child.exitCode ?? process.kill(-child.pid));
    let log = "";
    for (const output of [child.stdout, child.stderr]) output.on("data", (chunk) => (log += chunk));
    const baseURL = `http://127.0.0.1:${port}`;
    await vi.waitFor(async () => expect((await fetch(baseURL)).status, log).toBe(401), 30_000);

    const sdk = new Anthropic({ apiKey: "token", baseURL, maxRetries: 0 });
    const messages = [{ role: "user", content: "Read the note. ".repeat(500) }];
    const request = {
      model: "any",
      max_tokens: 4096,
      messages,
      tools: [{ name: "read", input_schema: { type: "object" } }],
    };
    const { content } = await sdk.messages.stream(request).finalMessage();
    messages.push({ role: "assistant", content });
    messages.push({ role: "user", content: [{ type: "tool_result", tool_use_id: "call_1", content: "Ferns" }] });
    expect((await sdk.messages.create(request)).content).toContainEqual({ type: "text", text: FINAL_TEXT });
    expect(returnedIn("gemini", requests[1].body).signature).toBe(SIGNATURE);
    expect(requests[1].headers["x-goog-api-key"]).toBe("secret");
    await vi.waitFor(() => expect(log.match(/^.*"outputTokens":34/gm), log).toHaveLength(2), 5000);

    const init = { method: "POST", headers: { "x-api-key": "token", "content-encoding": "gzip" } };
    const body = gzipSync(JSON.stringify({ ...request, stream: true }));
    const left = await fetch(`${baseURL}/v1/messages`, { ...init, body });
    expect(left.status).toBe(200);
    await left.body.cancel();
    await hungUp;
    await vi.waitFor(
      () => expect(log.match(/"status":200,"outcome":"cancelled","attempts"/g), log).toHaveLength(1),
      5000,
    );
  },
);
