import type { Reasoning, ReasoningContent } from "../model/content.js";
import type { StreamItem } from "../model/items.js";
import { GrowingString } from "../util/growing-string.js";
import { copyJson, type JsonObject } from "../util/json.js";
import { mintCorrelator } from "../util/mint.js";
import { utf8Length } from "../util/utf8.js";
import { withParams } from "./params.js";
import { Part } from "./part.js";
import type { Snapshot } from "./part-order.js";

type Readable = Extract<ReasoningContent, { text: string }>;
type Signable = Extract<ReasoningContent, { type: "text" }>;
export type PieceType = Readable["type"];

function sizeOf(content: ReasoningContent[]): number {
  let size = 0;
  for (const piece of content) {
    size += utf8Length("data" in piece ? piece.data : piece.text);
    if (piece.type === "text" && piece.signature) size += piece.signature.length;
  }
  return size;
}

function wellFormed(piece: ReasoningContent): ReasoningContent {
  if ("data" in piece) return { type: piece.type, data: piece.data };
  const text = piece.text.toWellFormed();
  return piece.type === "text" && piece.signature
    ? { type: "text", text, signature: piece.signature }
    : { type: piece.type, text };
}

export class ReasoningPart extends Part {
  private readonly correlator = mintCorrelator();
  private providerId: string | undefined;
  private params: JsonObject | undefined;
  private content: ReasoningContent[] = [];
  /** The piece that fragments extend, and its text. */
  private tail: Readable | undefined;
  private readonly tailText = new GrowingString();
  /** How the wire numbered the latest piece of each type. */
  private readonly lastSection = { text: -1, summary: -1 };
  /** Texts that have no signature yet, in order. */
  private unsigned: Signable[] = [];

  get isBlank(): boolean {
    return this.content.length === 0;
  }

  deltaItem(reasoning: string): StreamItem {
    const { correlator: id, providerId } = this;
    return providerId
      ? { type: "reasoning-delta", id, providerId, reasoning }
      : { type: "reasoning-delta", id, reasoning };
  }

  store(text: string): void {
    this.tailText.append(text);
    (this.tail as Readable).text = this.tailText.text;
  }

  /** Keeps the first provider id, and merges the metadata. */
  describe(providerId: string | undefined, params: JsonObject | undefined): void {
    if (providerId && !this.providerId) this.identify(providerId);
    this.params = withParams(this.context, this.params, params);
  }

  hasReached(type: PieceType, section: number): boolean {
    return this.lastSection[type] >= section;
  }

  /** Sends later fragments to a piece of this type and section, which is new unless it is the latest. */
  selectPiece(type: PieceType, section: number): void {
    if (this.tail?.type === type && this.lastSection[type] === section) return;
    this.flush();
    if (!this.isBlank) this.context.budget.countPart();
    const tail: Readable = { type, text: "" };
    this.content.push(tail);
    if (tail.type === "text") this.unsigned.push(tail);
    this.tail = tail;
    this.tailText.clear();
    this.lastSection[type] = section;
    this.context.effects.staleShapes = true;
  }

  /** False if no text is left to sign. */
  sign(signature: string): boolean {
    const { budget } = this.context;
    this.flush();
    const text = this.unsigned.pop();
    if (!text) return false;
    if (budget.keepsContent) {
      budget.spend(signature.length);
      text.signature = signature;
    }
    if (text === this.tail) this.tail = undefined;
    return true;
  }

  replace({ id, content, additionalParams }: Reasoning): void {
    const { budget } = this.context;
    this.dropHalfPair();
    if (budget.keepsContent) {
      budget.keepValues(content.length);
      budget.spend(sizeOf(content) - sizeOf(this.content));
      this.content = content.map(wellFormed);
      this.unsigned = this.content.filter((piece): piece is Signable => piece.type === "text" && !piece.signature);
    }
    this.tail = undefined;
    this.tailText.clear();
    if (id) this.identify(id);
    this.describe(undefined, additionalParams);
  }

  supplement({ id, content, additionalParams }: Reasoning): void {
    this.flush();
    const added = this.isBlank ? content : content.filter((piece) => "data" in piece);
    this.replace({ id, content: [...this.content, ...added], additionalParams });
    this.context.effects.changed();
  }

  /** Empties the part, and emits it as an empty block, which replaces any deltas that a consumer has. */
  retract(): void {
    this.replace({ content: [] });
    this.providerId = undefined;
    this.context.items.emit({ type: "reasoning", id: this.correlator, reasoning: { content: [] } });
  }

  emitWhole(): void {
    const { items, budget, effects } = this.context;
    this.flush();
    effects.changed();
    const reasoning = items.wanted && budget.keepsContent && this.copy();
    if (reasoning) items.emit({ type: "reasoning", id: this.correlator, reasoning });
  }

  addTo({ choice }: Snapshot): void {
    const reasoning = this.copy();
    if (reasoning) choice.push({ type: "reasoning", ...reasoning });
  }

  private identify(providerId: string): void {
    if (providerId !== this.providerId) this.context.budget.reserve(providerId);
    this.providerId = providerId;
    this.context.effects.staleShapes = true;
  }

  private copy(): Reasoning | undefined {
    // A piece is empty while its first fragment is half a surrogate pair, or was over a limit.
    const content = this.content
      .filter((piece) => piece !== this.tail || piece.text !== "")
      .map((piece) => ({ ...piece }));
    if (content.length === 0 && !this.providerId) return undefined;
    const reasoning: Reasoning = this.providerId ? { id: this.providerId, content } : { content };
    if (this.params) reasoning.additionalParams = copyJson(this.params);
    return reasoning;
  }
}
