// Gathers a client's messages into turns. Real histories are untidy: here each result finds its call, or becomes text.
import { MAX_ARGUMENT_DEPTH } from "../../../assembly/request/abi.js";
import type { Completion } from "../../model/completion.js";
import type { AssistantContent } from "../../model/content.js";
import { type StreamFinal, usageOf } from "../../model/final.js";
import type { CacheMark, CompletionTurn, Part, RequestTurn, ToolResult } from "../../model/turn.js";
import { isObject, type JsonObject, parseJson } from "../../util/json.js";
import {
  carry,
  isBlank,
  isObjectRange,
  jsonText,
  type Lazy,
  objectIn,
  plain,
  type Range,
  spellsObject,
  type Text,
} from "../../util/text.js";
import type { BodyReader } from "./body-reader.js";
import type { CallPart } from "./parts.js";
import { inexactIntegers } from "./rounding.js";

export type Content = Text | Lazy<Part>[];
export type ClientCall = Omit<CallPart, "type" | "id">;
export type ClientResult = Omit<Lazy<ToolResult>, "toolCallId">;

/** A call that has no result yet. */
interface Waiting {
  turn: Lazy<CompletionTurn>;
  id: string;
  isAnswered: boolean;
}

/** Calls of one turn that share an id or a name. They are answered in order. */
interface Queue {
  calls: Waiting[];
  answered: number;
}

function nextIn(queue: Queue | undefined): Waiting | undefined {
  while (queue?.calls[queue.answered]?.isAnswered) queue.answered++;
  return queue?.calls[queue.answered];
}

/** A result's content: one text as it is, anything else as parts. */
export function resultOf(content: Content | undefined): ClientResult {
  if (!Array.isArray(content)) return { content: content ?? "" };
  const [part] = content;
  if (content.length > 1 || (part && (part.type !== "text" || part.native))) return { content: "", parts: content };
  return part?.cache ? { content: part.text, cache: part.cache } : { content: part?.text ?? "" };
}

export class TurnList {
  readonly turns: Lazy<RequestTurn>[] = [];
  /** The numbers in calls that parsing the body may have rounded. */
  readonly rounded: string[] = [];
  /** The assistant turn that further output joins. */
  private open: Lazy<CompletionTurn> | undefined;
  /** By id, the calls of the latest turn to use that id. */
  private readonly byId = new Map<string, Queue>();
  /** The latest turn's calls by name, for results that have no id. */
  private byName: Map<string, Queue> | undefined;
  private readonly final: StreamFinal;
  private calls = 0;

  /** `raw` is what the turns' `final.raw` says. With `pairsByName`, a result may lack the id of its call. */
  constructor(
    private readonly reader: BodyReader,
    private readonly options: { raw?: JsonObject; pairsByName?: boolean } = {},
  ) {
    this.final = { provider: reader.wire, usage: usageOf({}), ...(options.raw && { raw: options.raw }) };
  }

  say(role: "user" | "system", content: Content): void {
    this.open = undefined;
    this.turns.push({ role, content } as Lazy<RequestTurn>);
  }

  output(part: Lazy<AssistantContent>): void {
    this.assistant().completion.choice.push(part);
  }

  /** Output that the model does not name. `callId` is given for a call that the client runs. */
  item(kind: string, value: JsonObject, callId?: string): void {
    const turn = this.assistant();
    turn.completion.unknown.push({ position: turn.completion.choice.length, kind, value });
    if (callId) this.await(callId, { turn, id: callId, isAnswered: false });
  }

  mark(cache: CacheMark | undefined): void {
    if (cache) this.assistant().cache = cache;
  }

  call(call: ClientCall): void {
    const turn = this.assistant();
    const issued = call.provider?.callId;
    this.calls++;
    const isFree = issued !== undefined && !this.isUsed(issued, turn);
    let id = isFree ? issued : `call_${this.calls}`;
    while (!isFree && this.isUsed(id, turn)) id += "_";
    const waiting: Waiting = { turn, id, isAnswered: false };
    this.await(id, waiting);
    if (issued !== undefined && !isFree) this.await(issued, waiting);
    if (this.options.pairsByName) this.awaitByName(call.function.name, waiting);
    const part = call as CallPart;
    part.type = "tool-call";
    part.id = id;
    turn.completion.choice.push(part);
  }

