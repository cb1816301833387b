// All that a model would read of a request as text, turn by turn.
import { object } from "../codec/fields.js";
import type { ItemPart, Message, NeutralRequest } from "../codec/request/neutral.js";
import { compact, type JsonObject } from "../util/json.js";
import { mapped } from "../util/lists.js";
import type { Ranges } from "../util/text.js";
import { inPart, type Visit } from "./part-texts.js";
import { turnCount } from "./summary.js";

export interface TextPiece {
  /** The index of its turn. A result has that of the assistant's turn before it. */
  readonly turn: number;
  readonly role: "system" | "user" | "assistant" | "tool";
  /** It is decoded when it is read. A call's arguments, and a result that is a JSON value, are JSON text. */
  readonly text: string;
}

/** `text` is an own member, so that a copy of a piece has it too. */
class Piece implements TextPiece {
  static readonly #text: PropertyDescriptor & ThisType<Piece> = {
    enumerable: true,
    get(): string {
      if (typeof this.#value !== "string") this.#value = this.#value();
      return this.#value;
    },
  };
  declare readonly text: string;
  #value: string | (() => string);

  constructor(
    readonly turn: number,
    readonly role: TextPiece["role"],
    decode: () => string,
  ) {
    this.#value = decode;
    Object.defineProperty(this, "text", Piece.#text);
  }
}

function roleOf({ role }: Message): TextPiece["role"] {
  return role === "developer" ? "system" : role;
}

/** The instructions, the messages and then the body's other members, each with the index of its turn. */
function* turnsOf({ instructions, messages, native }: NeutralRequest): Generator<[Message, number]> {
  let turn = 0;
  yield [{ role: "system", parts: instructions, turn }, turn];
  for (const message of messages) {
    turn = message.turn ?? turn;
    yield [message, turn];
  }
  const { prediction, prompt } = native?.members ?? {};
  const value = prediction || prompt ? (compact({ prediction, prompt }) as JsonObject) : undefined;
  yield [{ role: "user", parts: value ? [{ type: "item", kind: "members", value }] : [], turn }, turn];
}

export function* textsOf(request: NeutralRequest, fromTurn: number, ranges: Ranges): Generator<TextPiece> {
  const first = fromTurn < 0 ? turnCount(request) + fromTurn : fromTurn;
  for (const [message, turn] of turnsOf(request)) {
    if (turn < first) continue;
    const pieces: TextPiece[] = [];
    const visit: Visit = (decode) => void pieces.push(new Piece(turn, roleOf(message), decode));
    for (const part of message.parts) inPart(part, visit, ranges);
    yield* pieces;
  }
}

/** `onChange` hears of each turn in which a text was replaced. */
export function withTexts(
  request: NeutralRequest,
  replace: (piece: TextPiece) => string | undefined,
  onChange: (turn: number) => void,
  ranges: Ranges,
): NeutralRequest {
  const [instructions, ...messages] = Array.from(turnsOf(request), ([message, turn]) => {
    const visit: Visit = (decode) => {
      const piece = new Piece(turn, roleOf(message), decode);
      const text = replace(piece) ?? undefined;
      if (text !== undefined && typeof text !== "string")
        throw new TypeError(`text must give a string or undefined, got ${typeof text}`);
      return text === undefined || text === piece.text ? undefined : text;
    };
    const parts = mapped(message.parts, (part) => inPart(part, visit, ranges));
    if (parts === message.parts) return message;
    onChange(turn);
    return { ...message, parts };
  });
  const members = object((messages.pop()?.parts[0] as ItemPart | undefined)?.value);
  const native = request.native && { ...request.native, members: { ...request.native.members, ...members } };
  return { ...request, instructions: (instructions as Message).parts, messages, native };
}
