import { join } from "node:path";
import { beforeAll, expect, inject, test } from "vitest";
import { fold } from "../../dist/ts.js";
import { syntheticBody } from "../support/bodies.js";
import { WIRES } from "../support/synthetic.js";
import { openPage, outputOf, serveFolder, tool } from "./support.js";

const app = inject("app");
const { CURRENT_NODE } = process.env;
const reportOf = async (program, ...args) => JSON.parse(await outputOf(program, args, app));
let results;

beforeAll(async () => {
  ({ results } = await reportOf(process.execPath, "main.js"));
});

test("the results that every runtime must match are right", async () => {
  for (const [index, wire] of WIRES.entries()) {
    const completion = await fold(syntheticBody(wire));
    const calls = completion.choice.slice(2).map((call) => call.function.arguments);
    expect(results[index]).toMatchObject({
      completion,
      metered: completion.usage,
      live: calls,
      sharesCore: true,
      sharesError: true,
    });
    expect([results[index].transcoded[1].text, results[index].frames.at(-1)]).toStrictEqual([
      completion.choice[1].text,
      "generation-finished",
    ]);
  }
});

test.each([
  ["this Node", "wasm", [process.execPath]],
  ["Bun", "wasm", [tool("bun"), "--no-install"]],
  ["Deno", "wasm", [tool("deno"), "run", "--cached-only"]],
  ["node --jitless", "ts", [process.execPath, "--jitless"]],
  ["Node under ulimit -v", "ts", ["sh", "-c", 'ulimit -v 4000000 && exec "$@"', "sh", process.execPath]],
])("%s runs on the %s engine", async (_, engine, command) => {
  expect(await reportOf(...command, "main.js")).toStrictEqual({ engine, results });
});

test.skipIf(!CURRENT_NODE)("a current Node runs on the wasm engine", async () => {
  expect(await reportOf(CURRENT_NODE, "main.js")).toStrictEqual({ engine: "wasm", results });
});

test("workerd runs on the wasm engine", async () => {
  const flags = [
    "--bundle",
    "--format=esm",
    "--conditions=workerd",
    "--loader:.wasm=copy",
    "--asset-names=[name]",
    "--outdir=workerd",
  ];
  await outputOf(tool("esbuild"), ["worker.js", ...flags], app);
  expect(await reportOf(tool("workerd"), "test", "workerd.capnp")).toStrictEqual({ engine: "wasm", results });
});

const BUNDLERS = {
  vite: async () => outputOf(tool("vite"), ["build", "--outDir", "vite"], app),
  esbuild: async () => {
    await outputOf(tool("esbuild"), ["main.js", "--bundle", "--outdir=esbuild"], app);
    await outputOf("cp", ["index.html", "esbuild"], app);
  },
};

test.each([
  ["vite", "script-src 'self' 'wasm-unsafe-eval'", "wasm"],
  ["esbuild", "script-src 'self' 'wasm-unsafe-eval'", "wasm"],
  ["esbuild", "default-src 'self'", "ts"],
])("Chromium runs a bundle from %s, under %s, on the %s engine", async (bundler, policy, engine) => {
  await BUNDLERS[bundler]();
  const [base, page] = await Promise.all([
    serveFolder(join(app, bundler), { "content-security-policy": policy }),
    openPage(),
  ]);
  const logged = page.waitForEvent("console", (message) => message.type() === "log");
  await page.goto(`${base}/index.html`);
  expect(JSON.parse((await logged).text())).toStrictEqual({ engine, results });
});
