import { copyFileSync, readFileSync, rmSync } from "node:fs";
import asc from "assemblyscript/asc";
import { build } from "esbuild";

/** The Wasm modules by the name under which they are imported. Only `deltafold/gateway` loads the second. */
const MODULES = { "deltafold:wasm": "engine.wasm", "deltafold:request-wasm": "request.wasm" };
/** These need no decoder. Building them apart keeps the core in few files, each of which costs start-up time. */
const STANDALONE = {
  replay: "bindings/replay/index.ts",
  request: "bindings/request/index.ts",
  partial: "bindings/partial/index.ts",
  ui: "bindings/ui/index.ts",
  // For the inspector. The package does not export it.
  captures: "bindings/captures/index.ts",
};
const DECODING = {
  index: "bindings/index.ts",
  ts: "bindings/ts.ts",
  frames: "bindings/frames/index.ts",
  gateway: "bindings/gateway/index.ts",
};

/** `resolve` says what the import of a Wasm module becomes. */
function bundle(outdir, entryPoints, resolve) {
  const setup = (plugin) => {
    plugin.onResolve({ filter: /^deltafold:/ }, ({ path }) => resolve(MODULES[path]));
    // Every build imports the one `RequestError`, so that `instanceof` holds whichever entry threw.
    plugin.onResolve({ filter: /\/request-error\.js$/ }, () => ({
      path: `${outdir === "dist" ? "." : ".."}/request-error.js`,
      external: true,
    }));
    plugin.onLoad({ filter: /./, namespace: "wasm" }, ({ path }) => ({
      contents: readFileSync(`build/${path}`),
      loader: "base64",
    }));
  };
  return build({
    entryPoints,
    outdir,
    chunkNames: "shared-[hash]",
    bundle: true,
    splitting: true,
    minify: true,
    sourcemap: true,
    format: "esm",
    target: "es2022",
    external: ["node:*"],
    plugins: [{ name: "wasm", setup }],
  });
}

for (const config of ["asconfig.json", "assembly/request/asconfig.json"]) {
  const { error } = await asc.main(["--config", config], { stdout: process.stdout, stderr: process.stderr });
  if (error) throw error;
}

rmSync("dist", { recursive: true, force: true });
await bundle("dist", { ...DECODING, cli: "bindings/cli/main.ts" }, (path) => ({ path, namespace: "wasm" }));
await bundle("dist", STANDALONE);
await bundle("dist", ["bindings/model/request-error.ts"]);
// workerd may not compile bytes, but it can import them as a module.
await bundle("dist/workerd", DECODING, (file) => ({ path: `./${file}`, external: true }));
for (const file of Object.values(MODULES)) copyFileSync(`build/${file}`, `dist/workerd/${file}`);
