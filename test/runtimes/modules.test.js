// What docs/start.md says of CommonJS and TypeScript, held against the packed package.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, inject, test } from "vitest";
import manifest from "../../package.json";
import { outputOf } from "./support.js";

const app = inject("app");
const ENTRIES = Object.keys(manifest.exports)
  .filter((path) => path !== "./package.json")
  .map((path) => `deltafold${path.slice(1)}`);
const COMPILERS = {
  5.2: join(import.meta.dirname, "node_modules/typescript-least/bin/tsc"),
  5.8: join(import.meta.dirname, "node_modules/typescript-require/bin/tsc"),
  current: resolve("node_modules/.bin/tsc"),
};
const RESOLUTIONS = {
  node16: ["--module", "node16"],
  nodenext: ["--module", "nodenext"],
  bundler: ["--module", "esnext", "--moduleResolution", "bundler"],
};

function compile(version, resolution, name, source, ...flags) {
  writeFileSync(join(app, name), source);
  // Only TypeScript's own libraries go unchecked, which saves most of the time.
  const strict = ["--noEmit", "--strict", "--skipDefaultLibCheck", "--target", "es2022"];
  return outputOf(COMPILERS[version], [name, ...strict, ...RESOLUTIONS[resolution], ...flags], app);
}

const projects = ["5.2", "current"].flatMap((version) => ["node16", "bundler"].map((way) => [version, way]));

// Each entry stands alone, because one that references a library would hide that another does not.
test.each(projects)("every entry compiles alone with TypeScript %s under %s", async (version, resolution) => {
  for (const entry of ENTRIES.filter((name) => name !== "deltafold/node"))
    await compile(version, resolution, "entry.ts", `export * from "${entry}";`);
});

test("deltafold/node brings in Node's types itself", async () => {
  const flags = ["--typeRoots", resolve("node_modules/@types")];
  await compile("current", "nodenext", "listener.ts", 'export * from "deltafold/node";', ...flags);
});

test("the declarations compile with Node's types in place of the DOM's", async () => {
  const source = ENTRIES.map((entry, at) => `export * as entry${at} from "${entry}";`).join("\n");
  const flags = ["--lib", "es2022", "--types", "node", "--typeRoots", resolve("node_modules/@types")];
  await compile("current", "nodenext", "server.ts", source, ...flags);
});

test("a program written against 0.1.0 compiles with TypeScript 5.2", async () => {
  const source = readFileSync("test/types/released.ts", "utf8")
    .replaceAll("../../bindings", "deltafold")
    .replaceAll(/(\/index)?\.js"/g, '"');
  await compile("5.2", "node16", "released.ts", source);
});

test.each([
  ["5.8", "nodenext", 'import { fold } from "deltafold"; export const completion = fold("");'],
  ["5.2", "node16", 'export const completion = import("deltafold").then(({ fold }) => fold(""));'],
])("a CommonJS file compiles with TypeScript %s under %s", async (version, resolution, source) => {
  await compile(version, resolution, "common.cts", source);
});

const NODES = [process.execPath, process.env.CURRENT_NODE].filter(Boolean);

test.each(NODES)("require gives what import gives, on %s", async (node) => {
  writeFileSync(
    join(app, "common.cjs"),
    `const isSame = async (entry) => require(entry) === (await import(entry));
    Promise.all(${JSON.stringify(ENTRIES)}.map(isSame)).then((same) =>
      console.log(JSON.stringify([same, require("deltafold").createDecoder().engine])));`,
  );
  expect(JSON.parse(await outputOf(node, ["common.cjs"], app))).toStrictEqual([ENTRIES.map(() => true), "wasm"]);
});
