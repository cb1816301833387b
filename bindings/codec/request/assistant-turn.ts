import type { Completion } from "../../model/completion.js";
import type { Turn } from "../../model/turn.js";
import type { JsonObject, JsonValue } from "../../util/json.js";
import { object } from "../fields.js";
import type { CallIds } from "./call-ids.js";
import type { TurnContext } from "./context.js";
import { type CallPart, type OutputPart, partsOf, reportDropped, reportDroppedParams, withoutIssuer } from "./parts.js";
import { MISSING_RESULT, type Result, readResults } from "./results.js";
import { roundedIntegers } from "./rounding.js";

interface TurnOptions {
  /** Whether the target is the turn's issuer. */
  toIssuer: boolean;
  /** Whether the caller has yet to run the turn's calls. */
  awaitsResults: boolean;
  ids: CallIds;
}

/** One assistant turn, as every wire's writer wants it. For any target but its issuer, it has only text and calls. */
export class AssistantTurn {
  readonly completion: Completion;
  readonly toIssuer: boolean;
  readonly awaitsResults: boolean;
  parts: OutputPart[];
  private readonly results: Map<string, Result>;
  private readonly ids: CallIds;

  constructor(
    { completion, results = [] }: Extract<Turn, { role: "assistant" }>,
    readonly context: TurnContext,
    { toIssuer, awaitsResults, ids }: TurnOptions,
  ) {
    this.completion = completion;
    this.toIssuer = toIssuer;
    this.awaitsResults = awaitsResults;
    this.ids = ids;
    const parts = partsOf(completion);
    // Responses has calls that are unmodelled items, such as those to custom tools.
    const itemCalls = parts.flatMap((part) => (part.type === "item" ? (object(part.value).call_id ?? []) : []));
    const calls = parts.flatMap((part) => (part.type === "tool-call" ? part.id : []));
    this.results = readResults(results, new Set([...calls, ...itemCalls]), context);
    this.parts = toIssuer ? parts : withoutIssuer(parts, context);
    for (const id of toIssuer ? [] : itemCalls) {
      if (this.results.has(`${id}`)) context.report("dropped", "result", `The result for ${id} goes with its call`);
    }
    for (const error of completion.errors) {
      if ("internalCallId" in error) context.report("dropped", "call", error.message);
    }
  }

  get isComplete(): boolean {
    return this.completion.status === "complete";
  }

  ofType<T extends OutputPart["type"]>(type: T): Extract<OutputPart, { type: T }>[] {
    return this.parts.filter((part): part is Extract<OutputPart, { type: T }> => part.type === type);
  }

  /** Takes out the parts that `test` picks, judging them all before any goes. `why` finishes a sentence. */
  drop(why: string, test: (part: OutputPart, index: number) => boolean): void {
    this.parts = this.parts.filter((part, index) => {
      const goes = test(part, index);
      if (goes) reportDropped(this.context, part, why);
      return !goes;
    });
  }

  /** Drops the unknown items whose values the decoder did not keep, and returns whether there were any. */
  dropUnkeptItems(): boolean {
    const before = this.parts.length;
    this.drop("was not kept: decode with keepUnknown", (part) => part.type === "item" && part.value === undefined);
    return this.parts.length < before;
  }

  /** Reports every `additionalParams` member as dropped, except those named, which the writer sends. */
  sendsParams(...names: string[]): void {
    for (const part of this.parts) if (part.type !== "item") reportDroppedParams(this.context, part, names);
  }

  /** For wires that require an id. Call it once for each call, since it reports changes. */
  requiredId(call: CallPart, fits: RegExp): string {
    const issued = call.provider?.callId;
    const id = this.ids.claim(issued ?? call.id, fits);
    if (issued === undefined) this.context.report("filled", "id", `The call to ${call.function.name} has the id ${id}`);
    else if (id !== issued)
      this.context.report("rewritten", "id", `The id ${issued} is unfit or taken, and became ${id}`);
    return id;
  }

  /** For wires that take only ids of their own. */
  issuedId({ provider }: CallPart): string | undefined {
    if (this.toIssuer || !provider) return provider?.callId;
    this.context.report("dropped", "id", `The id ${provider.callId} goes only to its issuer`);
    return undefined;
  }

  /** Parsed from the text, which still has the model's order of keys. */
  argumentsOf({ id, function: { argumentsJson } }: CallPart): JsonObject {
    for (const digits of roundedIntegers(argumentsJson)) {
      this.context.report("rewritten", "call", `The number ${digits} in the call ${id} is rounded`);
    }
    return JSON.parse(argumentsJson);
  }

  givenResult(callId: JsonValue | undefined): Result | undefined {
    return this.results.get(`${callId}`);
  }

  /** The call's result or a stand-in, and nothing only while the turn awaits its results. Call it once for each call, since it reports changes. */
  resultFor(callId: string): Result | undefined {
    const given = this.results.get(callId);
    if (given || this.awaitsResults) return given;
    this.context.report("filled", "result", `The call ${callId} had no result, and was given an error`);
    return MISSING_RESULT;
  }

  /** Gemini takes this in place of the signature of a call that it did not make. */
  placeholderSignature(): string {
    this.context.report("filled", "signature", "The first call has Gemini's placeholder");
    return "skip_thought_signature_validator";
  }

  /** The result's text, marked if it is an error, for wires that have no error flag. */
  flaglessText({ text, isError }: Result): string {
    if (isError)
      this.context.report("rewritten", "result", 'The target has no error flag, so a result starts "Error: "');
    return isError ? `Error: ${text}` : text;
  }
}
