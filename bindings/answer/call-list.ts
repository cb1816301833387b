import { madeUpId } from "../codec/answer/made-up-id.js";
import { string } from "../codec/fields.js";
import type { CallHead } from "../decoder/relay.js";
import type { ToolCall } from "../model/tool-call.js";
import { isObject } from "../util/json.js";
import { QueuedCall } from "./blocks.js";
import type { ClientView } from "./client-view.js";

/** A tool as the client declared it. A custom one takes free text. */
interface ClientTool {
  name: string;
  namespace: string | undefined;
  custom: boolean;
}

/** The member that holds a custom tool's text, on a wire that has only functions. */
const CUSTOM_INPUT = "input";

function customInputOf({ arguments: value, argumentsJson }: ToolCall["function"]): string {
  const input = isObject(value) ? value[CUSTOM_INPUT] : value;
  return typeof input === "string" ? input : argumentsJson;
}

/** Gives the calls of one answer the ids, names and arguments that its client is to see. */
export class CallList {
  /** Set if a call was delivered with another name or other arguments than the client had been sent. */
  anyChanged = false;
  private readonly calls = new Map<string, QueuedCall>();
  private readonly ids = new Set<string>();

  constructor(
    private readonly enqueue: (call: QueuedCall) => void,
    private readonly client: ClientView | undefined,
  ) {}

  find(correlator: string): QueuedCall | undefined {
    return this.calls.get(correlator);
  }

  findOrAdd(correlator: string): QueuedCall {
    let call = this.calls.get(correlator);
    if (!call) {
      call = new QueuedCall();
      this.calls.set(correlator, call);
      this.enqueue(call);
    }
    return call;
  }

  /** Lets a call go out before it is delivered, if its id and its form are certain by now. */
  announce(call: QueuedCall, { callId, toolId, params }: CallHead, isOwnWire: boolean): void {
    if (call.state !== "waiting" || !call.upstreamName) return;
    const tool = this.toolOf(call.upstreamName, params);
    call.name = tool.name;
    call.namespace = tool.namespace;
    call.deferred ||= tool.custom;
    // The completion gives a call with a missing or repeated id a new one, which only its delivery tells.
    if (!call.id && callId && !this.ids.has(callId)) call.id = this.claim(callId);
    if (isOwnWire) call.attached = { itemId: toolId || undefined };
  }

  deliver(call: QueuedCall, delivered: ToolCall): void {
    const { id, function: called, additionalParams: params } = delivered;
    const tool = this.toolOf(called.name, params);
    if (call.state === "waiting") {
      call.id ||= this.claim(id);
      call.customInput = tool.custom ? customInputOf(called) : undefined;
      call.unwritten = tool.custom ? JSON.stringify({ [CUSTOM_INPUT]: call.customInput }) : called.argumentsJson;
    } else {
      const remainder = tool.name === call.name && !tool.custom ? call.gate.remainder(called.argumentsJson) : undefined;
      if (remainder === undefined) {
        this.anyChanged = call.failed = true;
        return;
      }
      call.remainder = remainder;
    }
    call.delivered = delivered;
    call.name = tool.name;
    call.namespace = tool.namespace;
  }

  private toolOf(name: string, params: CallHead["params"]): ClientTool {
    const namespace = string(params?.namespace) || undefined;
    const alias = namespace ? undefined : this.client?.aliases.get(name);
    const custom = params?.custom === true || alias?.wrapped === true;
    return alias ? { name: alias.name, namespace: alias.namespace, custom } : { name, namespace, custom };
  }

  /** Claude Code drops a call whose id its conversation already has, and some servers number calls from 0 each turn. */
  private claim(wanted: string): string {
    const isTaken = this.ids.has(wanted) || this.client?.usedCallIds.has(wanted);
    this.ids.add(wanted);
    return isTaken ? madeUpId("call_") : wanted;
  }
}
