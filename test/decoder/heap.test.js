import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";

// A call near the default content limit, then a frame near the default frame limit. One character of each is wide.
const PROGRAM = `
import { createDecoder } from "./dist/index.js";
const [engine, pieces] = process.argv.slice(1);
const decoder = createDecoder({ engine });
const send = (frame) => decoder.push(Buffer.from("data: " + JSON.stringify(frame) + "\\n\\n"));
const call = (called) => send({ choices: [{ delta: { tool_calls: [{ index: 0, id: "c", function: called }] } }] });
const wide = (bytes) => "€" + "a".repeat(bytes - 3);
call({ name: "f", arguments: '{"a":"\\\\n' });
for (let piece = 0; piece < Number(pieces); piece++) call({ arguments: wide(65536) });
call({ arguments: '"}' });
decoder.push(Buffer.from('data: {"choices":[{"delta":{},"finish_reason":"tool_calls"}],"note":"€'));
decoder.push(Buffer.alloc(31 * 2 ** 20, "a"));
decoder.push(Buffer.from('"}\\n\\n'));
decoder.end();
const { status, errors } = decoder.completion();
console.log(errors.at(-1)?.code ?? status);
`;

test.each([
  ["wasm", 1020, "complete"],
  ["ts", 1020, "complete"],
  ["wasm", 4000, "limit"],
])(
  "on %s, %i wide pieces of 64 KiB fit a heap of 512 MB, and end as %s",
  { timeout: 120_000 },
  async (engine, pieces, ending) => {
    const flags = ["--max-old-space-size=512", "--input-type=module", "-e", PROGRAM];
    const { stdout } = await promisify(execFile)(process.execPath, [...flags, engine, `${pieces}`]);
    expect(stdout.trim()).toBe(ending);
  },
);
