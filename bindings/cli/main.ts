#!/usr/bin/env node
import { readFile } from "node:fs/promises";
import { messageOf } from "../model/stream-error.js";
import { INSPECT_HELP, inspect } from "./inspect.js";
import { complaint } from "./terminal.js";

/** Takes the arguments after its name, and gives the exit status. What it throws is a mistake in the command. */
type Command = (args: string[]) => Promise<number>;

/** A first argument that names none of these is for `inspect`, so a file of such a name is given as `./name`. */
const SUBCOMMANDS = new Map<string, Command>([
  // Each is loaded when it is asked for, so that inspecting a file starts quickly.
  ["serve", async (args) => (await import("./serve.js")).serve(args)],
  ["run", async (args) => (await import("./run.js")).run(args)],
  ["hosts", async (args) => (await import("./hosts.js")).listHosts(args)],
]);

const COMMANDS_HELP = `Other commands, each with its own --help:
  deltafold run --to <target> -- <program>   run claude, codex or gemini on any model
  deltafold serve --to <target>              serve a gateway
  deltafold hosts                            list the hosts, and whose keys are set
`;

const MISTAKE = 2;
/** What a shell reports for a program that SIGPIPE ended. */
const BROKEN_PIPE = 141;

async function main(args: string[]): Promise<number> {
  const subcommand = SUBCOMMANDS.get(args[0] ?? "");
  if (subcommand) return subcommand(args.slice(1));
  if (args.includes("--help") || args.includes("-h")) {
    process.stdout.write(`${INSPECT_HELP}\n${COMMANDS_HELP}`);
  } else if (args.includes("--version") || args.includes("-v")) {
    const { version } = JSON.parse(await readFile(new URL("../package.json", import.meta.url), "utf8"));
    process.stdout.write(`${version}\n`);
  } else {
    return inspect(args);
  }
  return 0;
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") process.stderr.write(complaint(error.message));
  process.exit(error.code === "EPIPE" ? BROKEN_PIPE : MISTAKE);
});

// With nobody to read a complaint, the exit status still tells what happened.
process.stderr.on("error", () => {});

process.exitCode = await main(process.argv.slice(2)).catch((error: unknown) => {
  const [name = ""] = process.argv.slice(2);
  const help = `deltafold ${SUBCOMMANDS.has(name) ? `${name} ` : ""}--help`;
  const isAboutFlags = `${Object(error).code}`.startsWith("ERR_PARSE_ARGS");
  const message = messageOf(error);
  process.stderr.write(complaint(isAboutFlags ? `${message.split(/\.\s/, 1)[0]}. See ${help}` : message));
  return MISTAKE;
});
