import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, posix } from "node:path";
import asc from "assemblyscript/asc";
import { build } from "esbuild";

/** The Wasm modules by the name under which they are imported. Only `deltafold/gateway` loads the second. */
const MODULES = { "deltafold:wasm": "engine.wasm", "deltafold:request-wasm": "request.wasm" };
/** These need no decoder. Building them apart keeps the core in few files, each of which costs start-up time. */
const STANDALONE = ["replay", "request", "partial", "ui"];

/** To add an entry, add it to `exports` in package.json. Its `types` path names its source. */
const ENTRIES = Object.values(JSON.parse(readFileSync("package.json", "utf8")).exports)
  .filter(({ types }) => types)
  .map(({ types, workerd, default: file }) => ({
    name: basename(file, ".js"),
    stem: posix.relative("dist/types", types).replace(/\.d\.ts$/, ""),
    hasWorkerdBuild: workerd !== undefined,
  }));

const sourcesOf = (isWanted) =>
  Object.fromEntries(ENTRIES.filter(isWanted).map(({ name, stem }) => [name, `${stem}.ts`]));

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
    plugin.onResolve({ filter: /\.[jt]s$/ }, async ({ kind, path, resolveDir }) => {
      if (kind !== "entry-point" && kind !== "dynamic-import") return undefined;
      return { ...(await plugin.resolve(path, { kind: "import-statement", resolveDir })), pluginData: "entry" };
    });
    plugin.onLoad({ filter: /\.ts$/ }, ({ path, pluginData }) =>
      pluginData ? { contents: `${readFileSync(path)}import "layer:decoder";`, loader: "ts" } : undefined,
    );
  },
};

/** `resolveWasm` says what the import of a Wasm module becomes. Only entries that decode have one. */
async function bundle(outdir, entries, resolveWasm, withAddresses = false) {
  const setup = (plugin) => {
    plugin.onResolve({ filter: /^deltafold:/ }, ({ path }) => resolveWasm(MODULES[path]));
    const built = (file) => () => ({ path: `${outdir === "dist" ? "." : ".."}/${file}`, external: true });
    // Every build imports the one `RequestError`, so that `instanceof` holds whichever entry threw.
    plugin.onResolve({ filter: /\/request-error\.js$/ }, built("request-error.js"));
    // The server and the command take hosts' addresses from the one entry that has them.
    plugin.onResolve({ filter: /\/hosts\/index\.js$/ }, built("hosts.js"));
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
    // Maps are four times the size of the code, so they are built only on request, for a profiler or a debugger.
    sourcemap: Boolean(process.env.SOURCE_MAPS),
    define: { WITH_ADDRESSES: `${withAddresses}` },
    format: "esm",
    target: "es2022",
    packages: "external",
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

/** Ships only the declarations that an entry's own lead to. */
function writeTypes() {
  rmSync("build/types", { recursive: true, force: true });
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--noCheck"], { stdio: "inherit" });
  const stems = new Set(ENTRIES.map(({ stem }) => stem));
  for (const stem of stems) {
    const file = `build/types/${stem}.d.ts`;
    cpSync(file, `dist/types/${stem}.d.ts`);
    for (const [, path] of readFileSync(file, "utf8").matchAll(/(?:from |import |import\()"(\.[^"]+)\.js"/g)) {
      stems.add(posix.join(posix.dirname(stem), path));
    }
  }
}

for (const config of ["asconfig.json", "assembly/request/asconfig.json"]) {
  const { error } = await asc.main(["--config", config], { stdout: process.stdout, stderr: process.stderr });
  if (error) throw error;
}

rmSync("dist", { recursive: true, force: true });
const isStandalone = ({ name }) => STANDALONE.includes(name);
const isHosts = ({ name }) => name === "hosts";
const decoding = sourcesOf((entry) => !isStandalone(entry) && !isHosts(entry));
await bundle("dist", { ...decoding, cli: "bindings/cli/main.ts" }, (path) => ({ path, namespace: "wasm" }));
// `captures` is for the inspector. The package does not export it.
await bundle("dist", { ...sourcesOf(isStandalone), captures: "bindings/captures/index.ts" });
// Only this entry has the origins and variables of hosts.
await bundle("dist", sourcesOf(isHosts), undefined, true);
await bundle("dist", { "request-error": "bindings/model/request-error.ts" });
// workerd may not compile bytes, but it can import them as a module.
const forWorkerd = sourcesOf(({ hasWorkerdBuild }) => hasWorkerdBuild);
await bundle("dist/workerd", forWorkerd, (file) => ({ path: `./${file}`, external: true }));
for (const file of Object.values(MODULES)) copyFileSync(`build/${file}`, `dist/workerd/${file}`);
writeTypes();
