import { ID_BOTH, ID_NONE, ID_TOOL, NO_PART } from "../../../assembly/abi.js";
import type { OptionalId, ProviderCallId } from "../../model/provider-call-id.js";
import { StreamFault } from "../../model/stream-error.js";
import type { Ledger } from "../engine.js";
import type { Lease } from "./pool.js";

export function outOfMemory(): StreamFault {
  return new StreamFault("engine", "The Wasm engine ran out of memory");
}

function allocated(part: number): number {
  if (part === NO_PART) throw outOfMemory();
  return part;
}

export class WasmLedger implements Ledger {
  constructor(private readonly lease: Lease) {}

  open(key: number): number {
    return allocated(this.lease.instance.exports.openPart(this.lease.handle, key));
  }

  close(key: number): number {
    return this.lease.instance.exports.closePart(this.lease.handle, key);
  }

  supersede(key: number): number {
    return allocated(this.lease.instance.exports.supersedePart(this.lease.handle, key));
  }

  latest(key: number): number {
    return this.lease.instance.exports.latestPart(this.lease.handle, key);
  }

  deriveId(wireCallId: OptionalId, wireToolId: OptionalId): ProviderCallId | undefined {
    const callId = wireCallId ?? "";
    const toolId = wireToolId ?? "";
    const source = this.lease.instance.exports.deriveId(callId.length, toolId.length);
    if (source === ID_NONE) return undefined;
    return source === ID_BOTH ? { callId, itemId: toolId } : { callId: source === ID_TOOL ? toolId : callId };
  }
}
