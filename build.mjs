import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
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

/**
 * A user's bundler drops a chunk that nothing uses, but inside a chunk it must keep every top-level call, and the wires
 * have many. So the core is cut into these two chunks, with the Wasm engine as a third. esbuild groups files by the
 * entries that reach them: each layer is built as an entry that is thrown away, and every real entry reaches them all.
 */
const LAYERS = {
  "layer:message": [
    "./bindings/surface.ts",
    "./bindings/accumulator/accumulator.ts",
    "./bindings/engines/ts/engine.ts",
    "./bindings/util/base64.ts",
  ],
  "layer:decoder": ["layer:message", "./bindings/decoder/stream.ts"],
};
/** esbuild imports each chunk that an entry reaches, even for nothing. Bundlers warn of that under `sideEffects: false`. */
const BARE_IMPORT = /import"\.\/shared-\w+\.js";/g;

const layers = {
  name: "layers",
  setup(plugin) {
    plugin.onResolve({ filter: /^layer:/ }, ({ path }) => ({ path, namespace: "layer" }));
    plugin.onLoad({ filter: /./, namespace: "layer" }, ({ path }) => ({
      contents: LAYERS[path].map((file) => `export * from "${file}";`).join(""),
      resolveDir: ".",
    }));
    plugin.onResolve({ filter: /\.ts$/ }, async ({ kind, path, resolveDir }) => {
      if (kind !== "entry-point") return undefined;
      return { ...(await plugin.resolve(path, { kind: "import-statement", resolveDir })), pluginData: "entry" };
    });
    plugin.onLoad({ filter: /\.ts$/ }, ({ path, pluginData }) =>
      pluginData ? { contents: `${readFileSync(path)}import "layer:decoder";`, loader: "ts" } : undefined,
    );
  },
};

/** `resolveWasm` says what the import of a Wasm module becomes. Only entries that decode have one. */
async function bundle(outdir, entries, resolveWasm) {
  const setup = (plugin) => {
    plugin.onResolve({ filter: /^deltafold:/ }, ({ path }) => resolveWasm(MODULES[path]));
    // Every build imports the one `RequestError`, so that `instanceof` holds whichever entry threw.
    plugin.onResolve({ filter: /\/request-error\.js$/ }, () => ({
      path: `${outdir === "dist" ? "." : ".."}/request-error.js`,
      external: true,
    }));
    // One character a byte, which compresses far better than base64.
    plugin.onLoad({ filter: /./, namespace: "wasm" }, ({ path }) => ({
      contents: readFileSync(`build/${path}`, "latin1"),
      loader: "text",
    }));
  };
  const layerEntries = resolveWasm ? Object.keys(LAYERS).map((layer, at) => [`layer-${at}`, layer]) : [];
  const { outputFiles } = await build({
    entryPoints: { ...entries, ...Object.fromEntries(layerEntries) },
    outdir,
    chunkNames: "shared-[hash]",
    bundle: true,
    splitting: true,
    minify: true,
    sourcemap: true,
    format: "esm",
    target: "es2022",
    external: ["node:*"],
    plugins: [{ name: "imports", setup }, ...(resolveWasm ? [layers] : [])],
    write: false,
  });
  mkdirSync(outdir, { recursive: true });
  for (const { path, text } of outputFiles.filter((file) => !basename(file.path).startsWith("layer-"))) {
    // Spaces keep the columns that the source map gives.
    const code = text.replace(BARE_IMPORT, (statement) => " ".repeat(statement.length));
    writeFileSync(path, code, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
}

for (const config of ["asconfig.json", "assembly/request/asconfig.json"]) {
  const { error } = await asc.main(["--config", config], { stdout: process.stdout, stderr: process.stderr });
  if (error) throw error;
}

rmSync("dist", { recursive: true, force: true });
await bundle("dist", { ...DECODING, cli: "bindings/cli/main.ts" }, (path) => ({ path, namespace: "wasm" }));
await bundle("dist", STANDALONE);
await bundle("dist", { "request-error": "bindings/model/request-error.ts" });
// workerd may not compile bytes, but it can import them as a module.
await bundle("dist/workerd", DECODING, (file) => ({ path: `./${file}`, external: true }));
for (const file of Object.values(MODULES)) copyFileSync(`build/${file}`, `dist/workerd/${file}`);
