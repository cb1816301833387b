import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { describe, expect, inject, test } from "vitest";
import { outputOf, tool } from "./support.js";

const ENTRIES = ["", "/ts", "/replay", "/request", "/frames", "/partial", "/ui", "/gateway", "/hosts", "/server"];
/** For each wire, a name that only its reader knows. */
const WIRE_FIELDS = [
  "reasoning_details",
  "output_index",
  "partial_json",
  "usageMetadata",
  "total_thought_tokens",
  "done_reason",
  "tool_plan",
  "contentBlockIndex",
];

const [app, tarball] = [inject("app"), inject("tarball")];
const runCommand = (folder) =>
  outputOf(join(folder, "node_modules/.bin/deltafold"), [resolve("examples/sample.sse")], folder);

/** The text of every file that importing an entry loads. */
function loadedBy(entry) {
  const files = new Map([[`${entry}.js`, ""]]);
  for (const name of files.keys()) {
    files.set(name, readFileSync(join(app, "node_modules/deltafold/dist", name), "utf8"));
    for (const [, imported] of files.get(name).matchAll(/"\.\/([\w-]+\.js)"/g))
      if (!files.has(imported)) files.set(imported, "");
  }
  return [...files.values()];
}

/** A program as esbuild bundles and minifies it, which must raise no warning. */
async function bundled(contents) {
  const { outputFiles, warnings } = await build({
    stdin: { contents, resolveDir: app },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    // Inside node_modules esbuild hides this warning unless it is asked for.
    logOverride: { "ignored-bare-import": "warning" },
  });
  expect(warnings).toStrictEqual([]);
  return outputFiles[0].text;
}

test("the command runs from the tarball", async () => {
  expect(await runCommand(app)).toContain("finish: tool-calls");
});

test("the library and the command run when installed from a git URL", async () => {
  const folder = join(app, "from-git");
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  await outputOf("npm", ["install", "--no-audit", `git+${pathToFileURL(resolve("."))}`], folder);
  expect(await runCommand(folder)).toContain("finish: tool-calls");
  const script = 'import("deltafold").then(({ createDecoder }) => console.log(createDecoder().engine))';
  expect(await outputOf(process.execPath, ["-e", script], folder)).toBe("wasm\n");
});

test("the tarball is under 600 KB", () => {
  expect(statSync(tarball).size).toBeLessThan(600_000);
});

test("publint and attw are clean", async () => {
  expect(await outputOf(tool("publint"), ["run", tarball, "--strict"])).toContain("All good");
  await outputOf(tool("attw"), [tarball, "--profile", "esm-only"]);
});

test("the main entry stays within its gzipped size, with Wasm and without the features", async () => {
  const files = loadedBy("index");
  expect(files.reduce((sum, text) => sum + gzipSync(text).length, 0)).toBeLessThanOrEqual(61_000);
  const code = await bundled('export * from "deltafold"');
  expect(gzipSync(code).length).toBeLessThanOrEqual(59_500);
  expect(code).toContain("WebAssembly");
  expect(files.join("")).not.toMatch(/skip_thought_signature|generation-started|cache_control/);
});

describe.each(["deltafold", "deltafold/ts"])("bundled from %s", (entry) => {
  test.each(["ToolCall", "ProviderCallId"])("%s alone is under 2 KB", async (name) => {
    expect((await bundled(`export { ${name} } from "${entry}"`)).length).toBeLessThan(2000);
  });

  test("createAccumulator brings no wire, and fold brings them all", async () => {
    const wiresIn = async (name) => {
      const code = await bundled(`export { ${name} } from "${entry}"`);
      return WIRE_FIELDS.filter((field) => code.includes(field));
    };
    expect(await wiresIn("createAccumulator")).toStrictEqual([]);
    expect(await wiresIn("fold")).toStrictEqual(WIRE_FIELDS);
  });
});

test.each(ENTRIES)("deltafold%s bundles without a warning", async (entry) => {
  expect(await bundled(`export * from "deltafold${entry}"`)).toContain("export{");
});

test.each(["index", "ts"])("each function of %s.d.ts has a doc comment", (entry) => {
  const types = readFileSync(join(app, `node_modules/deltafold/dist/types/bindings/${entry}.d.ts`), "utf8");
  const documented = [...types.matchAll(/\*\/\s*export declare \w+ (\w+)/g)].map(([, name]) => name);
  expect(documented).toStrictEqual(["fold", "stream", "createDecoder", "createAccumulator"]);
});

test.each(["ts", "replay", "request", "partial", "ui"])("deltafold/%s never touches Wasm", (entry) => {
  expect(loadedBy(entry).join("")).not.toContain("WebAssembly");
});
