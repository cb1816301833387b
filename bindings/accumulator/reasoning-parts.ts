import type { Reasoning } from "../model/content.js";
import type { JsonObject } from "../util/json.js";
import { hasReplacement } from "../util/utf8.js";
import type { PartContext, StreamKey } from "./part.js";
import { type PieceType, ReasoningPart } from "./reasoning-part.js";
import { Routes, type SharedRouter } from "./routes.js";

export class ReasoningParts {
  hasParts = false;
  private readonly routes: Routes<ReasoningPart>;
  private readonly unclosed = new Set<ReasoningPart>();

  constructor(
    router: SharedRouter,
    private readonly context: PartContext,
  ) {
    this.routes = new Routes(router, () => this.create());
  }

  /** Takes a place for the part if it has none. A part keeps the first provider id it is given. */
  open(key: StreamKey, providerId?: string, params?: JsonObject): void {
    this.routes.open(key).describe(providerId, params);
  }

  /** A change of `type` or `section` starts a new piece of the same part. */
  append(key: StreamKey, text: string, type: PieceType = "text", section = 0): void {
    if (text === "") return;
    const part = this.routes.open(key);
    part.selectPiece(type, section);
    part.append(text);
  }

  /** A piece's whole text, which counts only if no fragment of that piece came. */
  appendIfMissing(key: StreamKey, text: string, type: PieceType, section: number): void {
    if (!this.routes.open(key).hasReached(type, section)) this.append(key, text, type, section);
  }

  /** A whole block. It replaces the deltas under an open key, in place. */
  restate(key: StreamKey, reasoning: Reasoning): void {
    const part = this.routes.supersede(key);
    part.replace(reasoning);
    this.close(part);
  }

  /** What a damaged restatement adds to the open part: opaque data, and words only if none have come. */
  supplement(key: StreamKey, reasoning: Reasoning): void {
    this.routes.open(key).supplement(reasoning);
  }

  sign(key: StreamKey, signature: string): void {
    if (signature === "") return;
    this.context.effects.changed();
    const part = this.routes.latest(key);
    if (part?.isBlank) part.selectPiece("text", 0);
    if (part?.sign(signature)) {
      if (!this.unclosed.has(part)) part.emitWhole();
      return;
    }
    // This may be the part's own signature, sent again and damaged.
    if (part && this.context.readsGarbledFrame && hasReplacement(signature)) return;
    const separate = this.create();
    separate.replace({ content: [{ type: "text", text: "", signature }] });
    this.close(separate);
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

  /** For the end of the stream only, as it leaves the router alone: the engine may be what failed. */
  endAll(): void {
    for (const part of this.unclosed) this.close(part);
  }

  private create(): ReasoningPart {
    const part = new ReasoningPart(this.context).place();
    this.hasParts = true;
    this.unclosed.add(part);
    return part;
  }

  private close(part: ReasoningPart): void {
    part.emitWhole();
    this.unclosed.delete(part);
  }
}
