// An answer, as the writers for a client see it: an origin, blocks that follow one another, and an ending.
import type { Reasoning } from "../../model/content.js";
import type { FinishReason, Usage } from "../../model/final.js";
import type { JsonObject } from "../../util/json.js";

/** What is known when an answer starts. A string is `""` if it is unknown, and a writer then makes up the id. */
export interface Origin {
  readonly model: string;
  readonly messageId: string;
  readonly responseId: string;
  readonly usage: Usage | undefined;
}

export interface TextBlock {
  readonly kind: "text" | "refusal";
  /** In a stream, the text that has been written so far. */
  readonly text: string;
  /** Gemini's signature on a text, for a client of the same wire. */
  readonly signature?: string | undefined;
}

export interface ReasoningBlock {
  readonly kind: "reasoning";
  readonly text: string;
  /** The provider's id for the part, for a client of the same wire. */
  readonly providerId?: string | undefined;
  /** The whole part with its signatures, once it has closed, for a client of the same wire. */
  readonly signed?: Reasoning | undefined;
  /** For a client of another wire: the string to write where the wire has a signature. */
  readonly envelope?: string | undefined;
}

export interface CallBlock {
  readonly kind: "call";
  readonly id: string;
  readonly name: string;
  readonly namespace?: string | undefined;
  /** The arguments as the text of a JSON object. For a custom call, that object wraps `customInput`. */
  readonly text: string;
  /** The free text of a call to a custom tool. Such a call is whole when its block opens. */
  readonly customInput?: string | undefined;
  /** What the provider attached to the call, for a client of the same wire. */
  readonly attached?: { itemId?: string; signature?: string; params?: JsonObject } | undefined;
  readonly envelope?: string | undefined;
}

export type Block = TextBlock | ReasoningBlock | CallBlock;

export interface Ending {
  readonly reason: FinishReason;
  /** The upstream's word for the reason, which is sent where the target has none. */
  readonly nativeReason: string;
  readonly usage: Usage;
  /** Describes a call that the token limit or a filter cut short, if there was one. */
  readonly cutCall: string | undefined;
}

/** Writes a whole answer as the JSON text of one wire's response. */
export type ResponseWriter = (origin: Origin, blocks: readonly Block[], ending: Ending) => string;

export function unixTime(): number {
  return Math.floor(Date.now() / 1000);
}
