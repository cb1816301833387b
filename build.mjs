import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import asc from "assemblyscript/asc";
import { build } from "esbuild";

const WASM = "build/engine.wasm";
const FEATURES = ["replay", "frames", "partial", "gateway"].filter((name) => existsSync(`bindings/${name}/index.ts`));

const { error } = await asc.main([], { stdout: process.stdout, stderr: process.stderr });
if (error) throw error;

const embedded = {
  name: "wasm",
  setup(plugin) {
    plugin.onResolve({ filter: /^deltafold:wasm$/ }, () => ({ path: "engine.wasm", namespace: "wasm" }));
    plugin.onLoad({ filter: /./, namespace: "wasm" }, () => ({ contents: readFileSync(WASM), loader: "base64" }));
  },
};

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: {
    index: "bindings/index.ts",
    ts: "bindings/ts.ts",
    ...Object.fromEntries(FEATURES.map((name) => [name, `bindings/${name}/index.ts`])),
  },
  outdir: "dist",
  chunkNames: "shared-[hash]",
  bundle: true,
  splitting: true,
  minifySyntax: true,
  format: "esm",
  target: "es2022",
  plugins: [embedded],
});
execFileSync("node_modules/.bin/tsc", ["--noCheck"], { stdio: "inherit" });
