import { ID_BOTH, ID_NONE, ID_TOOL, NO_PART } from "../../../assembly/abi.js";
import type { OptionalId, ProviderCallId } from "../../model/provider-call-id.js";
import type { Router } from "../engine.js";
import { TsRouter } from "../ts/router.js";
import type { Memory } from "./memory.js";
import type { Lease } from "./pool.js";

/** The host's half of `assembly/routes.ts`. If Wasm memory runs out, a TS router takes over. */
export class WasmRouter implements Router {
  private fallback: TsRouter | undefined;

  constructor(private readonly lease: Lease) {}

  private get exports(): Memory["exports"] {
    return this.lease.instance.exports;
  }

  open(key: number): number {
    if (this.fallback) return this.fallback.open(key);
    const part = this.exports.openPart(this.lease.handle, key);
    return part === NO_PART ? this.fallBack(key).open(key) : part;
  }

  close(key: number): number {
    return this.fallback?.close(key) ?? this.exports.closePart(this.lease.handle, key);
  }

  supersede(key: number): number {
    if (this.fallback) return this.fallback.supersede(key);
    const part = this.exports.supersedePart(this.lease.handle, key);
    return part === NO_PART ? this.fallBack(key).supersede(key) : part;
  }

  latest(key: number): number {
    return this.fallback?.latest(key) ?? this.exports.latestPart(this.lease.handle, key);
  }

  deriveId(wireCallId: OptionalId, wireToolId: OptionalId): ProviderCallId | undefined {
    const callId = wireCallId ?? "";
    const toolId = wireToolId ?? "";
    const source = this.exports.deriveId(callId.length, toolId.length);
    if (source === ID_NONE) return undefined;
    return source === ID_BOTH ? { callId, itemId: toolId } : { callId: source === ID_TOOL ? toolId : callId };
  }

  /** Only a new key needs memory, and keys are numbered in order, so all below `newKey` have routes. */
  private fallBack(newKey: number): TsRouter {
    const routes = Array.from({ length: newKey }, (_, key) => ({
      part: this.latest(key),
      open: this.close(key) !== NO_PART,
    }));
    this.fallback = new TsRouter(routes, 1 + routes.reduce((last, { part }) => Math.max(last, part), NO_PART));
    return this.fallback;
  }
}
