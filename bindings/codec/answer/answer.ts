// An answer, as the writers for a client see it: an origin, blocks that follow one another, and an ending.
import type { Reasoning } from "../../model/content.js";
import type { FinishReason, Usage } from "../../model/final.js";
import type { Field, JsonObject } from "../../util/json.js";
import { string } from "../fields.js";

/** Some wires repeat the model's name and an id in every frame, so an upstream's longer ones are not sent on. */
export const MAX_MODEL_LENGTH = 256;
export const MAX_ID_LENGTH = 1024;

export function boundedId(id: string | undefined): string | undefined {
  return id && id.length <= MAX_ID_LENGTH ? id : undefined;
}

/** What is known when an answer starts. A string is `""` if it is unknown, and a writer then makes up the id. */
export interface Origin {
  readonly model: string;
  readonly messageId: string;
  readonly responseId: string;
  readonly usage: Usage | undefined;
}

/** The origin that an upstream states, within the bounds. */
export function statedOrigin(model: Field, responseId: Field, messageId?: string, usage?: Usage): Origin {
  return {
    model: string(model).slice(0, MAX_MODEL_LENGTH),
    messageId: boundedId(messageId) ?? "",
    responseId: boundedId(string(responseId)) ?? "",
    usage,
  };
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

/** What a Chat client has asked of its answer's form. */
export interface ChatForm {
  /** `false` for a client that did not ask for usage in its stream, and so gets none. */
  readonly usageChunk?: boolean | undefined;
  /** Whether it sent the older `functions`, and so takes one `function_call` in place of `tool_calls`. */
  readonly functionCalls?: boolean | undefined;
}

/** Writes a whole answer as the JSON text of one wire's response. */
export type ResponseWriter = (origin: Origin, blocks: readonly Block[], ending: Ending, form: ChatForm) => string;

export function unixTime(): number {
  return Math.floor(Date.now() / 1000);
}
