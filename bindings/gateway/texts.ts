// All that a model would read of a request as text, and how each piece is replaced.
import { MAX_ARGUMENT_DEPTH } from "../../assembly/request/abi.js";
import {
  type CallPart,
  type InputPart,
  type Message,
  type NeutralRequest,
  type Part,
  readableText,
} from "../codec/request/neutral.js";
import { ParseBudget } from "../codec/request/parse-budget.js";
import { isSigned } from "../model/content.js";
import { DEFAULT_LIMITS } from "../request/body/parse.js";
import { documentText } from "../request/fit/media.js";
import { toBase64 } from "../util/base64.js";
import { isObject, type JsonValue, parseJson } from "../util/json.js";
import { mapped } from "../util/lists.js";
import type { Ranges, Text } from "../util/text.js";
import { encodeUtf8 } from "../util/utf8.js";
import { turnCount } from "./summary.js";

export interface TextPiece {
  /** The index of its turn. A result has that of the assistant's turn before it. */
  readonly turn: number;
  readonly role: "system" | "user" | "assistant" | "tool";
  /** It is decoded when it is read. A call's arguments, and a result that is a JSON value, are JSON text. */
  readonly text: string;
}

class Piece implements TextPiece {
  private decoded: string | undefined;

  constructor(
    readonly turn: number,
    readonly role: TextPiece["role"],
    private readonly decode: () => string,
  ) {}

  get text(): string {
    this.decoded ??= this.decode();
    return this.decoded;
  }

  toJSON(): TextPiece {
    return { turn: this.turn, role: this.role, text: this.text };
  }
}

/** Gives a text's replacement, or nothing to keep it. */
type Visit = (decode: () => string) => string | undefined;

function parsed(text: string, ranges: Ranges): JsonValue | undefined {
  const value = new ParseBudget(DEFAULT_LIMITS.values).admits(text, MAX_ARGUMENT_DEPTH) ? parseJson(text) : undefined;
  return value === undefined ? value : ranges.exact(text, value);
}

function inCall(call: CallPart, visit: Visit, ranges: Ranges): CallPart {
  const isFreeText = call.form === "custom";
  // The arguments are spelled anew, so that no escape can hide a word from whoever checks them.
  const text = visit(() =>
    isFreeText ? ranges.plain(call.value as Text) : ranges.stringify(ranges.plainJson(call.value ?? {})),
  );
  if (text === undefined) return call;
  const given = isFreeText ? text : parsed(text, ranges);
  const value = isFreeText || isObject(given) ? (given as JsonValue) : { invalid_arguments: text };
  return { ...call, value, json: ranges.jsonText(value) };
}

/** The part with its texts replaced. Signed reasoning has none, since its signature covers it. */
function inPart(part: Part, visit: Visit, ranges: Ranges): Part | readonly Part[] {
  const inParts = (parts: readonly InputPart[]): readonly InputPart[] =>
    mapped<Part>(parts, (inner) => inPart(inner, visit, ranges)) as InputPart[];
  switch (part.type) {
    case "text": {
      const text = part.text === "" ? undefined : visit(() => ranges.plain(part.text));
      return text === undefined ? part : { ...part, text };
    }
    case "media": {
      const text =
        part.kind === "text" && part.form === "data" ? visit(() => documentText(part, ranges) ?? "") : undefined;
      return text === undefined ? part : { ...part, value: toBase64(encodeUtf8(text)) };
    }
    case "native": {
      // A block that only its own wire knows cannot be edited in place, so it goes as its text.
      const fallback = inParts(part.fallback);
      const { container, cache } = part;
      return fallback === part.fallback
        ? part
        : fallback.map((each, at) => ({ ...each, container, cache: at === fallback.length - 1 ? cache : undefined }));
    }
    case "reasoning": {
      const text =
        isSigned(part) || readableText(part) === "" ? undefined : visit(() => ranges.plain(readableText(part)));
      return text === undefined
        ? part
        : { ...part, content: [{ type: part.content[0]?.type === "summary" ? "summary" : "text", text }] };
    }
    case "call":
      return inCall(part, visit, ranges);
    case "result": {
      const { content } = part;
      const isText = typeof content === "string";
      const text =
        content === "" ? undefined : visit(() => (isText ? ranges.plain(content) : ranges.stringify(content)));
      const parts = part.parts && inParts(part.parts);
      if (text === undefined) return parts === part.parts ? part : { ...part, parts };
      const value = isText ? text : (parsed(text, ranges) ?? text);
      return { ...part, parts, content: value, text: typeof value === "string" ? value : "" };
    }
    default:
      return part;
  }
}

function roleOf({ role }: Message): TextPiece["role"] {
  return role === "developer" ? "system" : role;
}

/** The instructions and then the messages, each with the index of its turn. */
function* turnsOf({ instructions, messages }: NeutralRequest): Generator<[Message, number]> {
  let turn = 0;
  yield [{ role: "system", parts: instructions, turn }, turn];
  for (const message of messages) {
    turn = message.turn ?? turn;
    yield [message, turn];
  }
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
  return { ...request, instructions: (instructions as Message).parts, messages };
}
