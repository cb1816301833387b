import type { Reasoning } from "../model/content.js";
import type { FinishReason, Usage } from "../model/final.js";
import { isObject, type JsonObject, type JsonValue } from "../util/json.js";
import type { CallFields } from "./call-part.js";
import type { StreamKey } from "./part.js";
import type { CallEnding, WholeCall } from "./tool-calls.js";

/**
 * What a wire can say, for wires that the package does not know. A `key` routes fragments to their part and is never
 * visible. Each kind of part has its own keys. Events mean what they say, so a repeated call is not dropped.
 */
export type RawEvent =
  | { type: "text-start"; key: StreamKey; additionalParams?: JsonObject }
  /** Extends the active block, which new reasoning, a delivered call or `text-end` ends. A key resumes its block. */
  | { type: "text-delta"; key?: StreamKey; text: string; refusal?: boolean }
  /** Metadata merges deeply: arrays append, and other values replace. */
  | { type: "text-params"; key?: StreamKey; additionalParams: JsonObject }
  | { type: "text-end" }
  /** The start and the end are optional. Under a finished key, a new part opens. */
  | { type: "reasoning-start"; key: StreamKey; providerId?: string; additionalParams?: JsonObject }
  | { type: "reasoning-delta"; key: StreamKey; text: string; summary?: boolean }
  /** Goes on the last unsigned text, even after the end. It never overwrites another. */
  | { type: "reasoning-signature"; key: StreamKey; signature: string }
  | { type: "reasoning-end"; key: StreamKey }
  /** A whole block, which replaces the key's deltas in place. */
  | { type: "reasoning"; key: StreamKey; reasoning: Reasoning }
  /** The first name and ids stay. */
  | ({ type: "tool-call-delta"; key: StreamKey; arguments?: string } & CallFields)
  /** A whole object is delivered. Otherwise `ending` decides, and its default is `finished`. */
  | { type: "tool-call-end"; key: StreamKey; ending?: CallEnding; restated?: WholeCall }
  /** A call in one piece. */
  | ({ type: "tool-call" } & WholeCall)
  /** With a `kind` it is an output item, which has a position in the completion. */
  | { type: "unknown"; value: JsonValue; kind?: string }
  | { type: "metadata"; model?: string; messageId?: string; responseId?: string; usage?: Partial<Usage> }
  /** Ends the open calls and completes the message. */
  | { type: "final"; finishReason?: FinishReason; nativeFinishReason?: string; raw?: JsonValue }
  /** Fails the stream. */
  | { type: "error"; message: string; providerCode?: string; raw?: JsonValue };

type Check = [expected: string, holds: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === "string";
const isAbsent = (value: unknown): boolean => value === undefined || value === null;
const isPiece = (piece: unknown): boolean =>
  isObject(piece) &&
  (piece.type === "text" || piece.type === "summary"
    ? isText(piece.text) && (isAbsent(piece.signature) || isText(piece.signature))
    : (piece.type === "encrypted" || piece.type === "redacted") && isText(piece.data));

// These tables hold only literals, so a bundler can drop them from a program that has no accumulator.
const ENDINGS: unknown[] = ["incomplete", "finished", "undecided"] satisfies CallEnding[];
const REASONS: unknown[] = ["stop", "length", "tool-calls", "content-filter", "other"] satisfies FinishReason[];
const TEXT: Check = ["a string", isText];
const OBJECT: Check = ["an object", isObject];
/** What each member must be, in whichever event it stands. Any other is a string. */
const MEMBERS: Record<string, Check> = {
  key: ["a string or a number", (key) => isText(key) || typeof key === "number"],
  additionalParams: OBJECT,
  restated: OBJECT,
  usage: OBJECT,
  reasoning: [
    "{ content: ReasoningContent[] }",
    (value) => isObject(value) && Array.isArray(value.content) && value.content.every(isPiece),
  ],
  ending: ["one of incomplete, finished, undecided", (value) => ENDINGS.includes(value)],
  finishReason: ["one of stop, length, tool-calls, content-filter, other", (value) => REASONS.includes(value)],
};
/** The members of each event, with `!` on those that it needs. An event may have others, which are ignored. */
const FORMS: Record<RawEvent["type"], string> = {
  "text-start": "key additionalParams",
  "text-delta": "key text!",
  "text-params": "key additionalParams!",
  "text-end": "",
  "reasoning-start": "key! providerId additionalParams",
  "reasoning-delta": "key! text!",
  "reasoning-signature": "key! signature!",
  "reasoning-end": "key!",
  reasoning: "key! reasoning!",
  "tool-call-delta": "key! arguments name callId toolId signature additionalParams",
  "tool-call-end": "key! ending restated",
  "tool-call": "argumentsJson name callId toolId signature additionalParams",
  unknown: "kind",
  metadata: "model messageId responseId usage",
  final: "finishReason nativeFinishReason",
  error: "message! providerCode",
};

function checkMembers(type: string, holder: object, form: string): void {
  for (const member of form.split(" ")) {
    const isRequired = member.endsWith("!");
    const name = isRequired ? member.slice(0, -1) : member;
    const value = (holder as JsonObject)[name];
    if (isAbsent(value) && !isRequired) continue;
    const [expected, holds] = MEMBERS[name] ?? TEXT;
    if (!holds(value)) throw new TypeError(`In a ${type} event, ${name} must be ${expected}`);
    if (name === "restated") checkMembers(type, value as JsonObject, FORMS["tool-call"]);
    if (name === "reasoning") checkMembers(type, value as JsonObject, "id additionalParams");
  }
}

/** Throws a `TypeError` for an event that is not in the grammar, which is the caller's mistake and not the stream's. */
export function checkRawEvent(event: RawEvent): void {
  const type = event?.type;
  // By far the most common event is checked without the tables.
  if (type === "text-delta" && isText(event.text) && typeof event.key !== "object") return;
  if (!Object.hasOwn(FORMS, type)) throw new TypeError(`There is no raw event of type ${JSON.stringify(type)}`);
  checkMembers(type, event, FORMS[type]);
}
