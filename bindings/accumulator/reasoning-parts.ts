import type { Ledger } from "../engines/engine.js";
import type { Completion } from "../model/completion.js";
import type { Reasoning, ReasoningContent } from "../model/content.js";
import { copyJson, type JsonObject } from "../util/json.js";
import { mintCorrelator } from "../util/mint.js";
import { utf8Length } from "../util/utf8.js";
import { Fragments } from "./fragments.js";
import type { Entry, Output, StreamKey } from "./output.js";
import { withParams } from "./params.js";
import { Routes } from "./routes.js";

type Readable = Extract<ReasoningContent, { text: string }>;
type Signable = Extract<ReasoningContent, { type: "text" }>;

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

class ReasoningPart extends Fragments implements Entry {
  private readonly correlator = mintCorrelator();
  private providerId: string | undefined;
  private params: JsonObject | undefined;
  private content: ReasoningContent[] = [];
  /** The piece that fragments extend. */
  private tail: Readable | undefined;
  /** How the wire numbered the latest piece of each type. */
  private readonly lastSection = { text: -1, summary: -1 };
  /** Texts that have no signature yet, in order. */
  private unsigned: Signable[] = [];

  get isBlank(): boolean {
    return this.content.length === 0;
  }

  announce(reasoning: string): void {
    const { correlator: id, providerId } = this;
    this.out.emit(
      providerId ? { type: "reasoning-delta", id, providerId, reasoning } : { type: "reasoning-delta", id, reasoning },
    );
  }

  store(text: string): void {
    (this.tail as Readable).text += text;
  }

  describe(providerId: string | undefined, params: JsonObject | undefined): void {
    if (providerId && !this.providerId) {
      this.providerId = providerId;
      this.out.reshaped = true;
    }
    this.params = withParams(this.out, this.params, params);
  }

  hasReached(type: Readable["type"], section: number): boolean {
    return this.lastSection[type] >= section;
  }

  /** Points fragments at a piece of this type and section. */
  aim(type: Readable["type"], section: number): void {
    if (this.tail?.type === type && this.lastSection[type] === section) return;
    this.flush();
    if (!this.isBlank) this.out.countPart();
    const tail: Readable = { type, text: "" };
    this.content.push(tail);
    if (tail.type === "text") this.unsigned.push(tail);
    this.tail = tail;
    this.lastSection[type] = section;
    this.out.reshaped = true;
  }

  /** False if no text is left to sign. */
  sign(signature: string): boolean {
    this.flush();
    const text = this.unsigned.pop();
    if (!text) return false;
    if (this.out.keepsContent) {
      this.out.spend(signature.length);
      text.signature = signature;
    }
    if (text === this.tail) this.tail = undefined;
    return true;
  }

  replace({ id, content, additionalParams }: Reasoning): void {
    this.dropHeld();
    if (this.out.keepsContent) {
      this.out.spend(sizeOf(content) - sizeOf(this.content));
      this.content = content.map(wellFormed);
      this.unsigned = this.content.filter((piece): piece is Signable => piece.type === "text" && !piece.signature);
    }
    this.tail = undefined;
    if (id) this.providerId = id;
    this.describe(undefined, additionalParams);
  }

  /** Empties the part, and tells those who were shown its deltas. */
  retract(): void {
    this.replace({ content: [] });
    this.providerId = undefined;
    this.out.emit({ type: "reasoning", id: this.correlator, reasoning: { content: [] } });
  }

  /** Emits the part as it stands. */
  publish(): void {
    this.flush();
    this.out.acted();
    const reasoning = this.out.events && this.out.keepsContent && this.view();
    if (reasoning) this.out.emit({ type: "reasoning", id: this.correlator, reasoning });
  }

  addTo({ choice }: Pick<Completion, "choice">): void {
    const reasoning = this.view();
    if (reasoning) choice.push({ type: "reasoning", ...reasoning });
  }

  private view(): Reasoning | undefined {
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

export class ReasoningParts {
  private readonly routes: Routes<ReasoningPart>;
  private readonly unclosed = new Set<ReasoningPart>();

  constructor(
    ledger: Ledger,
    private readonly out: Output,
  ) {
    this.routes = new Routes(ledger, out, () => this.create());
  }

  /** Takes a place for the part if it has none. A part keeps the first provider id it is given. */
  open(key: StreamKey, providerId?: string, params?: JsonObject): void {
    this.routes.open(key).describe(providerId, params);
  }

  /** A change of `type` or `section` starts a new piece of the same part. */
  append(key: StreamKey, text: string, type: Readable["type"] = "text", section = 0): void {
    if (text === "") return;
    const part = this.routes.open(key);
    part.aim(type, section);
    part.append(text);
  }

  /** A piece's whole text, which counts only if no fragment of that piece came. */
  suggest(key: StreamKey, text: string, type: Readable["type"], section: number): void {
    if (!this.routes.open(key).hasReached(type, section)) this.append(key, text, type, section);
  }

  /** A whole block. It replaces the deltas under an open key, in place. */
  restate(key: StreamKey, reasoning: Reasoning): void {
    const part = this.routes.supersede(key);
    part.replace(reasoning);
    this.close(part);
  }

  sign(key: StreamKey, signature: string): void {
    if (signature === "") return;
    this.out.acted();
    const part = this.routes.latest(key);
    if (part?.isBlank) part.aim("text", 0);
    if (part?.sign(signature)) {
      if (!this.unclosed.has(part)) part.publish();
      return;
    }
    const own = this.create();
    own.replace({ content: [{ type: "text", text: "", signature }] });
    this.close(own);
  }

  end(key: StreamKey): void {
    const part = this.routes.close(key);
    if (part) this.close(part);
  }

  /** Takes the open part out of the message. */
  retract(key: StreamKey): void {
    const part = this.routes.close(key);
    if (!part) return;
    this.unclosed.delete(part);
    part.retract();
  }

  /** For the end of the stream only, as it leaves the ledger alone: the engine may be what failed. */
  endAll(): void {
    for (const part of this.unclosed) this.close(part);
  }

  private create(): ReasoningPart {
    const part = new ReasoningPart(this.out);
    this.out.place(part);
    this.unclosed.add(part);
    return part;
  }

  private close(part: ReasoningPart): void {
    part.publish();
    this.unclosed.delete(part);
  }
}
