#!/usr/bin/env node
import { once } from "node:events";
import { open } from "node:fs/promises";
import { parseArgs } from "node:util";
import { WIRE_NAMES } from "../decoder/registry.js";
import { type DecodeOptions, type Source, stream } from "../index.js";
import { messageOf } from "../model/stream-error.js";
import { escapeControls } from "./escape.js";
import { Transcript } from "./transcript.js";

const HELP = `Usage: deltafold [options] [file]
       curl -N … | deltafold [options]

Decodes the body of a streamed LLM response, from a file or standard input.

  --json           print the finished message as JSON
  --events         print one JSON item a line
  --wire <name>    ${WIRE_NAMES.slice(0, 4).join(", ")},
                   ${WIRE_NAMES.slice(4).join(", ")} (default: detected)
  --engine <name>  wasm or ts (default: wasm where it can start)
  -h, --help       show this

Exits with 0 if the stream completed, 1 if it did not, and 2 for a mistake in the command.
`;

const INCOMPLETE = 1;
const MISTAKE = 2;
/** What a shell reports for a program that SIGPIPE ended. */
const BROKEN_PIPE = 141;

async function print(text: string): Promise<void> {
  if (text !== "" && !process.stdout.write(text)) await once(process.stdout, "drain");
}

function complain(message: string): void {
  process.stderr.write(`deltafold: ${escapeControls(message)}\n`);
}

async function openInput(path: string | undefined): Promise<Source> {
  if (path === undefined && process.stdin.isTTY) throw new Error("Give a file, or pipe a stream in. See --help.");
  if (path === undefined || path === "-") return process.stdin;
  const file = await open(path);
  if ((await file.stat()).isDirectory()) throw new Error(`${path} is a folder, not a file`);
  return file.createReadStream();
}

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      json: { type: "boolean" },
      events: { type: "boolean" },
      wire: { type: "string" },
      engine: { type: "string" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) {
    await print(HELP);
    return 0;
  }
  if (positionals.length > 1) throw new Error("Give one file at a time");
  if (values.json && values.events) throw new Error("Give either --json or --events");

  // The decoder checks these names.
  const options = { wire: values.wire, engine: values.engine, keepUnknown: true } as DecodeOptions;
  const items = stream(await openInput(positionals[0]), options);
  const transcript = new Transcript(process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb");
  for await (const item of items) {
    if (values.events) await print(`${escapeControls(JSON.stringify(item))}\n`);
    else if (!values.json) await print(transcript.show(item));
    if (item.type === "error") complain(`${item.error.code}: ${item.error.message}`);
  }
  const completion = items.completion();
  if (values.json) await print(`${escapeControls(JSON.stringify(completion, null, 2))}\n`);
  return completion.status === "complete" ? 0 : INCOMPLETE;
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") complain(error.message);
  process.exit(error.code === "EPIPE" ? BROKEN_PIPE : MISTAKE);
});

process.exitCode = await main().catch((error: unknown) => {
  complain(messageOf(error));
  return MISTAKE;
});
