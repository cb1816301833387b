import { Instance } from "./instance.js";

/** Each memory reserves about 10 GB of address space, of which a process has only so much. */
const MAX_LIVE_INSTANCES = 8;

/** A stream's place in an instance. Its handle is 0 once released, so a stale lease reaches no other stream. */
export interface Lease {
  readonly instance: Instance;
  handle: number;
}

/** Hands out streams from the current instance, and replaces that instance when it retires. */
export class Pool {
  private current: Instance;
  /** Retired instances that still serve streams. */
  private draining: Instance[] = [];
  // workerd has no FinalizationRegistry under older compatibility dates.
  private readonly abandoned =
    typeof FinalizationRegistry === "function" ? new FinalizationRegistry((lease: Lease) => this.release(lease)) : null;

  /** Throws where Wasm cannot start. */
  constructor(private readonly module: WebAssembly.Module) {
    this.current = new Instance(module);
  }

  /** `undefined` when no instance has room. */
  acquire(owner: object): Lease | undefined {
    if (this.current.retired && !this.renew()) return undefined;
    const instance = this.current;
    const handle = instance.exports.openStream();
    if (handle === 0) return undefined;
    instance.streams++;
    const lease = { instance, handle };
    this.abandoned?.register(owner, lease, lease);
    return lease;
  }

  /** `intact` is false after a trap, when the stream's records cannot be trusted enough to free them. */
  release(lease: Lease, intact = true): void {
    const { instance, handle } = lease;
    if (handle === 0) return;
    lease.handle = 0;
    this.abandoned?.unregister(lease);
    instance.longStrings.release(handle);
    if (intact) instance.exports.closeStream(handle);
    if (--instance.streams > 0 || !instance.retired) return;
    if (instance === this.current) this.renew();
    else this.draining = this.draining.filter((other) => other !== instance);
  }

  private renew(): boolean {
    const old = this.current;
    if (old.streams > 0 && this.draining.length + 1 >= MAX_LIVE_INSTANCES) return false;
    try {
      this.current = new Instance(this.module);
    } catch {
      return false;
    }
    if (old.streams > 0) this.draining.push(old);
    return true;
  }
}
