import type { EngineName } from "../model/options.js";
import type { OptionalId, ProviderCallId } from "../model/provider-call-id.js";
import type { FastPath, FastPathHost } from "./fast-path.js";
import type { Framer, LineSink, MessageSink } from "./framing/framer.js";

export { NO_PART } from "../../assembly/abi.js";

/** Decides which part a key's fragments and whole blocks belong to. Keys and parts are numbered from 0. */
export interface Router {
  /** The open part under the key, or a new one. */
  open(key: number): number;
  /** The part that this closes, or `NO_PART` if none was open. */
  close(key: number): number;
  /** The part that a whole block replaces: the open one, or a new one under a finished key. It ends closed. */
  supersede(key: number): number;
  /** The key's last part, open or closed, or `NO_PART`. */
  latest(key: number): number;
  deriveId(callId: OptionalId, toolId: OptionalId): ProviderCallId | undefined;
}

export interface EngineFramer extends Framer {
  readonly fastPath?: FastPath;
}

/** What one stream holds of an engine. It makes at most one framer. */
export interface Engine {
  readonly name: EngineName;
  readonly router: Router;
  /** For SSE and NDJSON. */
  frameLines(sink: LineSink, host: FastPathHost): EngineFramer;
  /** For Amazon's event stream. */
  frameMessages(sink: MessageSink, host: FastPathHost): EngineFramer;
  /** Retires the Wasm instance if `error` is a trap, since its memory can no longer be trusted. */
  retireOnTrap(error: unknown): void;
  /** Gives the stream's memory back. Nothing but `release` may be called afterwards. */
  release(): void;
}

/** `owner` is the object whose collection frees the stream, should nobody end it. */
export type OpenEngine = (requested: EngineName | undefined, owner: object) => Engine;
