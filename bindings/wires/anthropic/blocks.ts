import { callLabel, isGiven, object, pick, string } from "../../codec/fields.js";
import { type MessageSink, passUnknownEvent } from "../../codec/message-sink.js";
import { deltaPaths, NO_DELTA, type ReaderContext } from "../../codec/stream-reader.js";
import type { DeltaPaths } from "../../engines/fast-path.js";
import type { JsonObject } from "../../util/json.js";

const PINNED = ["index", "delta.type"];
const TEXT = /* @__PURE__ */ deltaPaths(["delta.text"], PINNED);
const THINKING = /* @__PURE__ */ deltaPaths(["delta.thinking"], PINNED);
const INPUT = /* @__PURE__ */ deltaPaths(["delta.partial_json"], PINNED);

/** An index is reused after a retraction, so each block has a key of its own. */
interface Block {
  readonly key: number;
  readonly type: string;
  /** Some gateways send thinking and text in one block. Each stretch of one kind then gets a key of its own. */
  stretch: { readonly key: number; readonly type: "text" | "thinking" } | undefined;
}

export class ContentBlocks {
  private readonly byIndex = new Map<number, Block>();
  private keys = 0;
  /** The `callLabel` of the latest call, until a block stops. */
  private openCall = "";

  constructor(
    private readonly sink: MessageSink,
    private readonly context: ReaderContext,
  ) {}

  start(index: number, start: JsonObject): void {
    const label = start.type === "tool_use" ? callLabel(index, start.id, start.name) : "";
    if (label === "" || label !== this.openCall) this.byIndex.set(index, this.open(start));
    this.openCall = label;
  }

  addWhole(block: JsonObject): void {
    this.close(this.open(block));
  }

  stop(index: number): void {
    const block = this.byIndex.get(index);
    this.openCall = "";
    if (block) this.close(block);
  }

  retract(index: number): void {
    const { sink } = this;
    const block = this.byIndex.get(index);
    this.openCall = "";
    for (const { key, type } of block ? [block, ...(block.stretch ? [block.stretch] : [])] : []) {
      if (type === "text") sink.text.retract(key);
      else if (type === "thinking") sink.reasoning.retract(key);
      else if (type === "tool_use") sink.calls.reject(key, "incomplete-tool-call");
      else sink.unknown.discard(key);
    }
  }

  readDelta(index: number, delta: JsonObject, frame: JsonObject): DeltaPaths | undefined {
    const { sink } = this;
    switch (delta.type) {
      case "text_delta":
        if (delta.text) sink.text.append(this.keyFor(index, "text"), string(delta.text));
        return TEXT;
      case "thinking_delta":
        if (delta.thinking) sink.reasoning.append(this.keyFor(index, "thinking"), string(delta.thinking));
        return THINKING;
      case "input_json_delta": {
        const { key, type } = this.at(index, "tool_use");
        // A fragment under the index of a text is missing from its own call.
        if (type === "text" || type === "thinking") {
          passUnknownEvent(sink, frame);
          return undefined;
        }
        const fragment = this.context.argumentText(delta.partial_json);
        if (delta.partial_json === undefined) sink.damageOpenParts();
        if (type === "tool_use") sink.calls.append(key, fragment);
        else sink.unknown.appendJson(key, fragment);
        return typeof delta.partial_json === "string" ? INPUT : undefined;
      }
      case "signature_delta":
        sink.reasoning.sign(this.keyFor(index, "thinking"), string(delta.signature));
        return undefined;
      case "citations_delta":
        sink.text.annotate(this.keyFor(index, "text"), { citations: [delta.citation ?? null] });
        return undefined;
    }
    const block = this.byIndex.get(index);
    if (delta.type === "compaction_delta" && block?.type === "compaction") {
      const { type: _, ...members } = delta;
      sink.unknown.merge(block.key, members);
      return undefined;
    }
    // In a call's block, this may be a fragment whose type was damaged.
    if (block?.type === "tool_use") sink.damageOpenParts();
    sink.unknown.pass(frame);
    return NO_DELTA;
  }

  private create(type: string): Block {
    this.sink.budget.reserve(type);
    return { key: this.keys++, type, stretch: undefined };
  }

  /** Relays sometimes lose a block's start, so a delta may have to open a block of its own `type`. */
  private at(index: number, type: string): Block {
    const block = this.byIndex.get(index) ?? this.create(type);
    this.byIndex.set(index, block);
    return block;
  }

  /** A text or thinking delta goes by its own type, whatever block its index names. */
  private keyFor(index: number, type: "text" | "thinking"): number {
    const block = this.byIndex.get(index) ?? this.at(index, type);
    const current = block.stretch ?? block;
    if (current.type === type) return current.key;
    if (current.type === "thinking") this.sink.reasoning.end(current.key);
    block.stretch = { key: this.create(type).key, type };
    return block.stretch.key;
  }

  private open(start: JsonObject): Block {
    const { sink } = this;
    const block = this.create(string(start.type));
    const { key, type } = block;
    if (type === "text") {
      sink.text.open(key);
      sink.text.append(key, string(start.text));
      if (isGiven(start.citations)) sink.text.annotate(key, { citations: start.citations });
    } else if (type === "thinking") {
      sink.reasoning.open(key);
      sink.reasoning.append(key, string(start.thinking));
      sink.reasoning.sign(key, string(start.signature));
    } else if (type === "redacted_thinking") {
      sink.reasoning.restate(key, { content: [{ type: "redacted", data: string(start.data) }] });
    } else if (type === "tool_use") {
      const additionalParams = pick(start, "caller", "toolset_name");
      sink.calls.update(key, { name: string(start.name), callId: string(start.id), additionalParams });
      // `{}` here is a placeholder, and does not make a call whole.
      if (isGiven(start.input)) sink.calls.setFallback(key, this.context.argumentText(start.input));
    } else {
      if (type === "fallback") {
        sink.model = string(object(start.to).model) || sink.model;
        sink.calls.retractAll();
      }
      sink.unknown.open(key, start);
    }
    return block;
  }

  private close({ key, type, stretch }: Block): void {
    const { sink } = this;
    if (stretch?.type === "thinking") sink.reasoning.end(stretch.key);
    if (type === "thinking") sink.reasoning.end(key);
    // Whether the token limit cut a call shows only in the stop reason.
    else if (type === "tool_use") sink.calls.end(key, "undecided");
    else if (type !== "text" && type !== "redacted_thinking") sink.unknown.end(key, type, "input");
  }
}
