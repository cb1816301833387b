import type { Decoder } from "../../decoder/decoder.js";
import type { Completion } from "../../model/completion.js";
import type { StreamItem } from "../../model/items.js";
import type { Piece } from "../body-splitter.js";
import { keysInErrorJson, keysInOutput } from "./find.js";
import { isPlainWord } from "./forms.js";
import { type KeyMask, withoutSpans } from "./key-mask.js";

/** Enough of a part's earlier text to hold a key's label. */
const CONTEXT_LENGTH = 48;

interface Delta {
  part: string;
  text: string;
  with(text: string): StreamItem;
}

function deltaOf(item: StreamItem): Delta | undefined {
  if (item.type === "text") return { part: "", text: item.text, with: (text) => ({ ...item, text }) };
  if (item.type === "reasoning-delta") {
    return { part: item.id, text: item.reasoning, with: (reasoning) => ({ ...item, reasoning }) };
  }
  if (item.type !== "tool-call-delta" || item.content.type !== "delta") return undefined;
  const { internalCallId: part, content } = item;
  return { part, text: content.delta, with: (delta) => ({ ...item, content: { type: "delta", delta } }) };
}

/** The text of one part of the message. */
interface PartText {
  /** The end of what was given out. */
  context: string;
  /** The deltas that are held, each with its place among the held items. */
  deltas: [place: number, delta: Delta][];
  /** The end of all its text. */
  tail: string;
}

/**
 * Decodes a captured stream into items and a completion that hold no key. A model writes a key in several deltas, so
 * items wait while a part ends in a word that may become one. Their number and order stay as they were.
 */
export class MaskedDecoder {
  /** Whether a delta held some of a key. The capture's own text may then hold it in pieces, which no mask finds. */
  hasMaskedDelta = false;
  private held: StreamItem[] = [];
  private readonly parts = new Map<string, PartText>();
  private readonly heldParts = new Set<PartText>();
  private readonly partsInWord = new Set<string>();

  constructor(
    private readonly decoder: Decoder,
    private readonly keys: KeyMask,
  ) {}

  push({ bytes, event }: Piece): StreamItem[] {
    this.hold(event === undefined ? this.decoder.push(bytes) : this.decoder.pushEvent(event));
    return this.partsInWord.size === 0 ? this.release() : [];
  }

  end(): StreamItem[] {
    this.hold(this.decoder.end());
    return this.release();
  }

  /** The items that wait, for a caller who stops before the stream's end. */
  release(): StreamItem[] {
    const { held, keys } = this;
    for (const part of this.heldParts) {
      const spans = keys.spansIn(part.context + part.deltas.map(([, { text }]) => text).join(""));
      let offset = part.context.length;
      for (const [place, delta] of spans.length > 0 ? part.deltas : []) {
        const masked = withoutSpans(delta.text, spans, offset, offset === part.context.length);
        this.hasMaskedDelta ||= masked !== delta.text;
        held[place] = delta.with(masked);
        offset += delta.text.length;
      }
      part.context = part.tail;
      part.deltas = [];
    }
    this.heldParts.clear();
    this.held = [];
    return held.map((item) => keys.value(item));
  }

  completion(): Completion {
    return this.keys.value(this.decoder.completion());
  }

  private hold(items: StreamItem[]): void {
    for (const item of items) {
      const delta = deltaOf(item);
      if (delta) this.holdDelta(delta);
      else if (item.type === "unknown") this.keys.add(keysInOutput(item.payload.value));
      else if (item.type === "tool-call") this.partsInWord.delete(item.internalCallId);
      else if (item.type === "reasoning") this.partsInWord.delete(item.id);
      else if (item.type === "error") {
        const { error } = item;
        this.keys.add(keysInErrorJson([error.message, ("raw" in error && error.raw) || null]));
      }
      if (item.type === "final" || (item.type === "error" && item.error.fatal)) this.partsInWord.clear();
      this.held.push(item);
    }
  }

  private holdDelta(delta: Delta): void {
    const part = this.parts.get(delta.part) ?? { context: "", deltas: [], tail: "" };
    this.parts.set(delta.part, part);
    this.heldParts.add(part);
    part.deltas.push([this.held.length, delta]);
    part.tail = (part.tail + delta.text).slice(-CONTEXT_LENGTH);
    const word = part.tail.split(/[^\w.~+/%-]/).at(-1) as string;
    const isHarmless = isPlainWord(word.replace(/\.$/, "")) && !this.keys.startsKey(word);
    if (isHarmless) this.partsInWord.delete(delta.part);
    else this.partsInWord.add(delta.part);
  }
}
