// `deltafold run -- PROGRAM`: a gateway for as long as one program runs.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { constants } from "node:os";
import { setImmediate } from "node:timers/promises";
import { isatty } from "node:tty";
import { parseArgs } from "node:util";
import { targetOf } from "../hosts/index.js";
import { createListener } from "../node/index.js";
import { GATEWAY_FLAGS, GATEWAY_HELP, gatewayOptions } from "./gateway-flags.js";
import { listen } from "./listen.js";
import { pointedAt } from "./programs.js";
import { Tally } from "./tally.js";
import { complaint } from "./terminal.js";

const HELP = `Usage: deltafold run --to <target> [options] -- <program> [arguments]

Runs claude, codex, gemini or any program that uses a vendor's SDK on another model.

${GATEWAY_HELP}

Exits with the program's status.
`;

/** What a shell reports for a program that it cannot start, and adds to the number of a signal. */
const [NOT_RUNNABLE, NOT_FOUND, SIGNALLED] = [126, 127, 128];
const SIGNALS = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP"] as const;

/** Gives its exit status as a shell would, and rejects if it cannot start. */
function runToEnd([program = "", ...args]: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const child = spawn(program, args, { env, stdio: "inherit" });
  for (const signal of SIGNALS) {
    // A terminal sends these two to the program itself, and many programs quit on a second Ctrl-C.
    const isFromKeyboard = isatty(0) && (signal === "SIGINT" || signal === "SIGQUIT");
    process.on(signal, () => isFromKeyboard || child.kill(signal));
  }
  return new Promise((resolve, reject) => {
    child.on("error", reject);
    child.on("exit", (code, signal) => resolve(signal ? SIGNALLED + constants.signals[signal] : (code ?? 0)));
  });
}

export async function run(args: string[]): Promise<number> {
  // The program is the first word that is no flag's, with or without `--` before it.
  const { tokens } = parseArgs({ args, options: GATEWAY_FLAGS, strict: false, tokens: true });
  const start = tokens.find(({ kind }) => kind === "positional")?.index ?? args.length;
  const { values } = parseArgs({ args: args.slice(0, start), options: GATEWAY_FLAGS });
  if (values.help) {
    process.stdout.write(HELP);
    return 0;
  }
  const options = gatewayOptions(values);
  if (!args[start]) throw new Error("Give the program after --, as in: deltafold run --to ollama/qwen3 -- claude");
  const tally = new Tally();
  const token = randomBytes(24).toString("hex");
  const listener = createListener({ ...options, clientToken: token, onExchange: (record) => tally.add(record) });
  const { url, close } = await listen(listener, "127.0.0.1", 0);
  const [only] = values.route ? [] : (values.to ?? []);
  const model = only && targetOf(only).model;
  const { command, env } = pointedAt({ url, token, model }, args.slice(start), process.env);
  let status: number;
  try {
    status = await runToEnd(command, env);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === "ENOENT" ? "was not found. Install it, or give its path" : `cannot be run (${code})`;
    process.stderr.write(complaint(`${command[0]} ${cause}`));
    return code === "ENOENT" ? NOT_FOUND : NOT_RUNNABLE;
  } finally {
    await close();
  }
  // Requests that the program left open are recorded first.
  await setImmediate();
  process.stderr.write(`${tally}`);
  return status;
}
