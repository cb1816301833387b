import type { Ledger } from "../engines/engine.js";
import { mintId } from "../util/mint.js";
import type { WholeArguments } from "./call-arguments.js";
import { type CallFields, CallPart } from "./call-part.js";
import type { Output, StreamKey } from "./output.js";
import { Routes } from "./routes.js";

/**
 * What becomes of a call that ends without a whole JSON object as its arguments.
 * - `incomplete`: it was cut short.
 * - `finished`: no arguments, or `null`, means `{}`, and anything else is malformed.
 * - `undecided`: it keeps its place until the finish reason chooses one of those two.
 */
export type CallEnding = "incomplete" | "finished" | "undecided";

export type WholeCall = CallFields & { argumentsJson?: string };

export class ToolCalls {
  private readonly routes: Routes<CallPart>;
  /** Calls neither delivered nor failed, by correlator, in the order they began. */
  private readonly unsettled = new Map<string, CallPart>();
  /** Undecided calls, each with the number of calls that had begun when it closed. */
  private readonly waiting = new Map<CallPart, number>();
  private readonly ids = new Set<string>();
  private readonly delivered: CallPart[] = [];
  private readonly undamaged: CallPart[] = [];
  private begun = 0;

  constructor(
    private readonly ledger: Ledger,
    private readonly out: Output,
  ) {
    this.routes = new Routes(ledger, out, (key) => this.create(key));
  }

  get anyDelivered(): boolean {
    return this.delivered.length > 0;
  }

  /** What the wire has said so far of a call that is not yet delivered. */
  peek(correlator: string): Pick<CallPart, "callId" | "toolId" | "params"> | undefined {
    return this.unsettled.get(correlator);
  }

  /** Begins a call unless one is open under the key. */
  update(key: StreamKey, fields: CallFields): void {
    this.routes.open(key).update(fields);
  }

  append(key: StreamKey, fragment: string): void {
    if (fragment === "") return;
    this.routes.open(key).append(fragment);
    // The fast path refuses these, so there is nothing to learn from one.
    if (fragment[0] === "{") this.out.appendedTo = undefined;
  }

  /** Whole argument text that counts only if no fragment comes. */
  suggestArguments(key: StreamKey, argumentsJson: string): void {
    const call = this.routes.open(key);
    if (!this.out.keepsContent || !call.arguments.isEmpty) return;
    this.out.spend(argumentsJson.length - call.fallback.length);
    call.fallback = argumentsJson.toWellFormed();
  }

  hasWholeArguments(key: StreamKey): boolean {
    return this.routes.latest(key)?.arguments.isWhole() ?? false;
  }

  /** A repeated end does nothing. Under a key never used, a restatement is a whole call. */
  end(key: StreamKey, ending: CallEnding, restated?: WholeCall): void {
    if (restated && !this.routes.latest(key)) this.routes.open(key);
    const call = this.routes.close(key);
    if (call) this.close(call, ending, restated);
  }

  /** A call that arrives in one piece. */
  add(whole: WholeCall): void {
    this.close(this.create(), "finished", whole);
  }

  /** Ends the open call as unusable, whatever its arguments look like. */
  reject(key: StreamKey, code: "incomplete-tool-call" | "malformed-tool-call"): void {
    const call = this.routes.close(key);
    if (call && this.unsettled.delete(call.correlator)) call.fail(code);
  }

  /** The finish reason has come: it settles the undecided calls and ends the open ones. */
  settleAll(ending: Exclude<CallEnding, "undecided">): void {
    this.closeRoutes();
    for (const call of this.unsettled.values()) this.close(call, ending);
  }

  /** The stream broke off. No open call is known to be whole: an id, a signature or its real arguments may be due. */
  abandonAll(): void {
    for (const call of this.unsettled.values()) call.fail("incomplete-tool-call");
    this.unsettled.clear();
    this.waiting.clear();
  }

  /** The provider takes back every call so far. */
  retractAll(): void {
    this.closeRoutes();
    for (const call of this.delivered.splice(0)) call.fail("retracted-tool-call");
    this.abandonAll();
  }

  /** A fragment may have been lost, so no open call's fragments can be trusted. */
  damageOpen(): void {
    for (const call of this.undamaged.splice(0)) {
      if (this.unsettled.has(call.correlator) && !this.waiting.has(call)) call.damaged = true;
    }
  }

  private closeRoutes(): void {
    for (const { key } of this.unsettled.values()) if (key !== undefined) this.routes.close(key);
  }

  private create(key?: StreamKey): CallPart {
    const call = new CallPart(this.out, key, this.begun++);
    this.unsettled.set(call.correlator, call);
    this.undamaged.push(call);
    return call;
  }

  private close(call: CallPart, ending: CallEnding, restated?: WholeCall): void {
    this.out.acted();
    call.flush();
    if (restated) call.restate(restated, restated.argumentsJson ?? "");
    if (!this.out.keepsContent) {
      // Arguments are not kept, so they cannot be judged. The call still decides the finish reason.
      if (ending !== "incomplete") this.delivered.push(call);
      this.unsettled.delete(call.correlator);
      return;
    }
    const whole =
      call.wholeArguments() ?? (ending === "finished" && call.hasNoArguments ? { text: "{}", value: {} } : undefined);
    if (whole && call.name) {
      this.deliver(call, whole);
    } else if (ending === "undecided") {
      this.waiting.set(call, this.begun);
      this.out.place(call);
      return;
    } else {
      call.fail(ending === "finished" ? "malformed-tool-call" : "incomplete-tool-call");
    }
    this.unsettled.delete(call.correlator);
    this.waiting.delete(call);
  }

  private deliver(call: CallPart, whole: WholeArguments): void {
    if (!this.waiting.has(call)) {
      // A whole call that began after another closed proves that no token limit cut that one. Settling it first
      // keeps the items in the order of the message.
      for (const [earlier, begun] of this.waiting) {
        if (begun > call.ordinal) break;
        this.close(earlier, "finished");
      }
      this.out.place(call);
    }
    const provider = this.ledger.deriveId(call.callId, call.toolId);
    const id = provider && !this.ids.has(provider.callId) ? provider.callId : mintId();
    call.deliver({ id, provider }, whole);
    this.ids.add(id);
    this.delivered.push(call);
  }
}
