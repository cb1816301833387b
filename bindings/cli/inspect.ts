// `deltafold FILE`: prints every stream of a capture.
import { once } from "node:events";
import { open } from "node:fs/promises";
import { parseArgs } from "node:util";
import { CaptureError, CaptureReader } from "../captures/index.js";
import { WIRE_NAMES } from "../decoder/registry.js";
import type { DecodeOptions } from "../model/options.js";
import { type Output, Printer } from "./printer.js";
import { complaint } from "./terminal.js";

export const INSPECT_HELP = `Usage: deltafold [options] [file]
       curl -N … | deltafold [options]

Decodes every LLM response in a file or in standard input: a streamed body, a whole
response, a JSONL log of SDK events, the output of curl -i or -v, or a HAR file.
Keys are masked.

  --json           print each finished message as JSON
  --events         print one JSON item a line
  --wire <name>    ${WIRE_NAMES.slice(0, 4).join(", ")},
                   ${WIRE_NAMES.slice(4).join(", ")} (default: detected)
  --engine <name>  wasm or ts (default: wasm where it can start)
  -v, --version    show the version
  -h, --help       show this

Exits with 0 if every stream completed, 1 if not, and 2 for a mistake in the command.
`;

const INCOMPLETE = 1;

async function print(outputs: Output[]): Promise<void> {
  for (const { to, text } of outputs) if (!process[to].write(text)) await once(process[to], "drain");
}

async function openInput(path: string | undefined): Promise<AsyncIterable<Uint8Array>> {
  if (path === undefined && process.stdin.isTTY) throw new Error("Give a file, or pipe a stream in. See --help.");
  if (path === undefined || path === "-") return process.stdin;
  const file = await open(path);
  if ((await file.stat()).isDirectory()) throw new Error(`${path} is a folder, not a file`);
  return file.createReadStream();
}

async function printCapture(input: AsyncIterable<Uint8Array>, printer: Printer): Promise<void> {
  const reader = new CaptureReader(printer, printer.keys);
  try {
    for await (const chunk of input) {
      reader.push(chunk);
      await print(printer.take());
      if (printer.givesUp) return;
    }
    reader.end();
  } finally {
    printer.end();
    await print(printer.take());
  }
}

export async function inspect(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      json: { type: "boolean" },
      events: { type: "boolean" },
      wire: { type: "string" },
      engine: { type: "string" },
    },
  });
  if (positionals.length > 1) throw new Error("Give one file at a time");
  if (values.json && values.events) throw new Error("Give either --json or --events");

  const printer = new Printer({
    format: values.json ? "json" : values.events ? "events" : "transcript",
    color: process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb",
    decode: { wire: values.wire, engine: values.engine } as DecodeOptions,
  });
  try {
    await printCapture(await openInput(positionals[0]), printer);
  } catch (error) {
    if (!(error instanceof CaptureError)) throw error;
    await print([{ to: "stderr", text: complaint(error.message) }]);
    return INCOMPLETE;
  }
  return printer.allCompleted ? 0 : INCOMPLETE;
}