  /** Gives the result to its call, and returns whether there is one. */
  answer(id: string | undefined, name: string | undefined, result: ClientResult): boolean {
    const waiting =
      (id !== undefined && nextIn(this.byId.get(id))) || (name !== undefined && nextIn(this.byName?.get(name)));
    if (!waiting) return false;
    waiting.isAnswered = true;
    this.open = undefined;
    const given = result as Lazy<ToolResult>;
    given.toolCallId = waiting.id;
    if (waiting.turn.results) waiting.turn.results.push(given);
    else waiting.turn.results = [given];
    return true;
  }

  result(id: string | undefined, name: string | undefined, result: ClientResult): void {
    if (this.answer(id, name, result)) return;
    this.reader.report("rewritten", "result", `${this.reader.path()} answers no call, so it goes as the user's text`);
    const { content, parts = [], cache, isError } = result;
    const text = typeof content === "string" ? content : JSON.stringify(content);
    this.say("user", [
      {
        type: "text",
        text: `[${isError ? "Error from" : "Result of"} ${name ?? "a tool"}]\n${text}`,
        ...(cache && { cache }),
      },
      ...parts,
    ]);
  }

  /** A call's function from arguments that are a JSON value. */
  fromValue(name: string, value: JsonObject | Range): CallPart["function"] {
    const argumentsJson = jsonText(value);
    if (isObjectRange(value)) return { name, arguments: value, argumentsJson };
    for (const digits of inexactIntegers(carry(argumentsJson)))
      this.rounded.push(`A number near ${digits} in ${this.reader.path()} is rounded`);
    return { name, arguments: value, argumentsJson };
  }

  /** A call's function from arguments that are text, which a model may have left broken. */
  fromText(name: string, text: Text): CallPart["function"] {
    if (spellsObject(text)) return { name, arguments: objectIn(text), argumentsJson: text };
    if (isBlank(text)) return { name, arguments: {}, argumentsJson: "{}" };
    const argumentsJson = plain(text);
    const value = this.reader.budget.admits(argumentsJson, MAX_ARGUMENT_DEPTH) ? parseJson(argumentsJson) : undefined;
    if (isObject(value)) return { name, arguments: value, argumentsJson };
    this.reader.report(
      "rewritten",
      "call",
      `The arguments of ${this.reader.path()} are no JSON object, so they go inside one`,
    );
    return this.fromValue(name, { invalid_arguments: argumentsJson });
  }

  fromFreeText(name: string, text: Text): CallPart["function"] {
    return { name, arguments: text, argumentsJson: jsonText(text) };
  }

  private assistant(): Lazy<CompletionTurn> {
    if (this.open) return this.open;
    const completion: Completion = {
      version: 1,
      status: "complete",
      wire: this.reader.wire,
      choice: [],
      unknown: [],
      final: this.final,
      errors: [],
    };
    this.open = { role: "assistant", completion };
    this.byName = undefined;
    this.turns.push(this.open);
    return this.open;
  }

  private await(id: string, waiting: Waiting): void {
    const queue = this.byId.get(id);
    if (queue?.calls[0]?.turn === waiting.turn) queue.calls.push(waiting);
    else this.byId.set(id, { calls: [waiting], answered: 0 });
  }

  private awaitByName(name: string, waiting: Waiting): void {
    this.byName ??= new Map();
    const queue = this.byName.get(name);
    if (queue) queue.calls.push(waiting);
    else this.byName.set(name, { calls: [waiting], answered: 0 });
  }

  private isUsed(id: string, turn: object): boolean {
    return this.byId.get(id)?.calls[0]?.turn === turn;
  }
}
