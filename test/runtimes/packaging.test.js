import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, inject, test } from "vitest";
import { outputOf, tool } from "./support.js";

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

test("publint and attw are clean", async () => {
  expect(await outputOf(tool("publint"), ["run", tarball, "--strict"])).toContain("All good");
  await outputOf(tool("attw"), [tarball, "--profile", "esm-only"]);
});

test("the declarations compile in a strict project", async () => {
  const entries = ["", "/ts", "/replay", "/request", "/frames", "/partial", "/ui", "/gateway"];
  writeFileSync(
    join(app, "check.ts"),
    entries.map((entry, at) => `export * as entry${at} from "deltafold${entry}";`).join("\n"),
  );
  await outputOf(
    resolve("node_modules/.bin/tsc"),
    ["check.ts", "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"],
    app,
  );
});

test("the main entry is at most 40 KB gzipped, with Wasm and without the features", () => {
  const files = loadedBy("index");
  expect(files.reduce((sum, text) => sum + gzipSync(text).length, 0)).toBeLessThanOrEqual(40_000);
  expect(files.join("")).toContain("WebAssembly");
  expect(files.join("")).not.toMatch(/skip_thought_signature|generation-started|server_error/);
});

test.each(["ts", "replay", "request", "partial", "ui"])("deltafold/%s never touches Wasm", (entry) => {
  expect(loadedBy(entry).join("")).not.toContain("WebAssembly");
});
