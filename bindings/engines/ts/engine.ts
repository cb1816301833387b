import type { Engine, EngineFramer, OpenEngine } from "../engine.js";
import type { FastPathHost } from "../fast-path.js";
import { EventStreamFramer } from "../framing/event-stream-framer.js";
import type { LineSink, MessageSink } from "../framing/framer.js";
import { LineFramer } from "../framing/line-framer.js";
import { TsRouter } from "./router.js";

/** The fallback and the reference. It holds nothing that the garbage collector does not free. */
export class TsEngine implements Engine {
  readonly name = "ts";
  readonly router = new TsRouter();

  frameLines(sink: LineSink): EngineFramer {
    return new LineFramer(sink);
  }

  frameMessages(sink: MessageSink, host: FastPathHost): EngineFramer {
    return new EventStreamFramer(host.limits, sink);
  }

  retireOnTrap(): void {}

  release(): void {}
}

export const openTsEngine: OpenEngine = (requested) => {
  if (requested === "wasm") throw new Error('"deltafold/ts" has no Wasm engine: import from "deltafold" instead');
  return new TsEngine();
};
