import type { CallHead, MessageHead } from "../decoder/relay.js";
import type { Completion } from "../model/completion.js";
import { isSigned, type Reasoning, readableText } from "../model/content.js";
import type { StreamItem } from "../model/items.js";
import type { ToolCall } from "../model/tool-call.js";
import { type QueuedBlock, type QueuedCall, QueuedReasoning, QueuedText } from "./blocks.js";
import { CallList } from "./call-list.js";
import type { ClientView } from "./client-view.js";

type Upstream = Pick<MessageHead, "wire" | "model">;
type CallDelta = Extract<StreamItem, { type: "tool-call-delta" }>;

/** Turns items, whose parts may overlap, into blocks that follow one another, as every client wants them. */
export class BlockList {
  readonly blocks: QueuedBlock[] = [];
  readonly calls: CallList;
  /** The blocks of each reasoning part, of which there are several if other output came between its deltas. */
  private readonly reasoningBlocks = new Map<string, QueuedReasoning[]>();
  private upstream: Upstream = { wire: undefined, model: "" };

  constructor(
    private readonly target: string,
    private readonly client: ClientView | undefined,
  ) {
    this.calls = new CallList((call) => this.blocks.push(call), client);
  }

  /** Returns the block that a delta went to. */
  add(item: StreamItem, upstream: Upstream, head?: CallHead): QueuedBlock | undefined {
    this.upstream = upstream;
    switch (item.type) {
      case "text":
        return this.addText(item.additionalParams?.refusal ? "refusal" : "text", item.text, item.starts);
      case "reasoning-delta":
        return this.addReasoning(item.id, item.providerId, item.reasoning);
      case "tool-call-delta":
        return this.addCallDelta(item, head);
      case "reasoning":
        this.closeReasoning(item.id, item.reasoning);
        return undefined;
      case "tool-call":
        this.deliver(this.calls.findOrAdd(item.internalCallId), item.toolCall);
        return undefined;
      case "error":
        if ("internalCallId" in item.error) this.calls.findOrAdd(item.error.internalCallId).failed = true;
        return undefined;
      // How the answer ends is read from its completion.
      case "final":
      case "unknown":
        return undefined;
    }
  }

  /** Adds what only the completion shows, and the client must send back. */
  addSignatures(completion: Completion): void {
    for (const part of this.isOwnWire && this.target === "gemini" ? completion.choice : []) {
      const signature = part.type === "text" && part.additionalParams?.signature;
      if (typeof signature !== "string") continue;
      this.addText("text", "", true).signature = this.client?.signatures?.one(signature, completion.model) ?? signature;
    }
    const sealer = this.client?.sealer;
    const envelope = sealer?.sealTurn(completion, this.blocks);
    if (!envelope) return;
    const isUnsentCall = (block: QueuedBlock): boolean =>
      block.kind === "call" && block.state === "waiting" && !block.failed;
    const at = this.blocks.findIndex(isUnsentCall);
    const call = sealer?.carrier === "call" ? (this.blocks[at] as QueuedCall | undefined) : undefined;
    const carrier = call ?? new QueuedReasoning("");
    carrier.envelope = envelope;
    // Some clients put each result right after its call, which would part a later block from its turn.
    if (!call) this.blocks.splice(at < 0 ? this.blocks.length : at, 0, carrier);
  }

  private get isOwnWire(): boolean {
    return this.upstream.wire === this.target;
  }

  private sealed<Value extends object>(value: Value): Value {
    return this.client?.signatures?.inValue(value, this.upstream.model) ?? value;
  }

  private deliver(call: QueuedCall, delivered: ToolCall): void {
    const { provider, signature, additionalParams: params } = delivered;
    this.client?.sealer?.noteCall(delivered);
    this.calls.deliver(call, delivered);
    if (this.isOwnWire) call.attached = this.sealed({ itemId: provider?.itemId, signature, params });
  }

  private push<B extends QueuedBlock>(block: B): B {
    this.blocks.push(block);
    return block;
  }

  private addText(kind: QueuedText["kind"], text: string, starts = false): QueuedText {
    const last = this.blocks.at(-1);
    const block = last?.kind === kind && last.state !== "closed" && !starts ? last : this.push(new QueuedText(kind));
    block.append(text);
    return block;
  }

  private addReasoning(correlator: string, providerId: string | undefined, text: string): QueuedReasoning {
    const earlier = this.reasoningBlocks.get(correlator) ?? [];
    let block = earlier.at(-1);
    if (!block || block !== this.blocks.at(-1) || block.state === "closed") {
      block = this.push(new QueuedReasoning(correlator));
      earlier.push(block);
      this.reasoningBlocks.set(correlator, earlier);
      this.client?.sealer?.noteReasoning();
    }
    if (this.isOwnWire && earlier.length === 1) block.providerId ??= providerId;
    block.append(text);
    return block;
  }

  private closeReasoning(correlator: string, whole: Reasoning): void {
    const blocks = this.reasoningBlocks.get(correlator) ?? [];
    const shown = blocks.map((block) => block.text + block.unwritten).join("");
    const text = readableText(whole);
    const rest = text.startsWith(shown) ? text.slice(shown.length) : "";
    const sealer = this.client?.sealer;
    const keepsSignature = this.isOwnWire && isSigned(whole);
    const carriesEnvelope = sealer?.carrier === "reasoning" && whole.content.length > 0;
    const needsBlock = rest !== "" || keepsSignature || (carriesEnvelope && blocks.length === 0);
    const block = needsBlock ? this.addReasoning(correlator, whole.id, rest) : blocks.at(-1);
    sealer?.noteReasoning();
    if (!block || block.state === "closed") return;
    if (keepsSignature) block.signed = this.sealed(whole);
    if (carriesEnvelope) block.envelope = sealer.sealReasoning(whole, this.upstream.model);
  }

  private addCallDelta({ internalCallId, content }: CallDelta, head: CallHead | undefined): QueuedCall {
    const call = this.calls.findOrAdd(internalCallId);
    if (content.type === "name") call.upstreamName = content.name;
    else call.append(content.delta);
    // A Chat name may come in pieces, and a signature that needs an envelope may come with a call's delivery.
    const waitsForArguments = this.upstream.wire === "openai-chat" || this.client?.sealer?.carrier === "call";
    if (head && (content.type === "delta" || !waitsForArguments)) this.calls.announce(call, head, this.isOwnWire);
    return call;
  }
}
