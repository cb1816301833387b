import type { Router } from "../engines/engine.js";
import { mintId } from "../util/mint.js";
import type { Arguments, CallPart } from "./call-part.js";
import type { PartContext } from "./part.js";
import { RepeatedCalls } from "./repeated-calls.js";

/** Gives whole calls their ids and their place in the message, and keeps out those that only repeat another. */
export class CallDelivery {
  private readonly ids = new Set<string>();
  private delivered: CallPart[] = [];
  private first: CallPart | undefined;
  /** Made when a second call begins. */
  private repeated: RepeatedCalls | undefined;

  constructor(
    private readonly router: Router,
    private readonly context: PartContext,
    private readonly dropsRepeats: boolean,
  ) {}

  get any(): boolean {
    return this.delivered.length > 0;
  }

  /** Emits what is known of a call that has begun, unless it may be a repeat. */
  announce(call: CallPart): void {
    this.first ??= call;
    if (!this.repeated && call !== this.first && this.dropsRepeats) {
      this.repeated = new RepeatedCalls();
      this.repeated.note(this.first);
    }
    call.emitHead(this.repeated?.mayRepeat(call) ?? false);
    this.repeated?.note(call);
  }

  deliver(call: CallPart, whole: Arguments): void {
    const provider = this.router.deriveId(call.callId, call.toolId);
    const isTaken = provider !== undefined && this.ids.has(provider.callId);
    if (isTaken && this.dropsRepeats) {
      const values = this.context.budget.check(whole.value);
      this.repeated ??= new RepeatedCalls();
      if (this.repeated.repeats(call, whole, this.delivered)) {
        // A repeat is not kept, but its values count, or a stream could have large repeats parsed without end.
        this.context.budget.keepValues(values);
        return;
      }
    }
    const id = provider && !isTaken ? provider.callId : mintId();
    call.emitWithheld();
    call.place().deliver({ id, provider }, whole);
    this.ids.add(id);
    this.delivered.push(call);
  }

  /** When metering, a call has no arguments to judge or deliver, but it still decides the finish reason. */
  countWithoutContent(call: CallPart): void {
    this.delivered = [call];
  }

  retractAll(): void {
    for (const call of this.delivered.splice(0)) call.fail("retracted-tool-call");
    this.first = undefined;
    this.repeated = undefined;
  }
}
