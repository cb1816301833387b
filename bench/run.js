import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { chart } from "./lib/chart.js";
import { median } from "./lib/measure.js";

const PORTABLE = ["speed", "short", "peers", "accumulate", "exchange", "requests", "partial"];
const NODE_ONLY = ["memory", "linear", "request-scale", "same-wire", "gateway", "startup"];
const HELP = `Usage: npm run bench -- [folder of recordings] [options]

  --suites <a,b|all>   ${[...PORTABLE, ...NODE_ONLY].join(", ")} (default: speed)
  --runtimes <a,b>     node, bun, deno, or a path to one of them (default: this Node)
  --seconds <n>        time spent on each comparison (default: 2)
  --wires <a,b>        for the speed suite (default: all that it has)
  --runs <n>           fresh processes for each suite, of which each figure is the median (default: 1)
  --out <folder>       where results.json and benchmark.svg go (default: build/bench)`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    suites: { type: "string", default: "speed" },
    runtimes: { type: "string", default: process.execPath },
    seconds: { type: "string", default: "2" },
    wires: { type: "string" },
    runs: { type: "string", default: "1" },
    out: { type: "string", default: "build/bench" },
    help: { type: "boolean" },
  },
});
const suites = values.suites === "all" ? [...PORTABLE, ...NODE_ONLY] : values.suites.split(",");
const settings = {
  folder: positionals[0] && resolve(positionals[0]),
  seconds: Number(values.seconds),
  wires: values.wires?.split(","),
};
if (
  values.help ||
  !(settings.seconds > 0 && Number(values.runs) >= 1) ||
  !suites.every((name) => PORTABLE.includes(name) || NODE_ONLY.includes(name))
) {
  console.log(HELP);
  process.exit(values.help ? 0 : 2);
}

const here = import.meta.dirname;
// The runtime tests install Bun and Deno.
const env = {
  ...process.env,
  PATH: [process.env.PATH, join(here, "../test/runtimes/node_modules/.bin")].join(delimiter),
};

function describe(program) {
  const [version] = /\d[\d.]+/.exec(execFileSync(program, ["--version"], { env }));
  if (/deno$/.test(program))
    return { program, name: `Deno ${version}`, flags: ["run", "--allow-read", "--allow-env", "--allow-sys"] };
  if (/bun$/.test(program)) return { program, name: `Bun ${version}`, flags: [] };
  return { program, name: `Node ${version}`, flags: ["--expose-gc"] };
}

/** One fresh process. It calls `onRow` with the suite's title and each row as it comes. */
async function runOnce(suite, { program, name, flags }, onRow) {
  const child = spawn(program, [...flags, join(here, "suite.js"), suite, JSON.stringify(settings)], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "close");
  let index = 0;
  for await (const line of createInterface({ input: child.stdout })) onRow(JSON.parse(line), index++);
  if ((await exited)[0] !== 0) throw new Error(`The ${suite} suite failed on ${name}`);
}

function medianRow(samples) {
  const cell = (column, first) => (typeof first === "number" ? median(samples.map((row) => row[column])) : first);
  return Object.fromEntries(Object.entries(samples[0]).map(([column, first]) => [column, cell(column, first)]));
}

/** Prints a Markdown table, each row as soon as its last run is in. */
async function runSuite(suite, runtime) {
  const runs = Math.floor(Number(values.runs));
  const samples = [];
  const rows = [];
  const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);
  const onRow = ({ title, row }, index) => {
    samples[index] ??= [];
    if (samples[index].push(row) < runs) return;
    if (rows.push(medianRow(samples[index])) === 1) {
      console.log(`${title}\n`);
      printRow(Object.keys(row));
      printRow(Object.keys(row).fill("---"));
    }
    printRow(Object.values(rows.at(-1)));
  };
  for (let run = 0; run < runs; run++) await runOnce(suite, runtime, onRow);
  return { suite, runtime: runtime.name, rows };
}

if (suites.includes("accumulate") && !existsSync(join(here, "as-bind/build"))) {
  for (const args of [["ci"], ["run", "build"]])
    execFileSync("npm", args, { cwd: join(here, "as-bind"), stdio: "inherit" });
}
const jobs = values.runtimes
  .split(",")
  .map(describe)
  .flatMap((runtime) =>
    suites
      .filter((suite) => runtime.name.startsWith("Node") || PORTABLE.includes(suite))
      .map((suite) => [suite, runtime]),
  );

const tables = [];
for (const [suite, runtime] of jobs) {
  console.log(`\n[${tables.length + 1}/${jobs.length}] ${suite} on ${runtime.name}`);
  tables.push(await runSuite(suite, runtime));
}

mkdirSync(values.out, { recursive: true });
const machine = `${cpus()[0].model}, ${cpus().length} cores`;
writeFileSync(
  join(values.out, "results.json"),
  `${JSON.stringify({ machine, recorded: Boolean(settings.folder), tables }, null, 2)}\n`,
);
const peers = tables.find(({ suite }) => suite === "peers");
if (peers) {
  const caption = `Frames a second: synthetic text from a ReadableStream, one frame a chunk, ${peers.runtime}`;
  writeFileSync(join(values.out, "benchmark.svg"), chart(peers.rows, caption));
}
console.log(`\nOutputs were checked equal. The results are in ${values.out}.`);
