import type { FinishReason } from "../model/final.js";
import { hasReplacement } from "../util/utf8.js";
import { CallDelivery } from "./call-delivery.js";
import { type CallFields, CallPart } from "./call-part.js";
import type { PartContext, StreamKey } from "./part.js";
import { Routes, type SharedRouter } from "./routes.js";

/**
 * What becomes of a call that ends without a whole JSON object as its arguments.
 * - `incomplete`: it was cut short.
 * - `finished`: no arguments, or `null`, means `{}`, and anything else is malformed.
 * - `undecided`: it keeps its place until the finish reason chooses one of those two.
 */
export type CallEnding = "incomplete" | "finished" | "undecided";

/** What a finish reason says of the calls. `unconfirmed` is no sign of a cut, and no proof that there was none. */
export type Verdict = "incomplete" | "finished" | "unconfirmed";

export type WholeCall = CallFields & { argumentsJson?: string };

export function verdictOf(reason: FinishReason | undefined): Verdict {
  if (reason === "stop" || reason === "tool-calls") return "finished";
  return reason === "length" || reason === "content-filter" ? "incomplete" : "unconfirmed";
}

/** The calls of one message, each from its first fragment until it is delivered or fails. */
export class ToolCalls {
  private readonly routes: Routes<CallPart>;
  private readonly delivery: CallDelivery;
  /** Calls neither delivered nor failed, by correlator, in the order they began. */
  private readonly unresolved = new Map<string, CallPart>();
  /** Open calls that no damage has touched. */
  private readonly intact = new Set<CallPart>();
  /** Undecided calls, each with the number of calls that had begun when it closed. */
  private readonly undecided = new Map<CallPart, number>();
  /** A closed call whose arguments the wire may still state, and the calls that closed after it. */
  private deferred: Map<CallPart, CallEnding> | undefined;
  private begun = 0;

  constructor(
    router: SharedRouter,
    private readonly context: PartContext,
    dropsRepeats: boolean,
  ) {
    this.routes = new Routes(router, (key) => this.create(key));
    this.delivery = new CallDelivery(router.router, context, dropsRepeats && context.budget.keepsContent);
  }

  get anyDelivered(): boolean {
    return this.delivery.any;
  }

  get anyIntact(): boolean {
    return this.intact.size > 0;
  }

  get anyDeferred(): boolean {
    return this.deferred !== undefined;
  }

  /** What the wire has said so far of a call that is not yet delivered. */
  peek(correlator: string): Pick<CallPart, "callId" | "toolId" | "params"> | undefined {
    return this.unresolved.get(correlator);
  }

  /** Begins a call unless one is open under the key. Its first name and ids stay, however late they come. */
  update(key: StreamKey, fields: CallFields): void {
    const call = this.routes.open(key);
    call.update(fields);
    this.delivery.announce(call);
  }

  /** A further piece of the name: `"delete_"` and then `"draft"`, or `"delete_"` and then `"delete_draft"`. */
  extendName(key: StreamKey, piece: string): void {
    const call = this.routes.open(key);
    if (piece === call.name) return;
    if (!call.callId) call.defect = "ambiguous";
    call.update({ name: piece.startsWith(call.name) ? piece : call.name + piece }, true);
    this.delivery.announce(call);
  }

  append(key: StreamKey, fragment: string): void {
    if (fragment === "") return;
    const call = this.routes.open(key);
    if (call.arguments.isEmpty && !call.name) this.delivery.announce(call);
    call.append(fragment);
  }

  /** Whole argument text that counts only if no fragment comes. */
  setFallback(key: StreamKey, argumentsJson: string): void {
    this.routes.open(key).setFallback(argumentsJson);
  }

  /** The wire's own account of an open call. It outranks all that came before. */
  restate(key: StreamKey, whole: WholeCall): void {
    this.applyRestatement(this.routes.open(key), whole);
  }

  /** Arguments for a deferred call. They count only if it lacks its own. */
  supplyArguments(key: StreamKey, argumentsJson: string): void {
    const call = this.routes.latest(key);
    if (!call?.lacksArguments || !this.deferred?.has(call)) return;
    // Arguments cannot mend a name or an id that had an invalid byte.
    if (!hasReplacement(call.name + call.callId + call.toolId)) this.applyRestatement(call, { argumentsJson });
  }

  /** Whether the fragments under the key are one JSON object, and if `withMembers`, one that is not empty. */
  hasWholeArguments(key: StreamKey, withMembers = false): boolean {
    const call = this.routes.latest(key);
    if (!call || call.isCustom || !call.arguments.isWhole()) return false;
    return !withMembers || call.text.includes('"');
  }

  /**
   * A repeated end does nothing. Under a key never used, a restatement is a whole call. With `mayDefer`, a call that
   * lacks arguments waits for `supplyArguments` until `resolveAll`.
   */
  end(key: StreamKey, ending: CallEnding, restated?: WholeCall, mayDefer = false): void {
    if (restated && !this.routes.latest(key)) this.routes.open(key);
    const call = this.routes.close(key);
    // A host that hides cuts closes half a call as finished. Only the usage at the end tells.
    const isDoubted = ending === "finished" && this.context.outputLimit !== undefined;
    if (call) this.close(call, isDoubted ? "undecided" : ending, restated, mayDefer);
  }

