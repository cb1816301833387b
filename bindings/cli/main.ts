#!/usr/bin/env node
import { once } from "node:events";
import { open, readFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { CaptureError, CaptureReader } from "../captures/index.js";
import { WIRE_NAMES } from "../decoder/registry.js";
import type { DecodeOptions } from "../model/options.js";
import { messageOf } from "../model/stream-error.js";
import { complaint, type Output, Printer } from "./printer.js";

const HELP = `Usage: deltafold [options] [file]
       curl -N … | deltafold [options]

Decodes every LLM response in a file or in standard input: a streamed body, a whole
response, a JSONL log of SDK events, the output of curl -i, or a HAR file.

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
const MISTAKE = 2;
/** What a shell reports for a program that SIGPIPE ended. */
const BROKEN_PIPE = 141;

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

async function readVersion(): Promise<string> {
  return JSON.parse(await readFile(new URL("../package.json", import.meta.url), "utf8")).version;
}

async function printCapture(input: AsyncIterable<Uint8Array>, printer: Printer): Promise<void> {
  const reader = new CaptureReader(printer);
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

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      json: { type: "boolean" },
      events: { type: "boolean" },
      wire: { type: "string" },
      engine: { type: "string" },
      version: { type: "boolean", short: "v" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help || values.version) {
    await print([{ to: "stdout", text: values.help ? HELP : `${await readVersion()}\n` }]);
    return 0;
  }
  if (positionals.length > 1) throw new Error("Give one file at a time");
  if (values.json && values.events) throw new Error("Give either --json or --events");

  const printer = new Printer({
    format: values.json ? "json" : values.events ? "events" : "transcript",
    color: process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb",
    decode: { wire: values.wire, engine: values.engine } as DecodeOptions,
  });
  await printCapture(await openInput(positionals[0]), printer);
  return printer.allCompleted ? 0 : INCOMPLETE;
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") process.stderr.write(complaint(error.message));
  process.exit(error.code === "EPIPE" ? BROKEN_PIPE : MISTAKE);
});

process.exitCode = await main().catch((error: unknown) => {
  process.stderr.write(complaint(messageOf(error)));
  return error instanceof CaptureError ? INCOMPLETE : MISTAKE;
});
