import binary from "deltafold:wasm";
import type { Engine, EngineFramer, OpenEngine } from "../engine.js";
import type { FastPathHost } from "../fast-path.js";
import type { LineSink, MessageSink } from "../framing/framer.js";
import { TsEngine } from "../ts/engine.js";
import { compile, startError } from "./compile.js";
import { EventStreamFormat, LineFormat } from "./formats.js";
import { WasmFramer } from "./framer.js";
import { type Lease, Pool } from "./pool.js";
import { WasmRouter } from "./router.js";

class WasmEngine implements Engine {
  readonly name = "wasm";
  readonly router: WasmRouter;

  constructor(
    private readonly pool: Pool,
    private readonly lease: Lease,
  ) {
    this.router = new WasmRouter(lease);
  }

  frameLines(sink: LineSink, host: FastPathHost): EngineFramer {
    return new WasmFramer(this.lease, new LineFormat(sink, host), host);
  }

  frameMessages(sink: MessageSink, host: FastPathHost): EngineFramer {
    return new WasmFramer(this.lease, new EventStreamFormat(sink, host), host);
  }

  retireOnTrap(error: unknown): void {
    if (!(error instanceof WebAssembly.RuntimeError)) return;
    this.lease.instance.trapped = true;
    this.pool.release(this.lease, false);
  }

  release(): void {
    this.pool.release(this.lease);
  }
}

/** The pool, or why there is none. A failure is final: trying again can cost several full collections. */
let started: Pool | { cause: unknown } | undefined;

function start(): Pool | { cause: unknown } {
  try {
    return new Pool(compile(binary));
  } catch (cause) {
    return { cause };
  }
}

/** Opens a stream on Wasm where it can start and has room, and on the TS engine otherwise. */
export const openDefaultEngine: OpenEngine = (requested, owner) => {
  if (requested === "ts") return new TsEngine();
  started ??= start();
  if (started instanceof Pool) {
    const lease = started.acquire(owner);
    if (lease) return new WasmEngine(started, lease);
  } else if (requested === "wasm") {
    throw startError(started.cause);
  }
  return new TsEngine();
};
