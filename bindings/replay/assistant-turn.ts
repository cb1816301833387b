import type { Completion } from "../types/completion.js";
import type { JsonObject, JsonValue } from "../types/json.js";
import type { Turn } from "../types/turn.js";
import { object } from "../wires/fields.js";
import type { CallIds } from "./call-ids.js";
import type { TurnContext } from "./context.js";
import { type Call, noteDropped, noteDroppedParams, type Part, partsOf, withoutIssuer } from "./parts.js";
import { type Answer, MISSING_ANSWER, readResults } from "./results.js";
import { roundedIntegers } from "./rounding.js";

interface Standing {
  /** Whether the target is the turn's issuer. */
  home: boolean;
  /** Whether the caller has yet to run the turn's calls. */
  awaitsResults: boolean;
  ids: CallIds;
}

/** One assistant turn, as every wire's writer wants it. Away from home it has only text and calls. */
export class AssistantTurn {
  readonly completion: Completion;
  readonly home: boolean;
  readonly awaitsResults: boolean;
  parts: Part[];
  private readonly answers: Map<string, Answer>;
  private readonly ids: CallIds;

  constructor(
    { completion, results = [] }: Extract<Turn, { role: "assistant" }>,
    readonly context: TurnContext,
    { home, awaitsResults, ids }: Standing,
  ) {
    this.completion = completion;
    this.home = home;
    this.awaitsResults = awaitsResults;
    this.ids = ids;
    const parts = partsOf(completion);
    // Responses has calls that are unmodelled items, such as those to custom tools.
    const itemCalls = parts.flatMap((part) => (part.type === "item" ? (object(part.value).call_id ?? []) : []));
    const calls = parts.flatMap((part) => (part.type === "tool-call" ? part.id : []));
    this.answers = readResults(results, new Set([...calls, ...itemCalls]), context);
    this.parts = home ? parts : withoutIssuer(parts, context);
    for (const id of home ? [] : itemCalls) {
      if (this.answers.has(`${id}`)) context.note("dropped", "result", `The result for ${id} goes with its call`);
    }
    for (const error of completion.errors) {
      if ("internalCallId" in error) context.note("dropped", "call", error.message);
    }
  }

  get isComplete(): boolean {
    return this.completion.status === "complete";
  }

  ofType<T extends Part["type"]>(type: T): Extract<Part, { type: T }>[] {
    return this.parts.filter((part): part is Extract<Part, { type: T }> => part.type === type);
  }

  /** Takes out the parts that `test` picks, judging them all before any goes. `why` finishes a sentence. */
  drop(why: string, test: (part: Part, index: number) => boolean): void {
    this.parts = this.parts.filter((part, index) => {
      const goes = test(part, index);
      if (goes) noteDropped(this.context, part, why);
      return !goes;
    });
  }

  /** Returns whether there were any. */
  dropUnkeptItems(): boolean {
    const before = this.parts.length;
    this.drop("was not kept: decode with keepUnknown", (part) => part.type === "item" && part.value === undefined);
    return this.parts.length < before;
  }

  /** Notes all metadata but that which the writer sends. */
  sendsParams(...names: string[]): void {
    for (const part of this.parts) if (part.type !== "item") noteDroppedParams(this.context, part, names);
  }

  /** For wires that require an id. Ask once a call. */
  requiredId(call: Call, fits: RegExp): string {
    const issued = call.provider?.callId;
    const id = this.ids.claim(issued ?? call.id, fits);
    if (issued === undefined) this.context.note("filled", "id", `The call to ${call.function.name} has the id ${id}`);
    else if (id !== issued)
      this.context.note("rewritten", "id", `The id ${issued} is unfit or taken, and became ${id}`);
    return id;
  }

  /** For wires that take only ids of their own. */
  issuedId({ provider }: Call): string | undefined {
    if (this.home || !provider) return provider?.callId;
    this.context.note("dropped", "id", `The id ${provider.callId} goes only to its issuer`);
    return undefined;
  }

  /** Parsed from the text, which still has the model's order of keys. */
  argumentsOf({ id, function: { argumentsJson } }: Call): JsonObject {
    for (const digits of roundedIntegers(argumentsJson)) {
      this.context.note("rewritten", "call", `The number ${digits} in the call ${id} is rounded`);
    }
    return JSON.parse(argumentsJson);
  }

  givenAnswer(callId: JsonValue | undefined): Answer | undefined {
    return this.answers.get(`${callId}`);
  }

  /** The call's result or a stand-in, and nothing only while the turn awaits its results. Ask once a call. */
  answer(callId: string): Answer | undefined {
    const given = this.answers.get(callId);
    if (given || this.awaitsResults) return given;
    this.context.note("filled", "result", `The call ${callId} had no result, and was given an error`);
    return MISSING_ANSWER;
  }

  /** For wires that have no error flag. */
  flaglessText({ text, isError }: Answer): string {
    if (isError) this.context.note("rewritten", "result", 'The target has no error flag, so a result starts "Error: "');
    return isError ? `Error: ${text}` : text;
  }
}
