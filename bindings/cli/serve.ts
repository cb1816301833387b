// `deltafold serve`: a gateway in one process or several.
import cluster, { type Worker } from "node:cluster";
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { createListener } from "../node/index.js";
import { isLoopback } from "../server/access.js";
import { GATEWAY_FLAGS, GATEWAY_HELP, gatewayOptions, integerFlag } from "./gateway-flags.js";
import { listen } from "./listen.js";
import { jsonLine, readableLine } from "./log.js";
import { complaint } from "./terminal.js";

const HELP = `Usage: deltafold serve --to <target> [options]

Serves OpenAI, Anthropic and Gemini clients from any host, and logs a line a request.

${GATEWAY_HELP}
  --port <number>             default: 8787
  --host <address>            default: 127.0.0.1; any but loopback needs DELTAFOLD_TOKEN
  --workers <number>          processes to serve from (default: 1)

If DELTAFOLD_TOKEN is set, clients must send it as their API key.
`;

/** npm passes on the Ctrl-C that the terminal has already sent, so a signal that follows sooner is the same one. */
const REPEAT_MS = 1000;
const RESTART_MS = 1000;
const INTERRUPTED = 130;

/** Only the first process writes, so that lines never mix. */
type WorkerMessage = { line?: string; url?: string; mistake?: string };

/** Resolves on the first signal to stop. A later one ends the process at once. */
function stopSignal(): Promise<void> {
  let first: number | undefined;
  return new Promise((resolve) => {
    const onSignal = (): void => {
      resolve();
      if (cluster.isWorker) return;
      if (!first) process.stderr.write(complaint("finishing the answers in flight. Signal again to stop at once"));
      first ??= Date.now();
      if (Date.now() - first > REPEAT_MS) process.exit(INTERRUPTED);
    };
    process.on("SIGTERM", onSignal).on("SIGINT", onSignal);
  });
}

function announce(url: string): void {
  process.stderr.write(complaint(`listening on ${url}`));
}

async function superviseWorkers(count: number, stopped: Promise<void>): Promise<void> {
  const workers = new Set<Worker>();
  let isStopping = false;
  let listening = 0;
  const start = (fail: (error: Error) => void): void => {
    if (isStopping) return;
    const worker = cluster.fork();
    workers.add(worker);
    worker.on("error", () => {});
    worker.on("message", ({ line, url, mistake }: WorkerMessage) => {
      if (line) process.stdout.write(line);
      if (url && ++listening === count) announce(url);
      if (mistake) fail(new Error(mistake));
    });
    worker.on("exit", (code, signal) => {
      workers.delete(worker);
      if (isStopping) return;
      process.stderr.write(complaint(`a worker ended with ${signal ?? code}, and is being replaced`));
      setTimeout(start, RESTART_MS, fail);
    });
  };
  try {
    await new Promise((resolve, reject) => {
      for (let started = 0; started < count; started++) start(reject);
      stopped.then(resolve);
    });
  } finally {
    isStopping = true;
    for (const worker of workers) worker.process.kill("SIGTERM");
  }
}

export async function serve(args: string[]): Promise<number> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ args, options: { ...GATEWAY_FLAGS, port: text, host: text, workers: text } });
  if (values.help) {
    process.stdout.write(HELP);
    return 0;
  }
  const host = (values.host ?? "127.0.0.1").replace(/^\[(.*)\]$/, "$1");
  const port = integerFlag("port", values.port ?? "8787", 0, 65_535);
  const workers = integerFlag("workers", values.workers ?? "1", 1, 256);
  const clientToken = process.env.DELTAFOLD_TOKEN?.trim();
  if (!clientToken && !isLoopback(host)) {
    throw new Error(
      `Set DELTAFOLD_TOKEN to a secret for clients, or anyone who can reach ${host} could spend your keys`,
    );
  }
  const tell = (message: WorkerMessage): unknown => process.send?.(message, undefined, undefined, () => {});
  const write = (line: string): unknown => (cluster.isWorker ? tell({ line }) : process.stdout.write(line));
  const format = process.stdout.isTTY ? readableLine : jsonLine;
  const listener = createListener({
    ...gatewayOptions(values),
    clientToken,
    onExchange: (record) => write(format(record)),
  });
  // A log that nobody reads any more must not cost the answers in flight.
  process.stdout.removeAllListeners("error").on("error", () => {});

  const stopped = stopSignal();
  if (workers > 1 && cluster.isPrimary) {
    await superviseWorkers(workers, stopped);
    return 0;
  }
  try {
    const { url, drain } = await listen(listener, host, port);
    // V8 may mistake a request's objects for long-lived ones, and then needs a full collection to free each body.
    setFlagsFromString("--no-allocation-site-pretenuring");
    if (cluster.isWorker) tell({ url });
    else announce(url);
    await stopped;
    await drain();
  } catch (error) {
    if (cluster.isPrimary) throw error;
    tell({ mistake: (error as Error).message });
  }
  // The last records are written first.
  setImmediate(() => cluster.worker?.disconnect());
  return 0;
}
