import type { AssistantTurn } from "./assistant-turn.js";
import type { TurnContext } from "./context.js";
import type { InputPart } from "./input-parts.js";

/** Writes turns as one wire's messages. `parts` is never empty, and holds only media that the host takes. */
export interface TurnWriter<Message> {
  user(parts: InputPart[], context: TurnContext): Message[];
  /** For wires whose list of messages has a system role. Nothing, if the role cannot follow `previous`. */
  system?(parts: InputPart[], context: TurnContext, previous: Message | undefined): Message[] | undefined;
  /** The turn, then its results. Nothing, if the turn says nothing that the wire takes. */
  assistant(turn: AssistantTurn): Message[];
  /** For wires with rules on neighbours: adds `next` to the messages so far. */
  append?(messages: Message[], next: Message, context: TurnContext): void;
  /** Whether `assistant` places the cache marks of results, on a host that has marks. */
  marksResults?: boolean;
}

/**
 * Gives the provider's own output back under a declared type. The declared types name what deltafold itself writes,
 * so that they stay assignable to the vendors' types, which lag behind what their servers send.
 */
export function verbatim<Declared>(value: unknown): Declared {
  return value as Declared;
}
