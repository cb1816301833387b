import type { Engine, FastPathHost, OpenEngine, TextFramer } from "../engine.js";
import type { TextFraming } from "../framing/framer.js";
import { TsFramer } from "./framer.js";
import { TsLedger } from "./ledger.js";

/** The fallback and the reference. It holds nothing that the garbage collector does not free. */
export class TsEngine implements Engine {
  readonly name = "ts";
  readonly ledger = new TsLedger();

  createFramer(framing: TextFraming, host: FastPathHost): TextFramer {
    return new TsFramer(framing, host);
  }

  inspect(): void {}

  release(): void {}
}

export const openTsEngine: OpenEngine = (requested) => {
  if (requested === "wasm") throw new Error('"deltafold/ts" has no Wasm engine: import from "deltafold" instead');
  return new TsEngine();
};
