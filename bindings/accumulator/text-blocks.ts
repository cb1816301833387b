import type { StreamItem } from "../model/items.js";
import { GrowingString } from "../util/growing-string.js";
import { copyJson, type JsonObject } from "../util/json.js";
import { utf8Length } from "../util/utf8.js";
import { withParams } from "./params.js";
import { Part, type PartContext, type StreamKey } from "./part.js";
import type { Snapshot } from "./part-order.js";

/** Where the message's text stands: none emitted yet, inside a passage, or before a further one. */
interface Passage {
  state: "none" | "open" | "ended";
}

class TextBlock extends Part {
  params: JsonObject | undefined;
  private readonly content = new GrowingString();
  private emitted = false;

  constructor(
    context: PartContext,
    readonly refusal: boolean,
    private readonly passage: Passage,
  ) {
    super(context);
  }

  get isEmpty(): boolean {
    return this.content.text === "";
  }

  deltaItem(text: string): StreamItem & { type: "text" } {
    return this.refusal ? { type: "text", text, additionalParams: { refusal: true } } : { type: "text", text };
  }

  protected override emitDelta(text: string): void {
    const { passage } = this;
    const item = this.deltaItem(text);
    if (passage.state === "ended") item.starts = true;
    passage.state = "open";
    this.emitted = true;
    this.context.items.emit(item);
  }

  store(text: string): void {
    this.content.append(text);
  }

  restate(whole: string): void {
    const { budget, effects } = this.context;
    const { text } = this.content;
    this.dropHalfPair();
    if (!budget.keepsContent) {
      if (!this.emitted) this.append(whole);
    } else if (whole !== text) {
      if (whole.startsWith(text)) {
        this.append(whole.slice(text.length));
      } else {
        // Deltas cannot be taken back, so only the message is corrected.
        budget.spend(utf8Length(whole) - utf8Length(text));
        this.content.text = whole;
      }
    }
    effects.changed();
  }

  addTo({ choice }: Snapshot): void {
    const { text } = this.content;
    if (text === "" && !this.params) return;
    const params = this.refusal ? { ...this.params, refusal: true } : this.params;
    choice.push(params ? { type: "text", text, additionalParams: copyJson(params) } : { type: "text", text });
  }
}

/** Text with a key goes to that key's block. Text without one extends the active block, or starts a new one. */
export class TextBlocks {
  private readonly blocks: TextBlock[] = [];
  private readonly passage: Passage = { state: "none" };
  private keyed: Map<StreamKey, TextBlock> | undefined;

  constructor(protected readonly context: PartContext) {}

  /** Takes a place for the block, or resumes it. */
  open(key: StreamKey | undefined, refusal = false): void {
    this.block(key, refusal);
  }

  append(key: StreamKey | undefined, text: string, refusal = false): void {
    if (text !== "") this.block(key, refusal).append(text);
  }

  /** Without a key, metadata goes to the latest text, since some wires send it only after their calls. */
  annotate(key: StreamKey | undefined, params: JsonObject): void {
    const latest = key === undefined ? (this.active ?? this.latest) : undefined;
    const block = latest ?? this.block(key, false);
    block.params = withParams(this.context, block.params, params);
  }

  /** The block's whole text, which outranks its deltas. */
  restate(key: StreamKey, text: string, refusal = false): void {
    this.block(key, refusal).restate(text.toWellFormed());
  }

  /** Takes the block out of the message. */
  retract(key: StreamKey): void {
    const block = this.keyed?.get(key);
    if (!block) return;
    block.restate("");
    block.params = undefined;
  }

  /** If there has been text, the next is marked as the start of a further passage. */
  endPassage(): void {
    if (this.passage.state === "open") this.passage.state = "ended";
    this.context.effects.staleShapes = true;
  }

  /** Ends the active block. */
  end(): void {
    this.context.order.activeText = undefined;
    this.context.effects.staleShapes = true;
  }

  flush(): void {
    for (const block of this.blocks) block.flush();
  }

  /** Gemini ends with an empty block that only holds a signature, and then cites the text before it. */
  private get latest(): TextBlock | undefined {
    const last = this.blocks.at(-1);
    return last?.isEmpty ? (this.blocks.at(-2) ?? last) : last;
  }

  private get active(): TextBlock | undefined {
    return this.context.order.activeText as TextBlock | undefined;
  }

  private block(key: StreamKey | undefined, refusal: boolean): TextBlock {
    const { context, active } = this;
    let block = key === undefined ? (active?.refusal === refusal ? active : undefined) : this.keyed?.get(key);
    if (block && block === active) return block;
    if (!block) {
      block = new TextBlock(context, refusal, this.passage).place();
      this.blocks.push(block);
      if (key !== undefined) {
        this.keyed ??= new Map();
        this.keyed.set(key, block);
      }
    }
    context.order.activeText = block;
    context.effects.staleShapes = true;
    return block;
  }
}