  /** A call that arrives in one piece. */
  add(whole: WholeCall): void {
    this.close(this.create(), "finished", whole, false);
  }

  /** Ends the open call as unusable, whatever its arguments look like. */
  reject(key: StreamKey, code: "incomplete-tool-call" | "malformed-tool-call"): void {
    const call = this.routes.close(key);
    if (call && this.remove(call)) call.fail(code);
  }

  /** The finish reason has come: it decides the calls that wait for it, and ends the open ones. */
  resolveAll(verdict: Verdict): void {
    this.closeRoutes();
    for (const call of this.undecided.keys()) this.resolve(call, verdict, true);
    for (const [call, ending] of this.deferred ?? [])
      this.resolve(call, ending === "undecided" ? verdict : ending, true);
    this.deferred = undefined;
    for (const call of this.unresolved.values()) this.resolve(call, verdict, false);
  }

  /** The stream broke off. No open call is known to be whole: an id, a signature or its real arguments may be due. */
  abandonAll(): void {
    for (const [call, ending] of this.deferred ?? []) {
      try {
        if (!call.lacksArguments && ending !== "incomplete") this.resolve(call, "unconfirmed", true);
      } catch {
        // Its arguments are past a limit, but the stream is failing already. The call is reported below.
      }
    }
    this.deferred = undefined;
    for (const call of this.unresolved.values()) if (this.remove(call)) call.fail("incomplete-tool-call");
  }

  /** The provider takes back every call so far. */
  retractAll(): void {
    this.closeRoutes();
    this.delivery.retractAll();
    this.abandonAll();
  }

  /** A fragment may have been lost, so no open call's fragments can be trusted. */
  damageOpen(): void {
    for (const call of this.intact) if (!call.isRestated) call.defect ??= "damaged";
    this.intact.clear();
  }

  private closeRoutes(): void {
    for (const { key } of this.unresolved.values()) if (key !== undefined) this.routes.close(key);
  }

  private create(key?: StreamKey): CallPart {
    const call = new CallPart(this.context, key, this.begun++);
    this.unresolved.set(call.correlator, call);
    if (this.context.readsGarbledFrame) call.defect = "damaged";
    else this.intact.add(call);
    return call;
  }

  private remove(call: CallPart): boolean {
    this.intact.delete(call);
    this.undecided.delete(call);
    this.deferred?.delete(call);
    return this.unresolved.delete(call.correlator);
  }

  private applyRestatement(call: CallPart, whole: WholeCall): void {
    const { effects, readsGarbledFrame } = this.context;
    effects.changed();
    // A garbled frame may have lost any member, so it adds nothing to a call that was already stated in full.
    if (readsGarbledFrame && call.isRestated && call.name && call.callId) return;
    call.update(whole, !readsGarbledFrame);
    if (!readsGarbledFrame || call.text === "") call.restate(whole.argumentsJson ?? "");
    if (readsGarbledFrame) call.defect ??= "damaged";
  }

  private close(call: CallPart, ending: CallEnding, restated: WholeCall | undefined, mayDefer: boolean): void {
    this.intact.delete(call);
    call.flush();
    if (restated) this.applyRestatement(call, restated);
    const defers = mayDefer && ending !== "incomplete" && this.context.budget.keepsContent && call.lacksArguments;
    if (this.deferred || defers) {
      this.deferred ??= new Map();
      this.deferred.set(call.place(), ending);
    } else {
      this.resolve(call, ending, true);
    }
  }

  /** `closed` says that the wire ended this very call, and not only the whole turn. */
  private resolve(call: CallPart, ending: CallEnding | Verdict, closed: boolean): void {
    const { budget, effects } = this.context;
    const succeeded = ending === "finished";
    effects.changed();
    call.flush();
    const whole =
      budget.keepsContent && call.resolveArguments(succeeded || (closed && ending !== "incomplete"), succeeded);
    if (!budget.keepsContent) {
      if (ending !== "incomplete") this.delivery.countWithoutContent(call);
    } else if (whole && call.name) {
      this.resolveEarlier(call);
      this.delivery.deliver(call, whole);
    } else if (ending === "undecided") {
      this.undecided.set(call.place(), this.begun);
      return;
    } else {
      const isCut = ending === "incomplete" || (!succeeded && (call.hasNoArguments || call.isCustom));
      call.fail(isCut ? "incomplete-tool-call" : "malformed-tool-call");
    }
    this.remove(call);
  }

  /**
   * A whole call that began after another closed proves that no token limit cut that one. Resolving it first keeps
   * the items in the order of the message.
   */
  private resolveEarlier(call: CallPart): void {
    if (this.undecided.has(call)) return;
    for (const [earlier, begun] of this.undecided) {
      if (begun > call.ordinal) break;
      this.resolve(earlier, "finished", true);
    }
  }
}
