// Type-only imports count too, since a reader has to follow them.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

/** A folder of `bindings/` imports only from itself and from those before it. */
const ORDER = [
  ...["util", "model", "engines", "accumulator", "hosts", "codec", "wires"],
  ...["decoder", "request", "replay", "envelope", "answer", "gateway", "server", "node"],
  ...["frames", "partial", "ui", "captures", "cli"],
];

function importsOf(file) {
  const specifiers = readFileSync(file, "utf8").matchAll(/(?:from |import |import\()"(\.[^"]+?)(?:\.js)?"/g);
  return [...specifiers].map(([, path]) => `${posix.join(posix.dirname(file), path)}.ts`);
}

const files = ["assembly", "bindings"].flatMap((root) =>
  readdirSync(root, { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => `${root}/${name.replaceAll("\\", "/")}`),
);
const graph = new Map(files.map((file) => [file, importsOf(file)]));
const edges = [...graph].flatMap(([from, imported]) => imported.map((to) => [from, to]));
const importsWhere = (isWrong) => edges.filter((edge) => isWrong(...edge)).map((edge) => edge.join(" → "));

/** `assembly/` comes before every folder, and the entry files after them. */
function rank(file) {
  const [root, folder] = file.split("/");
  if (root === "assembly") return -1;
  return folder.endsWith(".ts") ? ORDER.length : ORDER.indexOf(folder);
}

const wireOf = (file) => /^bindings\/wires\/([^/]+)\//.exec(file)?.[1];

test("every folder has a place in the order, and every import names a file", () => {
  const folders = readdirSync("bindings").filter((name) => !name.endsWith(".ts"));
  expect(folders.toSorted()).toStrictEqual(ORDER.toSorted());
  expect(edges.length).toBeGreaterThan(files.length);
  expect(importsWhere((_, to) => !graph.has(to))).toStrictEqual([]);
});

test("no folder imports from a later one", () => {
  expect(importsWhere((from, to) => rank(to) > rank(from))).toStrictEqual([]);
});

test("no wire imports another", () => {
  expect(importsWhere((from, to) => wireOf(from) && wireOf(to) && wireOf(from) !== wireOf(to))).toStrictEqual([]);
});

test("no file imports itself through others", () => {
  const cycles = [];
  const visited = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(" → "));
    if (visited.has(file)) return;
    visited.add(file);
    for (const next of graph.get(file) ?? []) visit(next, [...path, file]);
  };
  for (const file of files) visit(file, []);
  expect(cycles).toStrictEqual([]);
});
