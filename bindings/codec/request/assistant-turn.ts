import type { Completion } from "../../model/completion.js";
import type { CacheMark, CompletionTurn } from "../../model/turn.js";
import type { JsonObject, JsonValue } from "../../util/json.js";
import { carry, type Lazy, plain, spellsObject } from "../../util/text.js";
import { object, string } from "../fields.js";
import type { TurnContext } from "./context.js";
import type { InputPart } from "./input-parts.js";
import {
  type CallPart,
  inKeyOrder,
  isCustom,
  type OutputPart,
  partsOf,
  reportDropped,
  reportDroppedParams,
  withoutIssuer,
} from "./parts.js";
import { MISSING_RESULT, type Result, Results } from "./results.js";
import { roundedIntegers } from "./rounding.js";
import { WRAPPED_TEXT } from "./tool-names.js";

/** Gemini takes this in place of the signature of a call that it did not make. */
export const SKIP_SIGNATURE = "skip_thought_signature_validator";

/** One assistant turn, as every wire's writer wants it. For any target but its issuer, it has only text and calls. */
export class AssistantTurn {
  readonly completion: Lazy<Completion>;
  parts: OutputPart[];
  /** Media of the results, which follows them in a user message. */
  readonly moved: InputPart[] = [];
  /** Whether the writer has been given a result to write. */
  isAnswered = false;
  /** The mark of the turn, until the writer has placed it. */
  private cache: CacheMark | undefined;
  private readonly results: Results;

  constructor(
    { completion, results = [], cache }: Lazy<CompletionTurn>,
    readonly context: TurnContext,
    /** Whether the target is the turn's issuer. */
    readonly toIssuer: boolean,
    /** Whether the caller has yet to run the turn's calls. */
    readonly awaitsResults: boolean,
  ) {
    this.completion = completion;
    this.cache = cache;
    const parts = partsOf(completion);
    this.results = new Results(results, context);
    this.parts = toIssuer ? parts.map(inKeyOrder) : withoutIssuer(parts, this.isFromClient, context);
    if (!toIssuer) {
      // Responses has calls that are unmodelled items, such as those to its built-in tools.
      for (const { value } of completion.unknown) {
        const id = string(object(value).call_id);
        if (this.results.get(id)) context.report("dropped", "result", `The result for ${id} goes with its call`);
      }
    }
    for (const error of completion.errors) {
      if ("internalCallId" in error) context.report("dropped", "call", error.message);
    }
  }

  get isComplete(): boolean {
    return this.completion.status === "complete";
  }

  /** A decoder always names the provider, and a reader of requests never does. */
  get isFromClient(): boolean {
    return this.completion.provider === undefined;
  }

  ofType<T extends OutputPart["type"]>(type: T): Extract<OutputPart, { type: T }>[] {
    return this.parts.filter((part): part is Extract<OutputPart, { type: T }> => part.type === type);
  }

  /** Takes out the parts that `test` picks, judging them all before any goes. `why` finishes a sentence. */
  drop(why: string, test: (part: OutputPart, index: number) => boolean): void {
    if (!this.parts.some(test)) return;
    this.parts = this.parts.filter((part, index) => {
      const goes = test(part, index);
      if (goes) reportDropped(this.context, part, why);
      return !goes;
    });
  }

  /** Drops the unknown items whose values the decoder did not keep, and returns whether there were any. */
  dropUnkeptItems(): boolean {
    const before = this.parts.length;
    this.drop(
      "was not kept: it was decoded with keepUnknown: false",
      (part) => part.type === "item" && part.value === undefined,
    );
    return this.parts.length < before;
  }

  /** Reports every `additionalParams` member as dropped, except those named, which the writer sends. */
  sendsParams(names: readonly string[]): void {
    for (const part of this.parts) if (part.type !== "item") reportDroppedParams(this.context, part, names);
  }

  /** The turn's own cache mark, for the writer to place. */
  takeMark(): CacheMark | undefined {
    const { cache } = this;
    this.cache = undefined;
    return cache;
  }

  /** For wires that require an id. Call it once for each call, since it reports changes. */
  requiredId(call: CallPart, fits: RegExp): string {
    const issued = call.provider?.callId;
    const id = this.context.scope.ids.claim(issued ?? call.id, fits);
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

  /** The name under which the request declares the call's tool. */
  nameOf({ function: { name }, additionalParams }: CallPart): string {
    const { names, wire } = this.context.scope;
    const namespace = string(additionalParams?.namespace);
    if (names) return names.nameOf(name, namespace);
    if (namespace && wire !== "openai-responses") {
      this.context.report("dropped", "metadata", "The namespace of a tool-call part is not sent");
    }
    return name;
  }

  /** The text of a free-text call, if the target takes it as such. Otherwise the call goes as a function's. */
  customText(call: CallPart): string | undefined {
    const { host, scope } = this.context;
    const isTaken = isCustom(call) && (host.customTools || (this.toIssuer && !scope.names));
    return isTaken ? (call.function.arguments as string) : undefined;
  }

  argumentsText(call: CallPart): string {
    if (!isCustom(call)) return carry(call.function.argumentsJson);
    this.reportWrapped(call);
    return `{"${WRAPPED_TEXT}":${carry(call.function.argumentsJson)}}`;
  }

  /** A stored call is parsed from its text, which still has the model's order of keys. */
  argumentsOf(call: CallPart): JsonObject {
    const { arguments: value, argumentsJson } = call.function;
    if (isCustom(call)) {
      this.reportWrapped(call);
      return { [WRAPPED_TEXT]: carry(value) };
    }
    if (!spellsObject(argumentsJson)) {
      for (const digits of roundedIntegers(carry(argumentsJson))) {
        this.context.report("rewritten", "call", `The number ${digits} in the call ${call.id} is rounded`);
      }
    }
    return this.context.scope.isFresh ? (value as JsonObject) : JSON.parse(plain(argumentsJson));
  }

  private reportWrapped({ id }: CallPart): void {
    this.context.report("rewritten", "call", `The free text of the call ${id} goes as the argument ${WRAPPED_TEXT}`);
  }

  givenResult(callId: JsonValue | undefined): Result | undefined {
    return this.results.get(`${callId}`);
  }

  /** The call's result or a stand-in, and nothing only while the turn awaits its results. Call it once for each call, since it reports changes. */
  resultFor(callId: string, toolName = "the tool"): Result | undefined {
    const given = this.results.get(callId);
    if (given?.moved) this.moved.push({ type: "text", text: `The output of ${toolName}:` }, ...given.moved);
    this.isAnswered ||= given !== undefined || !this.awaitsResults;
    if (given || this.awaitsResults) return given;
    this.context.report("filled", "result", `The call ${callId} had no result, and was given an error`);
    return MISSING_RESULT;
  }

  /** For a writer that has no place for the marks of results. */
  dropResultMarks(): void {
    for (const { cache } of this.results.all()) this.context.scope.marks.add(cache, this.context);
  }

  placeholderSignature(): string {
    this.context.report("filled", "signature", "The first call has Gemini's placeholder");
    return SKIP_SIGNATURE;
  }

  /** The result's text, marked if it is an error, for wires that have no error flag. */
  flaglessText({ text, isError }: Result): string {
    if (isError)
      this.context.report("rewritten", "result", 'The target has no error flag, so a result starts "Error: "');
    return isError ? `Error: ${carry(text)}` : carry(text);
  }
}
