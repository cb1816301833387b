import type { ToolAlias } from "../../model/request.js";
import { type Field, isObject, type JsonObject, parseJson } from "../../util/json.js";
import type { ChatForm } from "./answer.js";

/** What `check` gives for a frame that the client is not to get. */
export const LEFT_OUT: JsonObject = {};

/** The decoder mends a call's arguments if they are not the text of an object, or takes them from another event. */
export function isObjectText(field: Field): boolean {
  return typeof field === "string" && isObject(parseJson(field));
}

/** What the client's request says of the answer that it can take. */
export interface Asked extends ChatForm {
  /** The ids of the calls that are already in its conversation. */
  readonly usedCallIds: ReadonlySet<string>;
  /** By the name that the upstream was given: each tool that it got under another name or in another form. */
  readonly aliases: ReadonlyMap<string, ToolAlias>;
}

/**
 * Holds one answer to the grammar that its wire's clients rely on. It sees a frame after the decoder has read it, and
 * of the deltas that the fast path takes, only the first. So no delta may change more here than `textLength`.
 */
export abstract class StreamChecker {
  /** The block that the frames so far leave open. A `call` is one whose arguments have come only in fragments. */
  open: "words" | "call" | "other" | undefined;
  /** The length of the text and the refusals in the frames so far. */
  textLength = 0;
  /** The number of calls in them. */
  calls = 0;
  /** Whether the last frame restated text that came in deltas. Clients take it as it is, and it is not counted. */
  restatesText = false;
  /** Set by output for which the decoder has no item yet, such as audio. */
  hasContent = false;
  /** Set by a frame that tells the client that its turn is over, though the stream could still fail or go on. */
  isEnding = false;
  private readonly ids = new Set<string>();

  constructor(protected readonly asked: Asked) {}

  /** Returns the frame, a mended copy or `LEFT_OUT`. Returns nothing if it departs from the wire. */
  abstract check(frame: JsonObject): JsonObject | undefined;
  /** The text that a complete stream still lacks, or nothing if its ending must be rewritten. */
  abstract rest(): string | undefined;
  /** Whether a whole response keeps to the wire. */
  abstract checkWhole(body: JsonObject): boolean;

  /** Whether a call has a name that the client knows, and an id that is new to the conversation. */
  protected isNewCall(id: Field, name: Field): boolean {
    if (typeof id !== "string" || !id || typeof name !== "string" || !name || this.asked.aliases.has(name))
      return false;
    return !this.asked.usedCallIds.has(id) && this.ids.size < this.ids.add(id).size;
  }
}

/** What a wire's `check-answer.ts` exports: how to tell that an upstream's answer can go to a client as it came. */
export interface OwnAnswers {
  readonly Checker: new (asked: Asked) => StreamChecker;
  /** Whether each event has an `event:` line with its type. */
  readonly namesEvents: boolean;
  /** Whether clients take SSE comments, and count them as a sign of life. */
  readonly takesComments: boolean;
  /** Whether a call has a frame that states it whole. If not, a client has nothing of it but its fragments. */
  readonly closesCalls: boolean;
  /** Whether Unicode's line separators must be escaped even in an upstream's own frames. */
  readonly refusesSeparators?: boolean;
  /** The fields of a frame, or of a whole response, that may hold a signature or encrypted reasoning. */
  signatures(frame: JsonObject): Field[];
  /** A copy of a frame, or of a whole response, with this model in place of another. For clients that act on it. */
  renamed?(frame: JsonObject, model: string): JsonObject | undefined;
  /** Whether a whole response says that the answer is to be fetched later. */
  isPending?(body: JsonObject): boolean;
}
