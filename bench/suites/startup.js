import { execFileSync } from "node:child_process";
import { median, round } from "../lib/measure.js";

export const title = "Start-up in a fresh process (ms)";

const at = (path) => JSON.stringify(new URL(`../../${path}`, import.meta.url));

// A first import of any file warms up the module loader, which every program pays for.
const script = (entry) => `
  import { readFileSync } from "node:fs";
  await import(${at("test/support/random.js")});
  const bytes = readFileSync(new URL(${at("examples/sample.sse")}));
  const start = performance.now();
  const { createDecoder } = await import(${at(entry)});
  const imported = performance.now();
  const decoder = createDecoder();
  decoder.push(bytes);
  const { status } = decoder.completion();
  const end = performance.now();
  console.log(JSON.stringify(status === "complete" && [imported - start, end - imported]));
`;

export function* rows() {
  const entries = { deltafold: "dist/index.js", "deltafold/ts": "dist/ts.js" };
  const run = (entry) => JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", script(entry)]));
  const samples = Array.from({ length: 21 }, () => Object.values(entries).map(run));
  for (const [index, entry] of Object.keys(entries).entries()) {
    const [imports, decodes] = [0, 1].map((phase) => round(median(samples.map((sample) => sample[index][phase]))));
    yield { entry, import: imports, "first decode": decodes };
  }
}
