import type { AssistantTurn } from "./assistant-turn.js";
import type { TurnContext } from "./context.js";

/** Writes turns as one wire's messages. */
export interface TurnWriter<Message> {
  user(text: string): Message;
  /** The turn, then its results. Nothing, if the turn says nothing that the wire takes. */
  assistant(turn: AssistantTurn): Message[];
  /** For wires with rules on neighbours: adds `next` to the messages so far. */
  append?(messages: Message[], next: Message, context: TurnContext): void;
}

/**
 * Gives the provider's own output back under a declared type. The declared types name what deltafold itself writes,
 * so that they stay assignable to the vendors' types, which lag behind what their servers send.
 */
export function verbatim<Declared>(value: unknown): Declared {
  return value as Declared;
}
