import binary from "deltafold:wasm";
import { messageOf } from "../../model/stream-error.js";
import type { Engine, FastPathHost, OpenEngine, TextFramer } from "../engine.js";
import type { TextFraming } from "../framing/framer.js";
import { TsEngine } from "../ts/engine.js";
import { WasmFramer } from "./framer.js";
import { WasmLedger } from "./ledger.js";
import { type Lease, Pool } from "./pool.js";

class WasmEngine implements Engine {
  readonly name = "wasm";
  readonly ledger: WasmLedger;

  constructor(
    private readonly pool: Pool,
    private readonly lease: Lease,
  ) {
    this.ledger = new WasmLedger(lease);
  }

  createFramer(framing: TextFraming, host: FastPathHost): TextFramer {
    return new WasmFramer(this.lease, framing, host);
  }

  inspect(thrown: unknown): void {
    if (!(thrown instanceof WebAssembly.RuntimeError)) return;
    this.lease.instance.retired = true;
    this.pool.release(this.lease, false);
  }

  release(): void {
    this.pool.release(this.lease);
  }
}

function compile(): WebAssembly.Module {
  if (typeof binary !== "string") return binary;
  const text = atob(binary);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new WebAssembly.Module(bytes);
}

/** The pool, or why there is none. A failure is final: trying again can cost several full collections. */
let started: Pool | { cause: unknown } | undefined;

function start(): Pool | { cause: unknown } {
  try {
    return new Pool(compile());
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
    throw new Error(`The Wasm engine cannot start here: ${messageOf(started.cause)}`, started);
  }
  return new TsEngine();
};
