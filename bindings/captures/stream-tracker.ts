import type { Wire } from "../model/wire.js";
import type { WireFacts } from "./registry.js";

export type Framing = "sse" | "json" | "binary";

/** An event of a capture, with its text. */
interface SeenEvent {
  facts: WireFacts;
  framing: Framing;
  text: string;
}

/** Follows the events of one stream, to tell when one of them belongs to the next. */
export class StreamTracker {
  wire: Wire | undefined;
  private framing: Framing | undefined;
  private ended: WireFacts["ends"];
  private isWhole = false;
  private firstOutput: string | undefined;
  private hasBody = false;
  private outputs = 0;
  /** How many events looked like a first one. Most Chat hosts state the role once, but some do in every chunk. */
  private firstLike = 0;
  private inputTokens = 0;
  private id = "";
  /** How many events stated `id`, or -1 once it has changed. Some hosts give every chunk an id of its own. */
  private idCount = 0;

  get isClosed(): boolean {
    return this.ended === "close";
  }

  add({ facts, framing, text }: SeenEvent): void {
    const { wire, role, ends, id } = facts;
    // An error that comes first is the whole answer, and a bare one follows whatever the server managed to stream.
    const closes = role === "whole" || (role === "error" && (!this.wire || framing === "json"));
    if (!this.isClosed) this.ended = closes ? "close" : (ends ?? this.ended);
    this.wire ??= wire;
    this.framing ??= framing;
    this.isWhole ||= role === "whole";
    this.hasBody ||= role !== "start";
    if (role === "output" && this.outputs++ === 0) this.firstOutput = text;
    if (facts.couldBeFirst) this.firstLike++;
    this.inputTokens = facts.inputTokens || this.inputTokens;
    if (!id) return;
    this.idCount = this.idCount === 0 || (this.idCount > 0 && id === this.id) ? this.idCount + 1 : -1;
    this.id = id;
  }

  isOfNextStream({ facts, framing, text }: SeenEvent): boolean {
    const { wire, role, id } = facts;
    const { isClosed } = this;
    if (!this.framing) return false;
    if (role === "error") return isClosed;
    if (!wire) return false;
    if (this.isWhole || wire !== (this.wire ?? wire) || framing !== this.framing) return true;
    if (!this.wire) return isClosed;
    switch (role) {
      case "whole":
        // Some Chat hosts end a stream with the whole message, under the same id.
        return isClosed || framing === "json";
      case "start":
        return this.hasBody && (this.ended !== undefined || !id || id !== this.id);
      case "output":
        return isClosed || this.restarts(facts, text);
      case "other":
        return false;
    }
  }

  /** For Chat and Gemini, which have no first event of their own, in a log that has no `[DONE]`. */
  private restarts({ id, couldBeFirst, inputTokens }: WireFacts, text: string): boolean {
    const hasNewId = Boolean(id) && this.idCount !== 0 && id !== this.id;
    if (!this.ended) return hasNewId && this.idCount >= 2 && couldBeFirst === true;
    // Output may follow a finish reason, and mocks and redacted logs give all streams one id, so other signs count too.
    if (text === this.firstOutput) return true;
    if (
      inputTokens
        ? inputTokens !== (this.inputTokens || inputTokens)
        : couldBeFirst && this.firstLike === 1 && this.outputs > 1
    )
      return true;
    return hasNewId && (this.idCount > 0 || couldBeFirst === true);
  }
}
