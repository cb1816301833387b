import type { Completion } from "../model/completion.js";
import { copyJson, type JsonObject } from "../util/json.js";
import { utf8Length } from "../util/utf8.js";
import { Fragments } from "./fragments.js";
import type { Entry, Output, StreamKey } from "./output.js";
import { withParams } from "./params.js";

class TextBlock extends Fragments implements Entry {
  params: JsonObject | undefined;
  private text = "";
  private announced = false;

  constructor(
    out: Output,
    readonly refusal: boolean,
  ) {
    super(out);
  }

  announce(text: string): void {
    this.announced = true;
    this.out.emit(this.refusal ? { type: "text", text, additionalParams: { refusal: true } } : { type: "text", text });
  }

  store(text: string): void {
    this.text += text;
  }

  restate(whole: string): void {
    const { out, text } = this;
    this.dropHeld();
    if (!out.keepsContent) {
      if (!this.announced) this.append(whole);
    } else if (whole !== text) {
      if (whole.startsWith(text)) {
        this.append(whole.slice(text.length));
      } else {
        // Deltas cannot be taken back, so only the message is corrected.
        out.spend(utf8Length(whole) - utf8Length(text));
        this.text = whole;
      }
    }
    out.acted();
  }

  addTo({ choice }: Pick<Completion, "choice">): void {
    const { text } = this;
    if (text === "" && !this.params) return;
    const params = this.refusal ? { ...this.params, refusal: true } : this.params;
    choice.push(params ? { type: "text", text, additionalParams: copyJson(params) } : { type: "text", text });
  }
}

/** Text with a key goes to that key's block. Text without one extends the active block, or starts a new one. */
export class TextBlocks {
  private readonly blocks: TextBlock[] = [];
  private keyed: Map<StreamKey, TextBlock> | undefined;

  constructor(protected readonly out: Output) {}

  /** Takes a place for the block, or resumes it. */
  open(key: StreamKey | undefined, refusal = false): void {
    this.block(key, refusal);
  }

  append(key: StreamKey | undefined, text: string, refusal = false): void {
    if (text !== "") this.block(key, refusal).append(text);
  }

  /** Without a key, metadata goes to the latest text, since some wires send it only after their calls. */
  annotate(key: StreamKey | undefined, params: JsonObject): void {
    const latest = key === undefined ? (this.active ?? this.blocks.at(-1)) : undefined;
    const block = latest ?? this.block(key, false);
    block.params = withParams(this.out, block.params, params);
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

  end(): void {
    this.out.activeText = undefined;
    this.out.reshaped = true;
  }

  flush(): void {
    for (const block of this.blocks) block.flush();
  }

  private get active(): TextBlock | undefined {
    return this.out.activeText as TextBlock | undefined;
  }

  private block(key: StreamKey | undefined, refusal: boolean): TextBlock {
    const { out, active } = this;
    let block = key === undefined ? (active?.refusal === refusal ? active : undefined) : this.keyed?.get(key);
    if (block && block === active) return block;
    if (!block) {
      block = new TextBlock(out, refusal);
      this.blocks.push(block);
      out.place(block);
      if (key !== undefined) {
        this.keyed ??= new Map();
        this.keyed.set(key, block);
      }
    }
    out.activeText = block;
    out.reshaped = true;
    return block;
  }
}
